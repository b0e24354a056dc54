"""Simulated tables and plays with known truth, for training, tests and samples."""
