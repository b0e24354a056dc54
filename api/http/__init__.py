"""The HTTP and WebSocket way in to a live table."""
