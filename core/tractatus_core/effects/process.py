"""A program that would run, as the code that works out its effects sees it."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

from tractatus_core.effects.model import UNKNOWN, Run, is_known
from tractatus_core.effects.programs import Invocation
from tractatus_core.effects.scope import POSITIONAL, Result, Scope, Setting
from tractatus_core.effects.streams import NOWHERE, OPAQUE, Origin, Stream, files_in, joined, runs_in, variables_in
from tractatus_core.effects.workspace import Journal, Workspace, resolve, sketch

MOST_REPEATS = 200  # of one loop
MOST_TURNS = 500  # of all the loops in a call
LONGEST_SCRIPT = 200_000
AMBIENT = ("HOME", "TMPDIR")  # known variables that every program inherits


class Runner(Protocol):
    branches: dict[str, str]  # by worktree, where the call has switched
    queries: list[str]

    def script(self, text: str, scope: Scope, setting: Setting, *, lenient: bool = False) -> Result: ...

    def start(self, argv: Sequence[Stream], env: Mapping[str, Stream], scope: Scope, setting: Setting) -> Result: ...


@dataclass
class Process:
    runner: Runner
    invocation: Invocation
    argv: Sequence[Stream]
    env: Mapping[str, Stream]
    scope: Scope  # of the shell that starts it
    setting: Setting
    cwd: str
    branch: str | None = None
    code: str = ""
    taken: Origin = NOWHERE  # all that reaches it
    hosts: list[str] = field(default_factory=list)
    proves: frozenset[int] = frozenset()  # of what it started

    @property
    def run(self) -> Run:
        """The command line alone."""
        return self.invocation.run

    @property
    def workspace(self) -> Workspace:
        return self.setting.workspace

    @property
    def stdin(self) -> Stream:
        return self.setting.stdin or OPAQUE

    @property
    def operands(self) -> list[str]:
        """Those that name files."""
        command = self.invocation.command
        skipped = 0 if self.run.has(*command.instead_of_operand) else command.skips_operands
        return list(self.invocation.operands[skipped:])

    @property
    def output_matters(self) -> bool:
        return self.setting.captured and self.setting.thorough and not self.workspace.remote

    def path(self, operand: str) -> str:
        return resolve(operand, self.cwd)

    def paths(self, operands: Iterable[str]) -> list[str]:
        return [self.path(operand) for operand in operands if operand not in ("", "-")]

    def variable(self, name: str) -> Stream:
        value = self.env.get(name) or (self.scope.value(name) if name in AMBIENT else Stream.of(UNKNOWN, f"${name}"))
        self.taken |= value.origin
        return value

    def read(self, operand: str, *, with_text: bool = True) -> Stream:
        if operand in ("-", "/dev/stdin"):
            return self.stdin
        stream = self.workspace.read(self.path(operand), with_text=with_text)
        self.taken |= stream.origin
        return stream

    def read_all(self, operands: Sequence[str], *, with_text: bool = True) -> Stream:
        """The files, or stdin if there are none."""
        return joined(self.read(operand, with_text=with_text) for operand in operands or ["-"])

    def source_of(self, operand: str) -> str | None:
        """The text of a local script."""
        text = self.workspace.text(self.path(operand))
        return text if text and text != UNKNOWN and len(text) <= LONGEST_SCRIPT else None

    def within(self, script: str) -> Setting:
        """The setting for what a script starts. One that this very call wrote counts as typed."""
        setting = self.setting._replace(wrappers=(*self.setting.wrappers, self.invocation.name))
        if not script or self.workspace.is_written(self.path(script)):
            return setting
        return setting._replace(scripts=(*setting.scripts, os.path.normpath(script)))

    def arguments(self, texts: Iterable[str]) -> list[Stream]:
        """Some of its arguments, with their origins."""
        given = {argument.text: argument for argument in self.argv}
        return [given.get(text) or Stream(text) for text in texts]

    def child_scope(self, cwd: str = "", arguments: Sequence[Stream] = (), name: str = UNKNOWN) -> Scope:
        variables = {name: self.scope.value(name) for name in AMBIENT} | dict(self.env)
        variables |= dict.fromkeys(("0", "BASH_SOURCE"), Stream(name))
        return Scope(cwd or self.cwd, variables, set(self.env), {POSITIONAL: list(arguments)})

    def spawn(self, argv: Sequence[Stream], scope: Scope | None = None, setting: Setting | None = None) -> Stream:
        scope = scope or self.child_scope()
        env = {name: scope.value(name) for name in scope.exported}
        return self._finished(self.runner.start(argv, env, scope, setting or self.within(""))) if argv else Stream()

    def shell(
        self, text: str, scope: Scope | None = None, setting: Setting | None = None, *, lenient: bool = True
    ) -> Stream:
        scope, setting = scope or self.child_scope(), setting or self.within("")
        return self._finished(self.runner.script(text, scope, setting, lenient=lenient or not is_known(text)))

    def _finished(self, result: Result) -> Stream:
        self.proves |= result.proves
        return result.output

    def as_run(self, *, decides_exit: bool, shown: bool) -> Run:
        setting = self.setting
        return replace(
            self.run,
            cwd=self.cwd,
            env={name: value.text for name, value in self.env.items()},
            wrappers=setting.wrappers,
            stdin=setting.stdin.text if setting.stdin else None,
            requires=setting.requires,
            decides_exit=decides_exit,
            script=setting.script,
            remote=setting.workspace.remote,
            branch=self.branch,
            code=self.code,
            shown=shown,
            fed_by=runs_in(self.taken) if self.taken else frozenset(),
            inputs=files_in(self.taken) if self.taken else (),
            inherited=variables_in(self.taken) if self.taken else (),
            hosts=tuple(dict.fromkeys(self.hosts)),
        )


def repeats(items: Sequence[Stream], journal: Journal) -> Iterator[Stream]:
    """The turns of a loop. Past a limit, one turn stands for all the rest."""
    for position, item in enumerate(items):
        journal.turns += 1
        if position + 1 < len(items) and (position >= MOST_REPEATS or journal.turns > MOST_TURNS):
            yield item.saying(sketch([other.text for other in items[position:]]))
            return
        yield item
