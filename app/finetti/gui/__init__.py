"""The window. It draws, and computes nothing."""
