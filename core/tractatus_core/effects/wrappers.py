"""Programs that start others, here or on another machine."""

import os
import re

from tractatus_core.effects.process import Process, repeats
from tractatus_core.effects.scope import Scope, Setting
from tractatus_core.effects.streams import OPAQUE, Stream, joined
from tractatus_core.effects.workspace import REMOTE_HOME


def unwrap(process: Process) -> Stream:
    invocation, run = process.invocation, process.run
    command = invocation.command
    scope, setting = _elsewhere(process) if command.remote else (process.child_scope(), process.within(""))
    for name, value in invocation.wrapped_env.items():
        scope.variables[name] = process.arguments([f"{name}={value}"])[0].saying(value)
        scope.exported.add(name)
    argv = process.arguments([*run.values("--entrypoint"), *invocation.wrapped])
    if scripts := run.values(command.script_option):
        return process.shell(" ".join([scripts[0], *invocation.wrapped]), scope, setting, lenient=False)
    if command.joins and argv:
        return process.shell(joined(argv, " ").text, scope, setting, lenient=False)
    if command.joins and setting.stdin:  # a login shell reads its commands from there
        return process.shell(setting.stdin.text, scope, setting._replace(stdin=None))
    return process.spawn(argv, scope, setting) if argv else OPAQUE


def _elsewhere(process: Process) -> tuple[Scope, Setting]:
    run, operands = process.run, process.invocation.operands
    workspace = process.workspace.elsewhere(operands[0].rpartition("@")[2] if operands else run.program)
    for volume in run.values("--volume"):
        outside, _, rest = volume.partition(":")
        inside, _, mode = rest.partition(":")
        if not inside or "ro" in mode.split(","):
            continue
        is_named = re.fullmatch(r"\w[\w.-]*", outside)
        owner = process.workspace.elsewhere(f"the volume {outside}") if is_named else process.workspace
        workspace.mounts[os.path.normpath(inside)] = owner, inside if is_named else process.path(outside)
    env = {name: Stream(value) for name, _, value in (pair.partition("=") for pair in run.values("--env"))}
    ambient = {"HOME": Stream(REMOTE_HOME), "TMPDIR": Stream("/tmp")}
    scope = Scope([REMOTE_HOME, *run.values("--workdir")][-1], ambient | env, set(env))
    return scope, process.within("")._replace(workspace=workspace)


def xargs(process: Process) -> Stream:
    run, stdin, wrapped = process.run, process.stdin, process.invocation.wrapped
    if ":::" in wrapped:  # parallel's own way to give the items
        cut = wrapped.index(":::")
        wrapped, stdin = wrapped[:cut], Stream("\n".join(wrapped[cut + 1 :]))
    template = process.arguments(wrapped or ["echo"])
    marker = next(iter(run.values("-I")), "{}" if run.has("-i", "--replace") or run.program == "parallel" else "")
    by_line = marker or run.has("-0", "--null", "-d")
    items = [stdin.saying(item) for item in re.split("[\n\0]" if by_line else r"[\s\0]+", stdin.text) if item]
    setting = process.within("")._replace(stdin=None)
    if not items or not any(marker and marker in word.text for word in template):
        return process.spawn([*template, *items], setting=setting)
    turns = repeats(items, process.workspace.journal)
    return joined(process.spawn(filled(template, marker, item), setting=setting) for item in turns)


def filled(template: list[Stream], marker: str, item: Stream) -> list[Stream]:
    return [
        joined([word, item]).saying(word.text.replace(marker, item.text)) if marker in word.text else word
        for word in template
    ]


def each(process: Process) -> Stream:
    """Every operand is a command line of its own."""
    scripts = [re.sub(r"^(npm|pnpm|yarn|bun):", r"\1 run ", operand) for operand in process.operands]
    return joined(map(process.shell, scripts))
