"""The plays of a video, judged from their stored tracks and from what people have said of them."""
