"""Finding standing instructions in what a person types."""
