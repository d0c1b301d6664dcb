"""Floor 4: what a reader sees. Nothing here decides how a number is computed."""
