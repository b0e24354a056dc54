"""A whole game as a pure reducer over an append-only log. `log.Game` is the way in."""
