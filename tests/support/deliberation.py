"""Raising and answering questions in tests."""

from tractatus_core.deliberation.changes import Answer
from tractatus_core.deliberation.referrals import Referral
from tractatus_core.rules.changes import AddRule, EditRule

INLINE = "<form></form>\n<script>submit()</script>\n"
WITH_NONCE = '<form></form>\n<script nonce="{{ nonce }}">submit()</script>\n'


def forbid_inline_scripts(core, project):
    text = "Enforce CSP compliance: no inline scripts, no unsafe-eval."
    rule_id = core.admin.apply_clicked(AddRule(text=text, project=str(project))).after["id"]
    check = {"kind": "content", "code": "<script", "paths": ["*.html"]}
    core.admin.apply_clicked(EditRule(rule_id=rule_id, persistence="HIGH", checks=[check]))


def decide(core, question, option, **fields):
    return core.admin.apply_clicked(Answer(question_id=question.id, option=option, **fields))


def verdict_after(core, referral, option, **fields):
    decide(core, referral.question, option, **fields)
    return core.governor.conclude(referral)


def insist(agent, path="db.js", port=27017):
    """Break the port rule, and once more if that is only sent back."""
    first = agent.write(path, f"mongodb://localhost:{port}\n")
    return first if isinstance(first, Referral) else agent.write(path, f"mongodb://localhost:{port}\n")


def let_time_pass(core, clock, seconds):
    clock.advance(seconds)
    core.governor.tick()
