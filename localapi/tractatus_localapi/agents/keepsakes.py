import threading

_MOST_KEPT = 256


class Keepsakes:
    """Text kept from one hook for a later one, which may never come."""

    def __init__(self) -> None:
        self._kept: dict[str, str] = {}
        self._lock = threading.Lock()

    def keep(self, key: str, text: str) -> None:
        with self._lock:
            self._kept[key] = text
            if len(self._kept) > _MOST_KEPT:
                del self._kept[next(iter(self._kept))]

    def take(self, key: str) -> str:
        with self._lock:
            return self._kept.pop(key, "")
