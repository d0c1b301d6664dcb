"""The `imbalance-lab` command: its options, its run, and its three kinds of output."""
