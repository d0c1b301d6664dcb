"""Floor 1: labels, scores, feature tables and the data sets."""
