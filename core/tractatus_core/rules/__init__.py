"""People's standing instructions, and the checks that make them hold."""
