"""What lasts from play to play: the empty field in its light, and each figure."""
