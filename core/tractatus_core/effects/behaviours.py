"""From a program's entry in resources/programs to the code that works out what it does."""

from collections.abc import Callable

from tractatus_core.effects import file_programs, git_programs, network, printers, text_programs, wrappers
from tractatus_core.effects.find import fd, find
from tractatus_core.effects.interpreters import interpret, run_executable
from tractatus_core.effects.model import UNKNOWN
from tractatus_core.effects.patches import apply_patch, patch
from tractatus_core.effects.process import Process
from tractatus_core.effects.streams import Stream
from tractatus_core.effects.tasks import TASK_RUNNERS

BEHAVIOURS: dict[str, Callable[[Process], Stream]] = {
    **printers.PRINTERS,
    **text_programs.FILTERS,
    **file_programs.FILE_WORK,
    **git_programs.GIT_WORK,
    **network.TRANSFERS,
    **TASK_RUNNERS,
    "find": find,
    "fd": fd,
    "xargs": wrappers.xargs,
    "each": wrappers.each,
    "patch": patch,
    "apply_patch": apply_patch,
}


def carry_out(process: Process) -> Stream:
    """Record the program's work, and return its output as far as it is known."""
    run, command = process.run, process.invocation.command
    if run.has(*command.inert_with):
        return Stream(UNKNOWN)
    for file in run.values(*command.input_options):
        process.read(file, with_text=False)
    if files := run.values(*command.stdin_options):
        process.setting = process.setting._replace(stdin=process.read_all(files))
    if command.contacts:
        network.note_hosts(process)

    if command.does:
        output = BEHAVIOURS[command.does](process)
    elif process.invocation.wrapped or run.has(command.script_option) or command.remote:
        output = wrappers.unwrap(process)
    elif command.language:
        output = interpret(process)
    elif "/" in run.path or (process.setting.wrappers and run.path.endswith(".py")):
        output = run_executable(process)
    else:
        output = Stream(UNKNOWN, process.taken)

    if targets := process.paths(set(run.values(*command.output_options)) - {"/dev/stdout"}):
        for target in targets:
            edits = target in output.origin
            (process.workspace.write if edits else process.workspace.overwrite)(target, output)
        return Stream()
    return Stream(UNKNOWN) if run.has(*command.quiet_with) else output
