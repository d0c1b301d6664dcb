"""A reader for each kind of file. Each returns the cells as they were written."""
