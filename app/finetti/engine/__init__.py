"""Runs studies off the GUI thread and across cores."""
