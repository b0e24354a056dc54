"""The rules of electric football, applied to measured positions. No pictures, files or clock."""
