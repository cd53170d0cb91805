from collections.abc import Callable


class Broadcast:
    """Tells front ends that something they show has changed. Subscribers are called on any thread and must not wait."""

    def __init__(self) -> None:
        self._subscribers: list[Callable[[], None]] = []

    def subscribe(self, subscriber: Callable[[], None]) -> None:
        self._subscribers.append(subscriber)

    def send(self) -> None:
        for subscriber in self._subscribers:
            subscriber()
