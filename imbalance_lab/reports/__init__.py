"""Results as text, JSON or a page. Nothing is measured here."""
