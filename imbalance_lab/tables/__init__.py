"""A file becomes a `Dataset`, with findings."""
