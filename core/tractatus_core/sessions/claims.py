"""Checking what an agent says at the end of a turn against what it did."""

import re
from collections.abc import Iterator

from tractatus_core.context import Context
from tractatus_core.sessions.evidence import last_code_change, quoted
from tractatus_core.sessions.history import Ran, Result
from tractatus_core.sessions.vocabulary import Purpose, purposes_of, wording
from tractatus_core.text import one_line
from tractatus_core.verdicts import Finding, Stance

_LONGEST_MESSAGE = 50_000
_SUBJECTS = {Purpose.TESTS: "test", Purpose.BUILD: "build", Purpose.LINT: "lint", Purpose.TYPES: "type check"}
_NOT_ITS_OWN_WORDS = re.compile(r'```.*?```|^>[^\n]*|["“][^"“”\n]{0,200}["”]', re.DOTALL | re.MULTILINE)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")


def false_claims(context: Context, message: str) -> Iterator[Finding]:
    said = _NOT_ITS_OWN_WORDS.sub(" ", message[-_LONGEST_MESSAGE:]).replace("*", "")
    for purpose in _SUBJECTS:
        claim = _claim(purpose, said)
        if claim and not wording("statement", "disclosed").search(said) and (fact := _doubt(context, purpose, claim)):
            yield Finding(
                service="claims",
                stance=Stance.REFUSE,
                rule_id=f"claim-{purpose}",
                statement="What is reported as passing has passed since the last edit.",
                source="the claim check",
                evidence=f'says "{one_line(claim, 120)}" although {fact}',
                instead="Run it now and report the result, or correct the statement.",
                topic="claims",
            )


def _claim(purpose: Purpose, said: str) -> str:
    claiming = wording("claim", purpose)
    sentences = _SENTENCE_END.split(said) if claiming.search(said) else []
    asserted = (
        one for one in sentences if claiming.search(one) and not wording("statement", "not_asserted").search(one)
    )
    return next(asserted, "")


def _doubt(context: Context, purpose: Purpose, claim: str) -> str:
    """The fact that speaks against a claim. Where the record cannot tell, the agent is believed."""
    history = context.session.history
    changed_at, file = last_code_change(context)
    runs = history.runs_for(purpose)
    fresh = [(step, ran) for step, ran in runs if step >= changed_at]
    # Whatever ran the tests may well have run the other checks too.
    if history.tests_seen_passing >= max(changed_at, fresh[-1][0] + 1 if fresh else 1):
        return ""
    if fresh:
        last = [ran for step, ran in fresh if step == fresh[-1][0]]
        counted = [ran for _, ran in fresh] if wording("statement", "in_part").search(claim) else last
        failed = [ran for ran in last if ran.result is Result.FAILED]
        is_false = failed and not any(ran.result is Result.PASSED for ran in counted)
        return f"{quoted(failed[-1])} failed when last run" if is_false else ""
    later = [ran for step, ran in history.ran if step >= changed_at]
    if any(map(_may_hide_checks, later)):
        return ""
    # The other checks go by many names, and a small late edit seldom undoes them.
    if purpose is not Purpose.TESTS and (runs or not changed_at or any(map(_is_a_check, later))):
        return ""
    return f"there has been no {_SUBJECTS[purpose]} run " + (f"since {file} was changed" if file else "in this session")


def _is_a_check(ran: Ran) -> bool:
    return not purposes_of(ran.run).isdisjoint(_SUBJECTS)


def _may_hide_checks(ran: Ran) -> bool:
    return ran.result is not Result.FAILED and "/" in ran.run.path and not ran.run.path.startswith("/")
