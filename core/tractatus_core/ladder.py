"""From findings to a verdict: the strictest finding wins, and the reason names them all."""

from collections.abc import Iterable, Sequence

from tractatus_core.verdicts import Finding, Outcome, Stance, Verdict

MOST_FINDINGS_NAMED = 20

_SENT_BACK = "If you are sure that this is wanted, send exactly the same call again and a person will be asked."
_BLOCKED = "This cannot be approved from here. Do not try another way; tell the user, who can do it themselves."


def climb(findings: Iterable[Finding], *, is_call: bool = True, repeated: bool = False) -> Verdict:
    """`repeated` means that this session was already sent back for the very same call."""
    found = tuple(sorted(findings, key=lambda finding: (finding.observed, -finding.stance.rank)))
    binding = [finding for finding in found if not finding.observed]
    if not binding:
        return Verdict(reason=explain(found) and f"Observed only. {explain(found)}", findings=found)

    reason = explain(binding)
    match binding[0].stance:
        case Stance.NOTE:
            return Verdict(Outcome.PASS, reason, found, to_agent=f"A note from Tractatus. {reason}")
        case Stance.REFUSE | Stance.BLOCK if not is_call:
            return Verdict(Outcome.REFUSE, f"Tractatus: {reason}", found)
        case Stance.REFUSE if not repeated:
            return Verdict(Outcome.REFUSE, f"Tractatus stopped this. {reason}\n{_SENT_BACK}", found)
        case Stance.BLOCK:
            return Verdict(Outcome.REFUSE, f"Tractatus blocked this. {reason}\n{_BLOCKED}", found)
        case _:
            return Verdict(Outcome.ASK, reason, found)


def explain(findings: Sequence[Finding]) -> str:
    """A line for each thing that is wrong, with all the rules that say so."""
    cited: dict[tuple[str, str], list[str]] = {}
    for finding in findings[:MOST_FINDINGS_NAMED]:
        others = cited.setdefault((finding.evidence, finding.instead), [])
        others.append(f'{"Also, " if others else ""}{finding.source} says: "{finding.statement}"')
    lines = [f"It {evidence}, but {' '.join(said)} {instead}".rstrip() for (evidence, instead), said in cited.items()]
    if len(findings) > MOST_FINDINGS_NAMED:
        lines.append(f"There are {len(findings) - MOST_FINDINGS_NAMED} more findings.")
    return "\n".join(lines)
