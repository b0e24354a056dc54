"""skyjudge as a library. The names in `__all__` are the only Python names that are promised."""
