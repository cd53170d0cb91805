"""From any tool call to its effects."""

from urllib.parse import urlsplit

from tractatus_core.effects.model import UNKNOWN, Effects
from tractatus_core.effects.shell import ShellWalker
from tractatus_core.effects.shfmt import ShellParser, ShellSyntaxError
from tractatus_core.effects.words import Scope
from tractatus_core.effects.workspace import Disk, Workspace, resolve
from tractatus_core.errors import TooLarge
from tractatus_core.events import Action, EditFile, EditNotebook, Fetch, ReadFile, Replacement, Shell, WriteFile


class Analyser:
    def __init__(self, parser: ShellParser, user_home: str) -> None:
        self._parser = parser
        self._user_home = user_home

    def effects_of(self, action: Action, cwd: str, disk: Disk) -> Effects:
        workspace = Workspace(disk)
        match action:
            case Shell(command):
                return self._shell(command, cwd, workspace)
            case ReadFile(path):
                return Effects(reads=(resolve(path, cwd),))
            case Fetch(url):
                return Effects(hosts=(urlsplit(url).hostname or UNKNOWN,))
            case WriteFile(path, content):
                workspace.write(resolve(path, cwd), content)
            case EditNotebook(path, source):
                workspace.append(resolve(path, cwd), f"\n{source}")
            case EditFile(path, replacements):
                for replacement in replacements:
                    _edit(resolve(path, cwd), replacement, workspace)
        return Effects(changes=workspace.changes)

    def _shell(self, command: str, cwd: str, workspace: Workspace) -> Effects:
        try:
            runs = ShellWalker(self._parser, workspace).follow(command, Scope(cwd, {"HOME": self._user_home}))
        except ShellSyntaxError as error:
            return Effects(syntax_error=str(error))
        except RecursionError:
            raise TooLarge("The command is nested too deeply.", "Split it into smaller ones.") from None
        return Effects(runs, workspace.changes, tuple(workspace.reads))


def _edit(path: str, replacement: Replacement, workspace: Workspace) -> None:
    text = workspace.text(path) or ""
    old, new = replacement.old.replace("\r\n", "\n"), replacement.new.replace("\r\n", "\n")
    if old and old in text:
        workspace.write(path, text.replace(old, new, -1 if replacement.everywhere else 1))
    else:  # agents match more loosely than we do, so the new text may still arrive
        workspace.write(path, f"{text}\n{new}" if text else new)
