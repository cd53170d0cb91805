"""Secrets in what has to be read back exactly, such as a check or a pack. Redaction would break it without a word.

Only real secrets count here: `password=plain` is a fair thing for a check to look for.
"""

from collections.abc import Iterator
from typing import Any

from tractatus_core.boundaries.secret_text import holds_real_secret, real_secrets
from tractatus_core.errors import BadInput
from tractatus_core.redaction import REDACTED, map_strings


def holds_secret(data: Any) -> bool:
    """For JSON-like data."""
    return holds_real_secret("\n".join(_strings(data)))


def refuse_secrets(data: Any, what: str) -> None:
    if holds_secret(data):
        raise BadInput(
            f"{what} holds a secret, and Tractatus stores none.", "Match it by a pattern, or by what stands around it."
        )


def without_secrets(data: Any) -> Any:
    """Each is hidden wherever it stands, since a check may hold the value apart from what gave it away."""
    if not holds_secret(data):
        return data
    values = sorted({secret.value for text in _strings(data) for secret in real_secrets(text)}, key=len, reverse=True)

    def hide(text: str) -> str:
        for value in values:
            text = text.replace(value, REDACTED)
        return text

    return map_strings(hide, data)


def _strings(data: Any) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict | list | tuple):
        for item in data.values() if isinstance(data, dict) else data:
            yield from _strings(item)
