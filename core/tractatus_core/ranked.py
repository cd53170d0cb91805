from enum import StrEnum


class Ranked(StrEnum):
    """Names that are listed from the least to the most."""

    @property
    def rank(self) -> int:
        return list(type(self)).index(self)
