"""Labels and scores become numbers."""
