"""Decisions that belong to a person."""
