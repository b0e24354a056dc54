"""The rules that hold before the snap."""
