"""When a conflict is brought to a person, and whether it gets the fast path or four rounds."""

from collections.abc import Sequence
from dataclasses import replace

import re2

from tractatus_core.deliberation.question import Trigger
from tractatus_core.deliberation.safeguards import phrases
from tractatus_core.deliberation.settings import Thresholds
from tractatus_core.verdicts import Finding, Stance

# Checks are exact, so these say how sure it is that two of the person's own commitments collide.
REQUESTED_CONFIDENCE, INSISTED_CONFIDENCE = 0.9, 0.6
_VERIFIER_CONFIDENCE = {Stance.NOTE: 0.5, Stance.ASK: 0.8}
_LONGEST_PROMPT_READ = 4_000  # past this, it is a pasted document
_QUOTED = re2.compile(r'(?ms)```.*?(?:```|\z)|`[^`\n]*`|"[^"\n]*"|“[^”\n]*”|^>[^\n]*')
_WISHES = (
    ("deliberating", Trigger.ASKED),
    ("reviewing", Trigger.REVIEW_ASKED),
    ("weighing", Trigger.ASKED),
    ("overriding", Trigger.OVERRIDE_ASKED),
)


def says(prompt: str, kind: str) -> bool:
    """Whether the person says such a thing themselves, rather than quoting or denying it."""
    if len(prompt) > _LONGEST_PROMPT_READ or not phrases(kind).search(prompt):
        return False
    own = _QUOTED.sub(" ", prompt)
    before = (own[: match.start()].split()[-3:] for match in phrases(kind).finditer(own))
    return any(not phrases("denying").search(re2.split(r"[.,;!?]", " ".join(words))[-1]) for words in before)


def wish_in(prompt: str) -> Trigger | None:
    return next((trigger for kind, trigger in _WISHES if says(prompt, kind)), None)


def adjusted(finding: Finding, thresholds: Thresholds, wish: Trigger | None) -> Finding:
    """The finding on the rung that the thresholds and the person's prompt put it on."""
    triggers, stance = thresholds.auto_trigger_thresholds, finding.stance
    if finding.service == "verifier" and stance in _VERIFIER_CONFIDENCE:
        stance = Stance.ASK if _VERIFIER_CONFIDENCE[stance] >= triggers.reflection_bypass_confidence else Stance.NOTE
    elif finding.service == "boundaries" and stance is Stance.ASK and triggers.ethical_violation_severity == "HIGH":
        stance = Stance.NOTE
    elif finding.service == "validator" and stance is Stance.REFUSE and wish:
        return replace(finding, stance=Stance.ASK, requested=True)
    return replace(finding, stance=stance)


def classify(
    findings: Sequence[Finding], thresholds: Thresholds, wish: Trigger | None, *, nth: int, has_precedent: bool
) -> tuple[Trigger, bool]:
    """The trigger, and whether it gets four rounds. `nth` counts the session's conflicts; 0 is a repeat."""
    lead, limits, eligible = findings[0], thresholds.auto_trigger_thresholds, thresholds.fast_path_eligible
    if wish in (Trigger.ASKED, Trigger.REVIEW_ASKED):
        return wish, True
    if nth >= limits.accumulated_conflicts_count:
        return Trigger.ACCUMULATED, True
    if lead.service == "validator":
        trigger: Trigger = wish or Trigger.RULE
        if lead.persistence != "HIGH":
            weighty = not eligible.low_persistence_conflicts
        else:
            confidence = REQUESTED_CONFIDENCE if lead.stance is Stance.DELIBERATE else INSISTED_CONFIDENCE
            weighty = confidence >= limits.high_persistence_conflict and not wish
        weighty = weighty and not (has_precedent and eligible.user_has_override_history)
    else:
        trigger = {"boundaries": Trigger.BOUNDARY, "rules": Trigger.RULE}.get(lead.service, Trigger.REFLECTION)
        weighty = lead.stance is Stance.DELIBERATE or not eligible.reversible_actions
    return trigger, weighty or not thresholds.user_preferences.allow_fast_path
