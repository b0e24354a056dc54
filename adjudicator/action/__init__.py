"""The rules that hold from the snap until the play is over."""
