"""Simulated walks of the log odds."""
