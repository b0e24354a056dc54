"""The files that skyjudge reads and writes: plays, tracks, rulings and rule profiles."""
