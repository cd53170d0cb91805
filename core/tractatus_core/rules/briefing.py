"""Putting the rules back in an agent's context."""

from collections.abc import Sequence

from tractatus_core.redaction import redact
from tractatus_core.rules.rule import Rule
from tractatus_core.rules.wording import words
from tractatus_core.text import one_line

_LONGEST_LINE = 600
_SHORTEST_TELLING_WORD = 4
_OPENING = "The user's standing instructions, from Tractatus. Calls that break one marked [checked] are stopped."
_CLOSING = "{} more did not fit: `tractatus rules list` shows them all."
_WEIGHT = {"HIGH": 2, "MEDIUM": 1}


def briefing(rules: Sequence[Rule], prompt: str, limit: int) -> str:
    """Most relevant first, in at most `limit` characters as an agent counts them."""
    topic = frozenset(word for word in words(prompt[:4_000]) if len(word) >= _SHORTEST_TELLING_WORD)
    room = limit - _size(_OPENING) - _size(_CLOSING.format(len(rules))) - 1
    lines = []
    for rule in sorted(rules, key=lambda rule: _relevance(rule, topic), reverse=True):
        if (size := _size(line := _line(rule)) + 1) > room:
            break
        room -= size
        lines.append(line)
    closing = [_CLOSING.format(len(rules) - len(lines))] if len(lines) < len(rules) else []
    return "\n".join([_OPENING, *lines, *closing]) if lines else ""


def _relevance(rule: Rule, topic: frozenset[str]) -> tuple[bool, bool, int]:
    """First what is written in no file, since the agent cannot find it again by itself."""
    on_topic = min(len(topic & words(rule.text)), 3) if topic else 0
    weight = 3 * _is_checked(rule) + _WEIGHT.get(rule.persistence, 0) + 2 * on_topic - rule.hedged
    return bool(rule.session_id), rule.origin in ("chat", "added"), weight


def _is_checked(rule: Rule) -> bool:
    return rule.enforced and not (rule.observed or rule.hedged)


def _line(rule: Rule) -> str:
    scope = f"; only for {one_line(', '.join(rule.paths), 120)}" if rule.paths else ""
    mark = "[checked] " if _is_checked(rule) else ""
    return f"- {mark}{one_line(redact(rule.text), _LONGEST_LINE)} ({one_line(rule.source, 200)}{scope})"


def _size(text: str) -> int:
    """Agents written in JavaScript count an emoji as two."""
    return len(text.encode("utf-16-le", "replace")) // 2
