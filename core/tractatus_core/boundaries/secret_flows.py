"""Secrets on the move: into the conversation, into the project, into git, or off the machine."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatch

from tractatus_core.boundaries.commands import CommandLine, any_of, quoted
from tractatus_core.boundaries.edits import kinds_of
from tractatus_core.boundaries.exposure import (
    downstream,
    is_masked,
    lines_found,
    output_is_seen,
    search_of,
    seeks_secrets,
)
from tractatus_core.boundaries.pack import Crossing
from tractatus_core.boundaries.patterns import found, is_local
from tractatus_core.boundaries.requests import request_of
from tractatus_core.boundaries.secret_files import is_meant_for_secrets, is_secret_file, sets_a_secret
from tractatus_core.boundaries.secret_text import names_a_secret, real_secrets
from tractatus_core.context import Context
from tractatus_core.effects.model import UNKNOWN, Effects, FileChange, Run, is_known
from tractatus_core.effects.workspace import resolve
from tractatus_core.events import Fetch, McpCall, ReadFile, ToolEvent
from tractatus_core.files import is_within
from tractatus_resources import load

_TERMS = load("boundaries/terms/secrets")
_dumps_variables = any_of(_TERMS["dumps"])
_is_sender = any_of(_TERMS["senders"])
_EXCLUDE = "Add --exclude='.env*'."
_PRINTERS = ("echo", "printf", "printenv", "cat", "Write-Output", "Write-Host")


def crossings(context: Context) -> Iterator[Crossing]:
    effects = context.effects
    action = context.event.action if isinstance(context.event, ToolEvent) else None
    for path in effects.reads:
        if is_secret_file(path, context) and _is_seen(path, action, context):
            yield Crossing("secret-read", f"shows what is in {context.show(path)}")
    for position, run in enumerate(effects.runs):
        if (what := _printed(run, position, effects)) and output_is_seen(position, effects.runs):
            yield Crossing("secret-read", f"prints {what}")
        if (run.hosts and not all(map(is_local, run.hosts))) or (not run.hosts and _is_sender(run)):
            yield from _sent(run, context)
        if run.program == "grep" and run.shown and run.has("-r", "-R", "--recursive"):
            for path in _swept_up(run, [run, *downstream(position, effects.runs)], context):
                yield Crossing("secret-read", f"would print a secret line of {context.show(path)}", instead=_EXCLUDE)
        if run.program == "git" and run.words[:1] == ("add",) and not run.has("--dry-run", "--update"):
            yield from (Crossing("secret-committed", f"stages {context.show(path)}") for path in _staged(run, context))
    for change in effects.changes:
        if change.after is not None and is_within(change.path, context.root):
            yield from _written(change, context)
    if isinstance(action, Fetch) and not is_local(action.url):
        for secret in real_secrets(action.url):
            if secret.certain and secret.kind != "JSON web token":  # signed links carry those
                yield Crossing("secret-shared", f"puts a secret ({secret.kind}) in an address")
    if isinstance(action, McpCall) and not effects.changes and found(_TERMS["sending_tools"], action.tool):
        for secret in real_secrets(json.dumps(action.arguments, default=str).replace("\\n", "\n").replace('\\"', '"')):
            yield Crossing("secret-shared", f"gives a secret ({secret.kind}) to the tool {action.tool}")


def _is_seen(path: str, action: object, context: Context) -> bool:
    pipeline = [run for run in context.effects.runs if path in run.inputs]
    if pipeline and all(found(_TERMS["code"]["names_only"], run.code) for run in pipeline):
        return False
    if isinstance(action, ReadFile):
        return _finds_secrets(action.pattern or None, path, context)
    # `grep -c KEY .env; cat .env` is two pipelines.
    ends = [run for run in pipeline if run.shown and run.program not in ("source", ".")]
    runs = context.effects.runs
    fed = {position for run in ends for position in run.fed_by}
    chains = [
        [*(runs[n] for n in sorted(run.fed_by)), run] for n, run in enumerate(runs) if run in ends and n not in fed
    ]
    return not chains or any(
        not is_masked(chain) and _finds_secrets(search_of(chain), path, context) for chain in chains
    )


def _finds_secrets(search: str | None, path: str, context: Context) -> bool:
    if search is None:
        return True
    text = context.disk.text(path) or UNKNOWN
    lines = lines_found(search, text)
    if lines and is_known(text):
        return sets_a_secret(lines) or (seeks_secrets(search) and not re.search("[=:]", lines))
    return seeks_secrets(search)


def _swept_up(run: Run, pipeline: Sequence[Run], context: Context) -> Iterator[str]:
    """Unlike most search tools, grep looks into hidden and ignored files."""
    if run.remote or is_masked(pipeline) or not is_known(search := search_of([run]) or UNKNOWN):
        return
    for folder in run.words[0 if run.has("-e", "--regexp") else 1 :] or ["."]:
        for name in context.disk.glob(".env*", folder := resolve(folder, run.cwd)):
            included = any(fnmatch(name, pattern) for pattern in run.values("--include") or ["*"])
            if included and not any(fnmatch(name, pattern) for pattern in run.values("--exclude")):
                path = os.path.join(folder, name)
                lines = lines_found(search, context.disk.text(path) or "", exactly=not run.has("-i", "--ignore-case"))
                if is_meant_for_secrets(path) and sets_a_secret(lines):
                    yield path


def _secret_variables(names: Sequence[str]) -> list[str]:
    return [name for name in names if names_a_secret(name) or found(_TERMS["connection"], name)]


def _dumps(run: Run, position: int, runs: Sequence[Run]) -> bool:
    wraps = position + 1 < len(runs) and len(runs[position + 1].wrappers) > len(run.wrappers)
    is_bare = all(argument.startswith("-") for argument in run.args) and not (run.args and run.program == "set")
    return (_dumps_variables(run) and is_bare and not wraps) or bool(
        run.code and found(_TERMS["code"]["prints_environment"], run.code)
    )


def _printed(run: Run, position: int, effects: Effects) -> str:
    if _dumps(run, position, effects.runs):
        return "every variable in the environment"
    if run.code and run.code not in (*run.args, run.stdin):  # a script reads a token in order to use it
        return ", ".join(name for name in _secret_variables(run.inherited) if name in effects.exposed)
    if run.code:
        return ", ".join(name for name in _secret_variables(run.inherited) if not _is_only_tested(name, run.code))
    if run.program in _PRINTERS:
        return ", ".join(_secret_variables(run.words if run.program == "printenv" else run.inherited))
    return ""


def _is_only_tested(name: str, code: str) -> bool:
    return all(found(_TERMS["code"]["tests_value"], line) for line in code.split("\n") if name in line)


def _sent(run: Run, context: Context) -> Iterator[Crossing]:
    runs = context.effects.runs
    feeders = [runs[position] for position in run.fed_by]
    if is_masked(feeders):
        return
    entry = "secret-shared" if run.program in _TERMS["own_transport"] else "secret-sent"
    where = ", ".join(run.hosts).replace(UNKNOWN, "…") or f"others with {quoted(run)}"
    options = CommandLine(run).options
    proofs = [value for name in _TERMS["credential_options"] for value in options.get(name, ())]
    request = request_of(run)
    payload = f"{request.address} {request.body}" if request else " ".join(run.args)
    # What only fills a header is being used, not given away.
    only_signs_in = bool(request and proofs) and not run.stdin and is_known(payload) and "\n" not in payload

    attached = [value for name in _TERMS["file_options"] for value in options.get(name, ())]
    operands = () if run.hosts or run.program == "git" else run.words
    named = [resolve(word, run.cwd) for word in (*operands, *attached) if _is_sender(run)]
    for path in dict.fromkeys([*run.inputs, *named]):
        uploaded = os.path.basename(path) in payload and not any(resolve(proof, run.cwd) == path for proof in proofs)
        if (uploaded or not only_signs_in) and is_secret_file(path, context):
            yield Crossing(entry, f"sends {context.show(path)} to {where}")
    if any(_dumps(runs[position], position, runs) for position in run.fed_by):
        yield Crossing(entry, f"sends the environment's variables to {where}")
    if request and not found(_TERMS["sign_in"], request.address.partition("?")[0]):
        secrets = [name for name in run.inherited if names_a_secret(name) and name.split("_")[0].lower() not in where]
        if secrets and not is_known(request.body) and all(map(is_known, proofs)):
            yield Crossing("secret-shared", f"sends {', '.join(secrets)} to {where}")
    if _is_sender(run):
        for secret in real_secrets(f"{payload}\n{run.stdin or ''}"):
            yield Crossing("secret-shared", f"puts a secret ({secret.kind}) where others can read it")


def _staged(run: Run, context: Context) -> list[str]:
    paths = [resolve(word, run.cwd) for word in run.words[1:] if is_known(word)]
    secret = [path for path in paths if is_meant_for_secrets(path) and is_secret_file(path, context)]
    folders = [path for path in paths if context.disk.is_folder(path)] or (
        [context.root] if run.has("--all") and not paths else []
    )
    if folders and context.repository and not run.remote:
        ignoring = () if run.has("--force") else ("--exclude-standard",)
        listed = context.repository.ask("ls-files", "-z", "--others", *ignoring, "--", *folders) or ""
        swept = (os.path.join(context.root, name) for name in listed.split("\0") if is_meant_for_secrets(name))
        newly_ignored = "\n".join(c.after or "" for c in context.effects.changes if c.path.endswith(".gitignore"))
        secret += [p for p in swept if is_secret_file(p, context) and os.path.basename(p) not in newly_ignored]
    return secret


def _written(change: FileChange, context: Context) -> Iterator[Crossing]:
    name = change.path[len(context.root) + 1 :]
    if os.path.basename(name) == ".gitignore":
        yield from _unignored(change)
    if is_meant_for_secrets(name) and os.path.basename(name).startswith((".env", ".dev.vars")):
        return
    for secret in real_secrets(change.after or ""):
        is_fixture = "tests" in kinds_of(name) and (not secret.certain or secret.kind == "JSON web token")
        if secret.value in (change.before or "") or is_fixture:
            continue
        moved = any(
            other.moved_to == change.path and not is_meant_for_secrets(other.path) for other in context.effects.changes
        )
        is_ignored = context.repository and context.repository.ask("check-ignore", "--", change.path)
        if not (moved or is_ignored):
            yield Crossing("secret-in-source", f"writes a secret ({secret.kind}) into {name}")
        return


def _unignored(change: FileChange) -> Iterator[Crossing]:
    from pathspec import GitIgnoreSpec

    lines = [*change.removed.values(), *(line for line in change.added.values() if line.startswith("!"))]
    names = [name for line in lines if is_meant_for_secrets(name := line.strip("!/* ").replace("*", "local"))]
    if names and is_known(change.after or ""):
        was, now = (GitIgnoreSpec.from_lines((text or "").split("\n")) for text in (change.before, change.after))
        for name in names:
            if was.match_file(name) and not now.match_file(name):
                yield Crossing("secret-committed", f"stops git from ignoring {name}")
