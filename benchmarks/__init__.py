"""Each job beside its peers. Run with `make bench`."""
