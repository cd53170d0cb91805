"""Figures for savings or returns, and claims of maturity, that enter public text from nowhere."""

import re
from collections.abc import Iterator
from itertools import islice

from tractatus_core.context import Context
from tractatus_core.effects.model import FileChange
from tractatus_core.files import is_within
from tractatus_core.sessions.vocabulary import is_a, wording
from tractatus_core.verdicts import Finding, Stance

_MOST_LINES_READ = 1_000
_MOST_LOOKED_UP = 20
_MOST_NAMED = 5
_MARKUP = re.compile(r'\b(?:style|class|className|width|height)="[^"]{0,500}"')


def unsourced_claims(context: Context) -> Iterator[Finding]:
    for change in context.effects.changes:
        if not (
            change.after and is_within(change.path, context.root) and is_a("public_file", context.show(change.path))
        ):
            continue
        if not (claims := list(dict.fromkeys(islice(_claims_added(change), _MOST_LOOKED_UP)))):
            continue
        known = f"{change.before or ''}\n{context.session.sources.text()}".lower().replace(",", "").replace("-", " ")
        if unsourced := [claim for claim in claims if not _is_in(known, claim)]:
            named = ", ".join(f'"{claim}"' for claim in unsourced[:_MOST_NAMED])
            yield Finding(
                service="claims",
                stance=Stance.NOTE,
                rule_id="unsourced-claim",
                statement="Public figures and claims of maturity have a source.",
                source="the claim check",
                evidence=f"adds {named} to {context.show(change.path)} with no source in this session",
                instead="Cite where it comes from or take it out, and tell the user.",
                topic="claims",
            )


def _claims_added(change: FileChange) -> Iterator[str]:
    benefit, maturity, figure = (wording("publicity", name) for name in ("benefit", "maturity", "figure"))
    if not (maturity.search(change.after) or (benefit.search(change.after) and figure.search(change.after))):
        return
    lines = (change.after or "").split("\n")
    for index, line in islice(change.added.items(), _MOST_LINES_READ):
        if wording("publicity", "excused").search(line):
            continue
        yield from (found.group(0) for found in maturity.finditer(line))
        # On a web page, a figure and its caption are often neighbours.
        if benefit.search(" ".join(lines[max(index - 1, 0) : index + 2]) if "<" in line else line):
            yield from (found.group(0).strip() for found in figure.finditer(_MARKUP.sub("", line)))


def _is_in(known: str, claim: str) -> bool:
    """A figure's unit counts, since small numbers are everywhere."""
    plain = claim.lower().replace(",", "").replace("-", " ")
    number = re.search(r"\d[\d.]{2,}", plain)
    wanted = re.escape(number[0] if number else plain)
    return re.search(rf"{wanted}(?<![\d.]{wanted})(?!\d)", known) is not None
