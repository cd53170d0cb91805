"""A question, as the API gives it, in lines for a terminal."""

from collections.abc import Iterable, Iterator
from typing import Any

Json = dict[str, Any]
_MOST_DETAIL_LINES = 12


def brief(question: Json) -> Iterator[str]:
    yield from _head(question, _MOST_DETAIL_LINES)
    yield from _indented(_options(question))


def in_full(question: Json, *, with_log: bool = False) -> Iterator[str]:
    deliberation, resolution = question["deliberation"], question["resolution"]
    yield from _head(question, None)
    tensions = (f"In tension: {one} and {other}" for one, other in deliberation["tensions"])
    sections = {
        "1. Positions": [f"{each['speaker']}: {each['text']}" for each in deliberation["positions"]],
        "2. Values": [*(f"Shared: {value}" for value in deliberation["shared"]), *tensions],
        "3. Options, in no order": list(_options(question)),
        "Votes": [f"{each['voter']}, for {each['option']}: {each['reason']}" for each in deliberation["votes"]],
        "Observer": [deliberation["observer"]] if deliberation["observer"] else [],
        "4. Outcome": [resolution["option"]["label"] if resolution else f"tractatus answer {question['id']} OPTION"],
        "Log": [
            line
            for entry in (deliberation["log"] if with_log else ())
            for line in (f"{entry['at']} {entry['event']}", *_indented(entry["lines"]))
        ],
    }
    for title, lines in sections.items():
        if lines:
            yield from ("", title, *_indented(lines))


def _head(question: Json, most_lines: int | None) -> Iterator[str]:
    # Only a call can be missed: anything else held nobody up, and is simply not yet answered.
    state = "open" if question["state"] == "missed" and question["subject"] != "call" else question["state"]
    yield "  ".join(filter(None, (question["id"], state, question["agent"], question["worktree"], question["branch"])))
    detail = question["detail"].splitlines()
    lines = [question["title"]] if question["title"] else []
    lines += [f"| {line}" for line in detail[:most_lines]]
    if most_lines and len(detail) > most_lines:
        lines.append(f"and {len(detail) - most_lines} more lines: `tractatus pending {question['id']}`")
    lines += [f"“{each['statement']}” ({each['source']})" for each in question["findings"]]
    yield from _indented([*lines, *question["deliberation"]["observations"]])


def _options(question: Json) -> Iterator[str]:
    options = question["deliberation"]["options"]
    width = max(len(option["id"]) for option in options) + 2
    for option in options:
        yield f"{option['id']:{width}}{option['label']}{' (needs --reason)' if option['overrides'] else ''}"
        if option["trade_off"]:
            yield f"{'':{width}}{option['trade_off']}"


def _indented(texts: Iterable[str]) -> Iterator[str]:
    """Every line, so that nobody's text can pass for another question."""
    return (f"    {line}" for text in texts for line in text.splitlines())
