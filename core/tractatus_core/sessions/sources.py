"""What a session has lately been told or shown, in which a figure can have its source."""

from collections import deque

_LONGEST_TEXT = 100_000
_MOST_CHARACTERS = 2_000_000


class Sources:
    """Kept in memory only, and searched only when a figure turns up."""

    def __init__(self) -> None:
        self._texts: deque[str] = deque()
        self._size = 0

    def add(self, text: str) -> None:
        if text := text[:_LONGEST_TEXT]:
            self._texts.append(text)
            self._size += len(text)
        while self._size > _MOST_CHARACTERS and self._texts:
            self._size -= len(self._texts.popleft())

    def text(self) -> str:
        return "\n".join(list(self._texts))
