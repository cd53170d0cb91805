"""A project's named tasks: package.json scripts, and the targets of make, just, mise, Task and Composer."""

import json
import os
import re
import shlex
import tomllib
from collections.abc import Callable, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Any

from tractatus_core.effects.interpreters import run_file
from tractatus_core.effects.model import UNKNOWN, is_known
from tractatus_core.effects.process import Process
from tractatus_core.effects.programs import knowledge
from tractatus_core.effects.recipes import Recipe, Recipes, expand_just, expand_make, read_justfile, read_makefile
from tractatus_core.effects.streams import OPAQUE, Stream, joined

_MOST_PACKAGES = 100


def _nearest(process: Process, names: Sequence[str]) -> tuple[str, str]:
    """The path and text of the first of these files, here or above."""
    folder = process.cwd
    while is_known(folder) and not process.workspace.remote:
        for name in names:
            if text := process.source_of(os.path.join(folder, name)):
                return os.path.join(folder, name), text
        if folder == (folder := os.path.dirname(folder)):
            break
    return os.path.join(process.cwd, names[0]), ""


@lru_cache(maxsize=128)
def _parsed(path: str, text: str) -> Any:
    """A file that its own tool could not read starts nothing."""
    if not path.endswith((".yml", ".yaml")):
        try:
            return tomllib.loads(text) if path.endswith(".toml") else json.loads(text)
        except (ValueError, RecursionError):
            return None
    import yaml

    try:
        return yaml.safe_load(text)
    except (yaml.YAMLError, ValueError, RecursionError):
        return None


def _at(data: Any, *keys: str) -> Any:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def _texts(value: Any, key: str = "") -> list[str]:
    """One string, or a list of strings and of tables that hold one under `key`."""
    items = [_at(item, key) or item for item in (value if isinstance(value, list) else [value])]
    return [item for item in items if isinstance(item, str)]


def _run(process: Process, task: str, folder: str, scripts: Iterable[str]) -> Stream:
    """Each script has a shell of its own, and needs those before it to succeed."""
    label = f"{process.invocation.name} {task}"
    setting, outputs = process.within(""), []
    if setting.scripts.count(label) > 1:
        return OPAQUE
    for script in scripts:
        inside = setting._replace(scripts=(*setting.scripts, label), requires=setting.requires | process.proves)
        outputs.append(process.shell(script, process.child_scope(folder), inside))
    return joined([OPAQUE, *outputs])


def _packages(process: Process, selectors: list[str]) -> Iterator[tuple[str, Any]]:
    path, text = _nearest(process, ["package.json"])
    root, package = os.path.dirname(path), _parsed(path, text)
    if not selectors:
        yield root, package
        return
    listed = _at(package, "workspaces", "packages") or _at(package, "workspaces")
    listed = listed or _at(_parsed(*_nearest(process, ["pnpm-workspace.yaml"])), "packages")
    patterns = [os.path.join(pattern, "package.json") for pattern in _texts(listed)]
    for name in [name for pattern in patterns for name in process.workspace.glob(pattern, root)][:_MOST_PACKAGES]:
        member = _parsed(name, process.source_of(os.path.join(root, name)) or "")
        names = [str(_at(member, "name")), str(_at(member, "name")).rpartition("/")[2], os.path.dirname(name)]
        if any(fnmatchcase(known, selector.strip("./")) for known in names for selector in selectors):
            yield os.path.join(root, os.path.dirname(name)), member


def _package_script(process: Process) -> Stream:
    run, invocation = process.run, process.invocation
    selectors = run.values("--filter", "--workspace") or (["*"] if run.has("--recursive", "--workspaces") else [])
    if invocation.name == "yarn workspace" and len(invocation.tail) > 1:
        folder = next((folder for folder, _ in _packages(process, [invocation.tail[0]])), process.cwd)
        return process.spawn(process.arguments(["yarn", *invocation.tail[1:]]), process.child_scope(folder))
    if not invocation.operands:
        return OPAQUE
    task, extra = invocation.operands[0], [word for word in invocation.tail[1:] if word != "--"]
    if run.program == "npm":  # which keeps the options before `--` for itself
        extra = list(run.args[run.args.index("--") + 1 :] if "--" in run.args else invocation.operands[1:])
    outputs = []
    for folder, package in _packages(process, selectors):
        if main := _texts(_at(package, "scripts", task)):
            before, after = (_texts(_at(package, "scripts", hook + task)) for hook in ("pre", "post"))
            outputs.append(_run(process, task, folder, [*before, f"{main[0]} {shlex.join(extra)}", *after]))
    if outputs or run.program in ("npm", "turbo"):
        return joined([OPAQUE, *outputs])
    if os.path.splitext(task)[1] in knowledge("languages"):
        return run_file(process, knowledge("languages")[os.path.splitext(task)[1]], invocation.tail)
    return process.spawn(process.arguments([task, *extra])) if task not in knowledge("task_names") else OPAQUE


