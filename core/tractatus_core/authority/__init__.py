"""Who may change things, and how they prove it."""
