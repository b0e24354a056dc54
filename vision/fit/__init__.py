"""Which paths explain all the readings at once? Bases are rigid, never overlap, and touch when they push."""
