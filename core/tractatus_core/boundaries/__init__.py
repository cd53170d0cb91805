"""What is stopped with no rule written."""
