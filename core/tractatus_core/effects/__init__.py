"""What a tool call would do, worked out once for every service."""
