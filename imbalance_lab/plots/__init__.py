"""Figures. They show results and compute nothing."""
