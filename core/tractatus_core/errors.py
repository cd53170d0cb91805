"""Errors that any front end can show as they are."""


class TractatusError(Exception):
    """What went wrong, and what to do next."""

    def __init__(self, title: str, next_step: str = "") -> None:
        super().__init__(f"{title} {next_step}".strip())
        self.title = title
        self.next_step = next_step


class BadInput(TractatusError):
    pass


class TooLarge(BadInput):
    pass


class NotFound(TractatusError):
    pass


class NotAllowed(TractatusError):
    pass


class DamagedStore(TractatusError):
    """It is set aside at the next start."""


class Conflict(TractatusError):
    """The request makes no sense in the present state."""
