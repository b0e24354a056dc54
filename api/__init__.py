"""The ways in: the command line, the HTTP routes and the screen."""
