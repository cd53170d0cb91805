"""The files that rules come from."""
