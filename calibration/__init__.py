"""The board, the camera that looks at it, and finding both from the printed lines."""
