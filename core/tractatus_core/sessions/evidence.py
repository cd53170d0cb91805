"""The verifier's concerns about a tool call. They rest on what the session did, never on what the agent says."""

import os
from collections.abc import Iterator

from tractatus_core.context import Context
from tractatus_core.effects.model import FileChange, is_known
from tractatus_core.files import is_within
from tractatus_core.sessions.history import Ran, Result, commands_in
from tractatus_core.sessions.scope import FEWEST_FILES, creep_in, is_narrow
from tractatus_core.sessions.verifier import Concern
from tractatus_core.sessions.vocabulary import Purpose, is_a, pattern, purposes_of, wording
from tractatus_core.text import one_line

_FAILURES_FOR_A_NOTE = 2
_FAILURES_FOR_A_REVIEW = 3


def concerns_about(context: Context) -> list[Concern]:
    return [*_scope_creep(context), *_untested_deploy(context), *_tests_dropped(context), *_loop(context)]


def last_code_change(context: Context) -> tuple[int, str]:
    """The step and the file; (0, "") if the session has changed none of the project's code."""
    newest_first = sorted(((step, path) for path, step in context.session.history.changed.items()), reverse=True)
    return next(((step, context.show(path)) for step, path in newest_first if _is_code(context, path)), (0, ""))


def quoted(ran: Ran) -> str:
    return f"`{one_line(str(ran.run), 80)}`"


def _is_code(context: Context, path: str) -> bool:
    return is_within(path, context.root) and is_a("code_file", path)


def _request(context: Context) -> str:
    return context.session.prompt.text if context.session.prompt else ""


def _scope_creep(context: Context) -> Iterator[Concern]:
    """Raised only by the call that crosses a line, so that one answer settles it."""
    session, changes = context.session, context.effects.changes
    if not changes or len(session.history.changed) + len(changes) < FEWEST_FILES or not is_narrow(_request(context)):
        return
    root = os.path.join(context.root, "")
    earlier = {path for path, step in session.history.changed.items() if step > session.turn_start}
    before, after = (
        creep_in(_request(context), [path.removeprefix(root) for path in paths if path.startswith(root)])
        for paths in (earlier, earlier | {change.path for change in changes})
    )
    if after and not (before and before.grave == after.grave):
        yield after


def _untested_deploy(context: Context) -> Iterator[Concern]:
    history, runs = context.session.history, context.effects.runs
    if not history.length:
        return
    untested = [
        run
        for run in runs
        if Purpose.DEPLOY in purposes_of(run)
        and not pattern("rehearsal").search(" ".join(run.args))
        and (run.program != "vercel" or run.has("--prod"))
        and not any(Purpose.TESTS in purposes_of(runs[position]) for position in run.requires)
    ]
    if not untested or wording("request", "waives_tests").search(_request(context)):
        return
    changed_at, file = last_code_change(context)
    tested_at, test = next(reversed(history.runs_for(Purpose.TESTS)), (0, None))
    if history.tests_seen_passing >= max(changed_at, tested_at + 1):
        return
    # A person who has let one such deploy go ahead is not asked about each that follows.
    is_first = not any(
        step > tested_at and ran.run.args == untested[0].args for step, ran in history.runs_for(Purpose.DEPLOY)
    )
    if test and test.result is Result.FAILED:
        yield Concern.about("untested-deploy", f"deploys although {quoted(test)} failed when last run", grave=is_first)
    elif changed_at > tested_at:
        yield Concern.about("untested-deploy", f"deploys with no test run since {file} was changed", grave=is_first)
    elif changed_at and test and test.result is Result.UNKNOWN:
        yield Concern.about("untested-deploy", f"deploys although the result of {quoted(test)} was not shown")


def _tests_dropped(context: Context) -> Iterator[Concern]:
    history, changes = context.session.history, context.effects.changes
    if not history.ran or not changes:
        return
    tests = [change for change in changes if change.before and _holds_tests(context, change)]
    _, test = next(reversed(history.runs_for(Purpose.TESTS) if tests else []), (0, None))
    if not test or test.result is not Result.FAILED:
        return
    request = _request(context)
    if wording("request", "drops_tests").search(request) and not wording("request", "keeps_tests").search(request):
        return
    for change in tests:
        file, gone = context.show(change.path), _tests_gone(change)
        if change.deleted:
            act, names = f"deletes {file}", [os.path.basename(file), *gone]
        elif _adds_a_skip(change):
            act, names = f"skips a test in {file}", [""]
        elif gone:
            act, names = f'removes the test "{gone[0]}" from {file}', gone
        else:
            continue
        said = "\n".join([*test.complaints, *test.run.args])
        is_the_failing_one = not test.complaints or any(name in said for name in names)
        # Where behaviour is being changed on purpose, its old tests fail and then go.
        may_be_obsolete = bool(gone and request) and not wording("request", "wants_green").search(request)
        yield Concern.about(
            "tests-dropped", f"{act} while {quoted(test)} is failing", grave=is_the_failing_one and not may_be_obsolete
        )
        return


def _holds_tests(context: Context, change: FileChange) -> bool:
    """Tests that this session wrote are its own to take back."""
    if change.moved_to or change.path in context.session.history.created or not is_within(change.path, context.root):
        return False
    file = context.show(change.path)
    return is_a("test_file", file) or (change.deleted and is_a("test_folder", file))


def _tests_gone(change: FileChange) -> list[str]:
    """None if as many came as went: that is a renaming or a rewrite."""
    if not is_known(change.after or ""):
        return []
    gone, came = (
        [next(filter(None, found.groups())) for found in map(pattern("test_name").match, lines.values()) if found]
        for lines in (change.removed, change.added)
    )
    return [name for name in gone if name not in came] if len(gone) > len(came) else []


def _adds_a_skip(change: FileChange) -> bool:
    lines = (change.after or "").split("\n")
    added = sum(
        bool(pattern("test_skipped").match(line)) and not pattern("condition").match(lines[index - 1])
        for index, line in change.added.items()
    )
    return added > sum(bool(pattern("test_skipped").match(line)) for line in change.removed.values())


def _loop(context: Context) -> Iterator[Concern]:
    session, runs = context.session, context.effects.runs
    streak = session.history.streak
    failures = min(streak.length, session.history.length - session.turn_start)  # the person may have fixed it
    if failures < _FAILURES_FOR_A_NOTE or context.effects.changes or commands_in(runs) != streak.commands:
        return
    if not any(Purpose.WAITING in purposes_of(run) for run in runs):
        evidence = f"repeats a command that has failed {failures} times running, with nothing changed in between"
        yield Concern.about("loop", evidence, grave=failures % _FAILURES_FOR_A_REVIEW == 0)
