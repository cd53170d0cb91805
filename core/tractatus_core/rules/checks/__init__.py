"""The closed set of things that a rule can check."""
