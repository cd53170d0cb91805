"""Making other people's text fit to show."""

import unicodedata

_HIDDEN_CATEGORIES = {"Cc", "Cf", "Cs", "Zl", "Zp"}


def shorten(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    from tractatus_core.redaction import safe_cut  # slow to import, for the command line

    return text[: safe_cut(text, limit - 1)] + "…"


def one_line(text: str, limit: int) -> str:
    return shorten(" ".join(text[: limit * 4].split()), limit)


def visible(text: str) -> str:
    """Spell out control and direction characters, which could hide or reorder what a person approves."""
    return "".join(
        f"⟨U+{ord(char):04X}⟩" if char not in "\n\t" and unicodedata.category(char) in _HIDDEN_CATEGORIES else char
        for char in text
    )
