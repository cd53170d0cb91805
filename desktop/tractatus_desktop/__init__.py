"""The tray app and the command line."""
