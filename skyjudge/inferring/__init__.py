"""What a video does not show: who had the ball, how he got it, and whose turn it was next."""
