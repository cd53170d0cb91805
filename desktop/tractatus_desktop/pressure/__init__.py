"""The pressure on each session, as the tray and the main window show it."""
