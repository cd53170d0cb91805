"""Collecting approvers' proofs in the app."""
