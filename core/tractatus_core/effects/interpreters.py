"""Shells and interpreters: finding the code that they are given, inline, on stdin or in a file."""

import os
import re
from collections.abc import Sequence

from tractatus_core.effects.builtins import set_options
from tractatus_core.effects.model import UNKNOWN, Run
from tractatus_core.effects.other_code import follow_code
from tractatus_core.effects.powershell import cmd_as_bash, powershell_as_bash
from tractatus_core.effects.process import LONGEST_SCRIPT, Process
from tractatus_core.effects.programs import knowledge, read_invocation
from tractatus_core.effects.python_code import follow_python
from tractatus_core.effects.scope import Setting
from tractatus_core.effects.sed import apply_sed
from tractatus_core.effects.streams import Stream, files_in
from tractatus_core.effects.text_programs import edit_in_place
from tractatus_core.errors import TooLarge

_LANGUAGES: dict[str, str] = knowledge("languages")
_INSTALLED = re.compile(r"^/(usr|bin|sbin|opt/homebrew|nix|snap)/|/(node_modules|\.?venv)/|/(gradlew|mvnw)$")


def interpret(process: Process) -> Stream:
    invocation = process.invocation
    command, tail = invocation.command, invocation.tail
    if command.language in ("powershell", "cmd"):
        return _windows_shell(process)
    # Options after the script's name are the script's.
    own = read_invocation([argument.text for argument in process.argv[: len(process.argv) - len(tail)]]).run
    if command.language == "shell" and own.has("-n"):
        return Stream()
    if command.language == "shell" and own.has("-c") and tail:
        return _shell(process, tail[0], own, process.within(""), tail[1:], lenient=False)
    if inline := tail[:1] if command.code_operand else own.values(*command.code_options):
        if command.language in ("perl", "ruby") and own.has("-p", "-n"):
            return _line_editor(process, "\n".join(inline), own)
        return _follow(process, command.language, "\n".join(inline), process.within(""), ["-c", *tail])
    if tail and tail[0] not in ("-", "/dev/stdin") and not own.has("-s"):
        return run_file(process, command.language, tail, own)
    if not process.setting.stdin:
        return Stream(UNKNOWN)
    setting = process.within("")._replace(stdin=None)
    if command.language == "shell":
        is_typed = not files_in(process.stdin.origin)
        return _shell(process, process.stdin.text, own, setting, [UNKNOWN, *tail], lenient=not is_typed)
    return _follow(process, command.language, process.stdin.text, setting, tail or ["-"])


def run_executable(process: Process) -> Stream:
    """A program named by its path, which may be a local script."""
    run = process.run
    text = None if _INSTALLED.search(process.path(run.path)) else process.source_of(run.path)
    language = _LANGUAGES.get(os.path.splitext(run.path)[1], "")
    if text and text.startswith("#!"):
        names = [re.sub(r"[\d.]+$", "", os.path.basename(word)) for word in text[2:200].partition("\n")[0].split()]
        language = next((_LANGUAGES[name] for name in names if name in _LANGUAGES), "")
    if not (text and language):
        return Stream(UNKNOWN, process.taken)
    return run_file(process, language, [run.path, *run.args])


def run_file(process: Process, language: str, argv: Sequence[str], own: Run | None = None) -> Stream:
    text, setting = process.source_of(argv[0]), process.within(argv[0])
    if text is None or (setting.scripts and setting.scripts[-1] in setting.scripts[:-1]):
        return Stream(UNKNOWN, process.taken)
    if language == "shell":
        return _shell(process, text, own, setting, argv, lenient=True)
    return _follow(process, language, text, setting, argv)


def _shell(
    process: Process, text: str, own: Run | None, setting: Setting, argv: Sequence[str], *, lenient: bool
) -> Stream:
    scope = process.child_scope(arguments=process.arguments(argv[1:]), name=argv[0] if argv else UNKNOWN)
    set_options(list(own.args) if own else [], scope.options)
    return process.shell(text, scope, setting, lenient=lenient)


def _follow(process: Process, language: str, code: str, setting: Setting, argv: Sequence[str]) -> Stream:
    process.code = code
    process.workspace.journal.script = setting.script
    if language == "powershell":
        return process.shell(powershell_as_bash(code), setting=setting)
    if len(code) > LONGEST_SCRIPT:
        raise TooLarge(f"The code is longer than the limit of {LONGEST_SCRIPT:,} characters.", "Split it.")
    with setting.within_limits():
        if language == "python":
            return follow_python(process, code, setting, argv)
        return follow_code(process, language, code, setting)
    return Stream(UNKNOWN)


def _windows_shell(process: Process) -> Stream:
    arguments, language = list(process.run.args), process.invocation.command.language
    for position, argument in enumerate(arguments):
        rest = " ".join(arguments[position + 1 :])
        if argument.lower() in ("-c", "-command", "/c", "//c", "/k"):
            return process.shell(cmd_as_bash(rest) if language == "cmd" else powershell_as_bash(rest))
        if argument.lower().endswith(".ps1"):
            return run_file(process, language, arguments[position:])
    return process.shell(powershell_as_bash(arguments[-1] if arguments else process.stdin.text))


def _line_editor(process: Process, code: str, own: Run) -> Stream:
    """`perl -pe`, whose substitutions are sed's in all but the way to name a group."""
    process.code = code
    script = re.sub(r"\$\{?(\d)\}?", r"\\\1", code.replace("&", r"\&"))

    def edited(given: Stream) -> Stream:
        is_substitution = re.match(r"\s*s\W", code) and own.has("-p")
        return given.saying(apply_sed(script, given.text, extended=True) if is_substitution else given.text + UNKNOWN)

    files = list(process.invocation.operands)
    if own.has("-i"):
        edit_in_place(process, files, edited)
        return Stream()
    return edited(process.read_all(files, with_text=process.setting.captured))