def _package_scripts(process: Process) -> Stream:
    """npm-run-all and its kin."""
    path, text = _nearest(process, ["package.json"])
    scripts = _at(_parsed(path, text), "scripts")
    known = list(scripts) if isinstance(scripts, dict) else []
    names = [name for wanted in process.operands for name in known if fnmatchcase(name, wanted)]
    return joined(_run(process, name, os.path.dirname(path), _texts(_at(scripts, name))) for name in names)


def _make(process: Process) -> Stream:
    names = process.run.values("-f") or ["GNUmakefile", "makefile", "Makefile"]
    text = next(filter(None, map(process.source_of, names)), "")
    for included in re.findall(r"(?m)^-?include +(\S+)", text)[:10]:
        text += f"\n{process.source_of(included) or ''}"
    recipes = read_makefile(text)
    given = dict(operand.split("=", 1) for operand in process.operands if "=" in operand)
    goals = [operand for operand in process.operands if "=" not in operand]
    goals = goals or recipes.variables.get(".DEFAULT_GOAL", "").split() or list(recipes.targets)[:1]
    outputs = [OPAQUE]
    for name, recipe in recipes.in_order(goals, set()):
        variables = recipes.variables | given | {"@": name}
        lines = (expand_make(line, variables).lstrip("@-+ ") for line in recipe.lines)
        outputs.append(_run(process, name, process.cwd, lines))
    return joined(outputs)


def _just(process: Process) -> Stream:
    path, text = _nearest(process, process.run.values("--justfile") or ["justfile", "Justfile", ".justfile"])
    recipes = read_justfile(text)
    goal, *arguments = process.operands or list(recipes.targets)[:1] or [""]
    takes_arguments = recipes.targets.get(goal, Recipe()).parameters
    outputs = [OPAQUE]
    for name, recipe in recipes.in_order([goal] if takes_arguments else [goal, *arguments], set()):
        variables = dict(recipes.variables)
        for position, parameter in enumerate(recipe.parameters):
            variable, _, default = parameter.partition("=")
            values = arguments[position : None if variable[:1] in "*+" else position + 1] if name == goal else [UNKNOWN]
            variables[variable.lstrip("*+$")] = " ".join(values) or default.strip("\"'")
        lines = [expand_just(line, variables).lstrip("@-") for line in recipe.lines]
        is_one_script = lines and lines[0].startswith("#!")
        outputs.append(_run(process, name, os.path.dirname(path), ["\n".join(lines)] if is_one_script else lines))
    return joined(outputs)


def _listed_task(process: Process) -> Stream:
    """Tools that keep their tasks in a table. resources/programs says where."""
    layout = knowledge("task_files")[process.run.program]
    path, text = _nearest(process, layout["files"])
    table, recipes = _at(_parsed(path, text), *layout["table"]), Recipes()
    for name, task in table.items() if isinstance(table, dict) else ():
        steps = next(filter(None, (_at(task, key) for key in layout["commands"])), task)
        needs = _texts(_at(task, layout.get("needs", "")), "task")
        recipes.targets[name] = Recipe(needs, [expand_just(step, {}) for step in _texts(steps, "cmd")])
    ordered = recipes.in_order(process.operands[:1] or ["default"], set())
    return joined([OPAQUE, *(_run(process, name, os.path.dirname(path), recipe.lines) for name, recipe in ordered)])


TASK_RUNNERS: dict[str, Callable[[Process], Stream]] = {
    "package_script": _package_script,
    "package_scripts": _package_scripts,
    "make": _make,
    "just": _just,
    "listed_task": _listed_task,
}
