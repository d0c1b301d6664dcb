"""The `imbalance-lab` command."""
