"""From a statement to checks: one module for each family of rules."""
