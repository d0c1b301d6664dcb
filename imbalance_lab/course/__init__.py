"""What the lessons use to check themselves and their readers."""
