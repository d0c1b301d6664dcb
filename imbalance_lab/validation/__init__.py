"""Checks at the door, and the wording of their messages."""
