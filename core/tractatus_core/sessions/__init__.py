"""What each agent session has done, and how much pressure it is under."""
