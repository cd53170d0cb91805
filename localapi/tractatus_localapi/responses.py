"""Answers that keep secrets from whoever has only the access token."""

from typing import Any

from fastapi.responses import JSONResponse

from tractatus_core.redaction import PLACES, redact_all
from tractatus_core.secrecy import without_secrets


class Redacted(JSONResponse):
    """Hides all that the store would."""

    def render(self, content: Any) -> bytes:
        return super().render(redact_all(content, PLACES))


class WithoutSecrets(JSONResponse):
    """For rules and packs, which often speak of passwords without holding one."""

    def render(self, content: Any) -> bytes:
        return super().render(without_secrets(content))
