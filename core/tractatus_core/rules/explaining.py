"""What a rule will stop and pass, in words."""

from pydantic import BaseModel

from tractatus_core.rules.making import SECRET_NOT_CHECKED, needs_its_secret
from tractatus_core.rules.rule import Rule


class CheckInWords(BaseModel):
    does: str  # "Stops running `git push`"
    stopped: str
    passed: str


class Explanation(BaseModel):
    rule: Rule
    checks: list[CheckInWords]
    limits: list[str]  # whole sentences


def in_words(rule: Rule) -> list[CheckInWords]:
    checks = []
    for check in rule.checks:
        verb = "Logs" if rule.observed else "Notes" if rule.hedged else "Asks before" if check.ask else "Stops"
        stopped, passed = check.examples()
        checks.append(CheckInWords(does=f"{verb} {check.describe()}", stopped=str(stopped), passed=str(passed)))
    return checks


def explain(rule: Rule) -> Explanation:
    limits = (
        (not rule.checks, "No check: the agent is told this, but nothing is stopped."),
        (needs_its_secret(rule.text), SECRET_NOT_CHECKED),
        (rule.checks and rule.hedged, "It is said softly, so breaking it earns only a note."),
        (rule.unless_asked, "It gives way when your prompt asks for the thing."),
        (rule.paths, f"It applies only to {', '.join(rule.paths)}."),
        (rule.session_id, f"It holds for one {'task' if rule.for_one_task else 'agent session'}."),
        (rule.provisional, "The transcript has not yet shown that a person wrote it."),
        (rule.expires_at, f"It ends on {rule.expires_at and rule.expires_at.strftime('%Y-%m-%d at %H:%M %Z')}."),
        (rule.contradicts, f"It contradicts {', '.join(rule.contradicts)}; see `tractatus rules settle --help`."),
    )
    return Explanation(rule=rule, checks=in_words(rule), limits=[text for holds, text in limits if holds])
