"""What a call would lose for good: uncommitted work, commits, stashes, data, and files outside the project."""
