"""The settings view and its tabs."""
