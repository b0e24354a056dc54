"""Video in and out: files, cameras, streams and recordings."""
