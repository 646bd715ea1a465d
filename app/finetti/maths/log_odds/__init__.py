"""The exact law of the log odds: its quantiles, its first passage, and the value of one more draw."""
