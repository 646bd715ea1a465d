"""Export. A job writes one file and yields its progress; the command runs it at once, the window in the background."""
