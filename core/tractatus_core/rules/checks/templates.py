"""Formats as rules write them: `<type>(<scope>): <subject>`, `fix/{issue}-{topic}`, `[PROJ-123] Summary`."""

import re
from functools import lru_cache

from tractatus_core.rules.checks.content import compiled
from tractatus_resources import load

_SLOTS = load("vocabulary/naming")["slots"]
_PART = re.compile(
    r"<[^<>]+>|\{[^{}]+\}|\*|\.\.\.|…|#issue(?:[-_ ](?:number|id))?\b"
    r"|[YMDHSNX]{2,}(?![A-Za-z])|[A-Za-z]+(?:[-_ ][a-z]+)*|\d+|."
)


@lru_cache(maxsize=512)
def template_pattern(template: str) -> str:
    return "".join(pattern for pattern, _ in _parts(template))


def fits(template: str, text: str) -> bool:
    return bool(compiled(f"^(?:{template_pattern(template)})$").search(text))


def template_sample(template: str) -> str:
    return "".join(sample for _, sample in _parts(template))


def _parts(template: str) -> list[tuple[str, str]]:
    parts = [_read(part) for part in _PART.findall(template + "*" * template.endswith(("/", "-", ":", "]")))]
    # Only the last of neighbouring free slots need be tried at every length.
    return [part for index, part in enumerate(parts) if part[0] != ".+" or parts[index + 1 :][:1] != [part]]


def _read(part: str) -> tuple[str, str]:
    is_marked = part[0] in "<{" and len(part) > 2
    name = part.strip("<>{}")
    if is_marked and "|" in name:
        choices = [choice.strip() for choice in name.split("|")]
        return f"(?:{'|'.join(map(re.escape, choices))})", choices[0]
    for slot in _SLOTS:
        if re.fullmatch(slot["names"], name) or (is_marked and re.search(slot.get("marked", "(?!)"), name.lower())):
            return slot["pattern"], slot["sample"]
    return (".+", "example") if is_marked else (re.escape(part), part)
