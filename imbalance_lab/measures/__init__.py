"""Floor 2: numbers computed from labels and scores, with no model in sight."""
