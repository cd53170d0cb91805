"""Makefiles and justfiles: from a target to the shell commands that it would run."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from tractatus_core.effects.model import UNKNOWN

_MAKE_VARIABLE = re.compile(r"(?:export\s+|override\s+)?([\w.-]+)\s*(::?|[?+!])?=\s*(.*)")
_MAKE_RULE = re.compile(r"([^\s:=#][^:=#]*)::?(?!=)([^;#]*)(?:;(.*))?")
_MAKE_REFERENCE = re.compile(r"\$(?:\(((?:[^()]|\([^()]*\))*+)\)|\{([^{}]*)\}|(.))")
_JUST_VARIABLE = re.compile(r"(?:export\s+)?([\w-]+)\s*:=\s*(.*)")
_JUST_RULE = re.compile(r"@?([\w-]+)((?:\s[^:]*+)?):(?!=)([^#]*)")
_MOST_EXPANSIONS = 500


@dataclass
class Recipe:
    needs: list[str] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    parameters: list[str] = field(default_factory=list)


@dataclass
class Recipes:
    targets: dict[str, Recipe] = field(default_factory=dict)
    variables: dict[str, str] = field(default_factory=dict)

    def in_order(self, goals: Sequence[str], done: set[str]) -> Iterator[tuple[str, Recipe]]:
        for goal in goals:
            if goal in self.targets and goal not in done:
                done.add(goal)
                yield from self.in_order(self.targets[goal].needs, done)
                yield goal, self.targets[goal]


@lru_cache(maxsize=16)
def read_makefile(text: str) -> Recipes:
    recipes = Recipes()
    current: list[Recipe] = []
    for line in text.replace("\\\n", " ").split("\n"):
        if line.startswith("\t"):
            for recipe in current:
                recipe.lines.append(line.strip())
        elif variable := _MAKE_VARIABLE.fullmatch(line.partition("#")[0].strip()):
            name, kind, value = variable.groups()
            if kind != "?" or name not in recipes.variables:
                earlier = recipes.variables.get(name, "") + " " if kind == "+" else ""
                recipes.variables[name] = UNKNOWN if kind == "!" else (earlier + value).strip()
        elif rule := _MAKE_RULE.match(line):
            names, needs = (expand_make(part, recipes.variables).split() for part in rule.group(1, 2))
            current = [recipes.targets.setdefault(name, Recipe()) for name in names if not re.match(r"\.[A-Z]", name)]
            for recipe in current:
                recipe.needs += needs
                recipe.lines += [rule[3].strip()] if rule[3] else []
    return recipes


def expand_make(text: str, variables: Mapping[str, str]) -> str:
    left = _MOST_EXPANSIONS

    def fill(reference: re.Match[str]) -> str:
        nonlocal left
        left -= 1
        name = reference[1] or reference[2] or reference[3] or ""
        if name == "$" or left < 0:
            return "$" if name == "$" else UNKNOWN
        if name.startswith("shell "):
            return f"$({_MAKE_REFERENCE.sub(fill, name.removeprefix('shell '))})"
        if name in variables:
            return _MAKE_REFERENCE.sub(fill, variables[name]) if f"({name})" not in variables[name] else UNKNOWN
        return {"MAKE": "make", "RM": "rm -f", "CURDIR": "$PWD"}.get(
            name, f"${{{name}}}" if name.isidentifier() else UNKNOWN
        )

    return _MAKE_REFERENCE.sub(fill, text)


@lru_cache(maxsize=16)
def read_justfile(text: str) -> Recipes:
    recipes, current = Recipes(), Recipe()
    for line in text.replace("\\\n", " ").split("\n"):
        if line[:1] in (" ", "\t"):
            current.lines.append(line.strip())
        elif variable := _JUST_VARIABLE.match(line):
            plain = re.fullmatch(r"""(["'])([^"']*)\1\s*""", variable[2])
            recipes.variables[variable[1]] = plain[2] if plain else UNKNOWN
        elif rule := _JUST_RULE.match(line):
            current = recipes.targets[rule[1]] = Recipe(re.findall(r"[\w-]+", rule[3]), [], rule[2].split())
    return recipes


def expand_just(text: str, variables: Mapping[str, str]) -> str:
    return re.sub(r"\{\{([^{}]*)\}\}", lambda match: variables.get(match[1].strip(), UNKNOWN), text)
