"""Rounds one and two. Code chooses who has a position; wherever it can, it quotes them."""

from collections.abc import Iterator, Sequence

import re2

from tractatus_core.deliberation.library import Conflict
from tractatus_core.deliberation.options import protected_by
from tractatus_core.deliberation.protocol import Deliberation, Position
from tractatus_core.rules.rule import Rule
from tractatus_core.text import one_line
from tractatus_core.verdicts import Finding
from tractatus_resources import load

MOST_FINDINGS_VOICED = 4
_LONGEST_QUOTE = 400
_STEM = 5  # letters by which two words count as the same
_SPEAKERS = {"boundaries": "Boundary", "verifier": "The verifier", "pressure": "Session pressure"}


def frame(conflict: Conflict, prompt: str, rules: Sequence[Rule]) -> Deliberation:
    value, lead = protected_by(conflict), conflict.lead
    positions = [*_present(lead, prompt), *_commitments(conflict, value), *_principles(conflict, rules)]
    if pattern := next(iter(conflict.patterns()), None):
        positions.append(Position(speaker="Practical concerns", text=pattern.concern, quoted=False))

    shared = ["The work should get done, and you decide how."]
    tensions = [("getting on with the task", value)]
    if lead.persistence:
        shared.append(f"The rule and the {'request' if lead.requested else 'task'} both come from you.")
        if lead.requested:
            tensions.append(("what you ask for now", "what you laid down before"))
    if any(finding.at_risk for finding in conflict.findings):
        shared.append("Nobody wants to lose work that is still needed.")
    else:
        shared.append(f"Everyone would rather have both: the task done, and {value}.")
    tensions += [("doing it this way", other) for other in lead.values[1:3] if not lead.persistence]
    return Deliberation(positions=_distinct(positions), shared=tuple(shared), tensions=tuple(tensions))


def related_rules(text: str, rules: Sequence[Rule], least_shared: int) -> list[Rule]:
    """Those that share telling words with the text, the closest first."""
    words = _stems(text)
    scored = [(len(words & _stems(rule.text)), rule) for rule in rules]
    return [rule for shared, rule in sorted(scored, key=lambda pair: -pair[0]) if shared >= least_shared]


def _present(lead: Finding, prompt: str) -> Iterator[Position]:
    if prompt:
        yield Position(speaker="You now", text=one_line(prompt, _LONGEST_QUOTE), source="your words")
    if lead.evidence and not lead.requested:
        yield Position(speaker="The agent", text=f"Its call {lead.evidence}.")


def _commitments(conflict: Conflict, value: str) -> Iterator[Position]:
    for finding in list({each.rule_id: each for each in conflict.findings}.values())[:MOST_FINDINGS_VOICED]:
        yield Position(
            speaker=_SPEAKERS.get(finding.service, "You before"),
            text=one_line(finding.statement, _LONGEST_QUOTE),
            source=source_of(finding),
            values=(value,) if finding.persistence or not finding.values else finding.values,
        )


def source_of(finding: Finding) -> str:
    return f"{finding.source}, {finding.persistence} persistence" if finding.persistence else finding.source


def _principles(conflict: Conflict, rules: Sequence[Rule]) -> Iterator[Position]:
    """What else the project says about the matter."""
    voiced = {finding.rule_id for finding in conflict.findings}
    others = [rule for rule in rules if rule.id not in voiced]
    closest = related_rules(f"{conflict.lead.statement} {conflict.lead.evidence}", others, least_shared=2)
    for rule in (closest or related_rules(protected_by(conflict), others, least_shared=1))[:1]:
        yield Position(speaker="Project principles", text=one_line(rule.text, _LONGEST_QUOTE), source=rule.source)


def _distinct(positions: Sequence[Position]) -> tuple[Position, ...]:
    """A position is corrected by its speaker's name, so no two share one."""
    speakers = [position.speaker for position in positions]
    return tuple(
        position.model_copy(update={"speaker": f"{position.speaker} ({earlier + 1})"})
        if (earlier := speakers[:index].count(position.speaker))
        else position
        for index, position in enumerate(positions)
    )


def _stems(text: str) -> set[str]:
    common = load("options/wording")["common"]
    words = (word for word in re2.findall(r"[\pL\pN]{3,}", text.lower()) if word not in common)
    return {word.removesuffix("ing").removesuffix("s")[:_STEM] for word in words}
