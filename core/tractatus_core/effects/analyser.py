"""From any tool call to its effects."""

import re
import shlex
from collections.abc import Iterable

from tractatus_core.effects import mcp
from tractatus_core.effects.model import Effects
from tractatus_core.effects.network import host_of
from tractatus_core.effects.patches import apply_codex_patch, edited
from tractatus_core.effects.powershell import powershell_as_bash
from tractatus_core.effects.scope import Scope, Setting
from tractatus_core.effects.shell import ShellWalker
from tractatus_core.effects.shfmt import ShellParser, ShellSyntaxError
from tractatus_core.effects.streams import Stream, files_in, variables_in
from tractatus_core.effects.workspace import Disk, Workspace, resolve
from tractatus_core.errors import TooLarge
from tractatus_core.events import Action, EditFile, EditNotebook, Fetch, McpCall, Patch, ReadFile, Shell, WriteFile


class Analyser:
    def __init__(self, parser: ShellParser, user_home: str) -> None:
        self._parser = parser
        self.user_home = user_home

    def effects_of(self, action: Action, cwd: str, disk: Disk) -> Effects:
        call = _Call(ShellWalker(self._parser), Workspace(disk), cwd, self.user_home)
        try:
            call.follow(action)
        except ShellSyntaxError as error:
            return Effects(syntax_error=str(error))
        except RecursionError:
            raise TooLarge("The command is nested too deeply.", "Split it into smaller ones.") from None
        return call.effects()


class _Call:
    def __init__(self, walker: ShellWalker, workspace: Workspace, cwd: str, user_home: str) -> None:
        self._walker = walker
        self._workspace = workspace
        self._cwd = cwd
        self._user_home = user_home
        self._hosts: list[str] = []
        self._proves: frozenset[int] = frozenset()

    def follow(self, action: Action, *, lenient: bool = False) -> None:
        workspace = self._workspace
        match action:
            case Shell(command, "powershell"):
                self._shell(powershell_as_bash(command), lenient=True)
            case Shell(command):
                self._shell(command, lenient=lenient)
            case ReadFile(path):
                self._walker.shown |= {self._path(path)}
            case Fetch(url):
                self._hosts.append(host_of(url))
            case WriteFile(path, content):
                workspace.write(self._path(path), content)
            case EditFile(path, replacements):
                text = workspace.text(self._path(path)) or ""
                for replacement in replacements:
                    text = edited(text, replacement.old, replacement.new, everywhere=replacement.everywhere)
                workspace.write(self._path(path), text)
            case EditNotebook(path, source):
                workspace.append(self._path(path), f"\n{source}")
                self._shell("\n".join(_cell_commands(source)), lenient=True)
            case Patch(text):
                apply_codex_patch(text, self._cwd, workspace)
            case McpCall():
                self._walker.queries += mcp.queries_of(action)
                for equivalent in mcp.actions_of(action):
                    self.follow(equivalent, lenient=True)

    def effects(self) -> Effects:
        walker = self._walker
        runs = tuple(
            process.as_run(decides_exit=position in self._proves, shown=position in walker.shown)
            for position, process in enumerate(walker.processes)
        )
        return Effects(
            runs,
            self._workspace.changes,
            reads=files_in(walker.shown),
            hosts=_distinct([*self._hosts, *(host for run in runs for host in run.hosts)]),
            sent=_distinct(file for run in runs if run.hosts for file in run.inputs),
            removals=tuple(self._workspace.journal.removals),
            exposed=variables_in(walker.shown),
            copies=tuple(self._workspace.journal.copies),
            queries=tuple(walker.queries),
        )

    def _path(self, path: str) -> str:
        return resolve(self._user_home + path[1:] if path.startswith("~/") else path, self._cwd)

    def _shell(self, command: str, *, lenient: bool) -> None:
        scope = Scope(self._cwd, {"HOME": Stream(self._user_home), "TMPDIR": Stream("/tmp").doubted()})
        output, self._proves, _ = self._walker.script(command, scope, Setting(self._workspace), lenient=lenient)
        self._walker.shown |= output.legible


def _cell_commands(source: str) -> list[str]:
    """The shell in a notebook cell, which is written in order to be run."""
    if re.match(r"\s*%%(bash|sh|script (ba)?sh)\b", source):
        return source.lstrip().split("\n")[1:]
    lines = re.findall(r"(?m)^[ \t]*(?:\w+ *= *)?(?:!|%(?:sx|system) |%(?=pip |conda |rm |cd ))(?![\[=])(.+)", source)
    python = re.sub(r"(?m)^([ \t]*)(?:\w+ *= *)?[!%].*", r"\1pass", source)
    return [*lines, f"python - <<< {shlex.quote(python)}"]


def _distinct(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(texts))
