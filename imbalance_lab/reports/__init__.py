"""A comparison as text, JSON or a page. Nothing is computed here."""
