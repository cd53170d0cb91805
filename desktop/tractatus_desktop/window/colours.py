"""Accents that read on light and dark. A colour always comes with a word."""

GREEN = "#1f9d6b"
BLUE = "#2f7fe0"
AMBER = "#d98a00"
RED = "#e5484d"
VIOLET = "#8e63d9"
GREY = "#868e96"

# A log entry's outcome, as people are shown it.
OUTCOMES = {
    "pass": ("Passed", GREY),
    "allow": ("Approved", GREEN),
    "ask": ("Asked", AMBER),
    "refuse": ("Stopped", RED),
    "applied": ("Changed", BLUE),
}
