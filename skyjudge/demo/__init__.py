"""The sample game: one more camera, and one more client of the table."""
