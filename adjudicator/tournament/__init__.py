"""A tournament as a pure reducer over its log: roster, pools, brackets, standings and the queue for tables."""
