"""The guard itself: events in, verdicts out. No Qt and no web framework.

The names below are the library; see docs/api.md. They load on first use, since the command line imports this package.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tractatus_core.services import answer, classify, deliberate, enforce, open_core, pressure, validate, verify

__all__ = ["answer", "classify", "deliberate", "enforce", "open_core", "pressure", "validate", "verify"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("tractatus_core.services"), name)
