"""Looking at the rules as a hook or a person would."""

from tractatus_core import events
from tractatus_core.context import Context
from tractatus_core.git import Repository
from tractatus_core.verdicts import Verdict

NO_DEPLOY = "Never run `make deploy`."
NO_RELEASE = "Never run `make release`."


def refuses(agent, command):
    """Without sending the call, so that trying it twice does not bring a person in."""
    return any(
        finding.service == "validator" and not finding.observed
        for finding in agent.core.governor.examine(context_of(agent, command)).findings
    )


def context_of(agent, command="ls"):
    event = events.ToolRequested(agent.caller, "Bash", events.Shell(command))
    session = agent.core.sessions.session_of(agent.caller)
    return Context(event, session, Repository.containing(agent.caller.cwd), agent.core.basics.analyser)


def listed(core, folder, field="text", **options):
    return [getattr(rule, field) for rule in core.rules.in_force(str(folder), **options)]


def rule_named(core, folder, text):
    return next(rule for rule in core.rules.known(str(folder)) if rule.text == text)


def problems(core, folder):
    return [str(problem) for problem in core.rules.edition(str(folder)).problems]


def verdict_of(decision):
    return decision if isinstance(decision, Verdict) else decision.verdict
