"""A saved model and a new file become a scored file."""
