"""Making the two networks. Needs the `train` extra."""
