"""Models on disk: the format, what a file may hold, and older formats."""
