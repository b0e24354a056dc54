"""Who touches whom, when, and with which part of the base."""
