"""The guard itself: events in, verdicts out. No Qt and no web framework."""
