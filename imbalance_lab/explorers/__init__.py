"""Figures that move. Python computes every state, and the chart only picks one."""
