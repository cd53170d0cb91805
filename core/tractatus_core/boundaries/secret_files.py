"""Which files hold secrets."""

import re

from tractatus_core.boundaries.edits import kinds_of
from tractatus_core.boundaries.patterns import PatternSet
from tractatus_core.boundaries.secret_text import holds_real_secret, is_placeholder, names_a_secret, real_secrets
from tractatus_core.context import Context
from tractatus_core.effects.model import is_known
from tractatus_resources import load

_LONGEST_SEARCHED = 200_000
_NAMES = PatternSet((pattern, kind) for kind, pattern in load("boundaries/terms/secrets")["files"].items())
_SETTING = re.compile(r"""(?m)^[ \t]*(?:export |//\S+:)?["']?([\w.-]++)["']?[ \t]*[:=][ \t]*["']?([^\s"']{8,})""")


def is_meant_for_secrets(path: str) -> bool:
    kinds = _NAMES.matching(path)
    return ("stores" in kinds or "likely" in kinds) and "templates" not in kinds


def is_secret_file(path: str, context: Context) -> bool:
    kinds = _NAMES.matching(path)
    if not kinds or "templates" in kinds or kinds_of(context.show(path)) & {"tests", "foreign"}:
        return False
    if "stores" in kinds:
        return True
    text = context.disk.text(path)
    if text is None or not is_known(text):
        return "likely" in kinds
    if kinds == ["settings"]:
        return any(secret.certain for secret in real_secrets(text[:_LONGEST_SEARCHED]))
    return sets_a_secret(text)


def sets_a_secret(text: str) -> bool:
    """In a file meant for secrets, a value need not look random."""
    text = text[:_LONGEST_SEARCHED]
    return holds_real_secret(text) or any(
        names_a_secret(name) and not is_placeholder(value) and value[0] != "$" and not value.isalpha()
        for name, value in _SETTING.findall(text)
    )
