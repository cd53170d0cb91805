"""Command patterns: a command line as a rule writes it, or an activity such as `@tests`.

A run matches if it has the pattern's program, leading words, options and variables, whatever else it has.
"""

import itertools
import os
import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Annotated, Any

import re2
from pydantic import AfterValidator

from tractatus_core.effects.model import Run
from tractatus_core.effects.programs import read_invocation
from tractatus_resources import load

ANY_PROGRAM = "*"
ACTIVITIES: dict[str, dict[str, Any]] = load("vocabulary/activities")

_TOOLS = load("vocabulary/tools")
_SCRIPT_RUNNERS = frozenset(_TOOLS["script_runners"])
_TARGET_RUNNERS = frozenset(_TOOLS["target_runners"])
_JOB_RUNNERS = _TARGET_RUNNERS | {"tox", "nox"}
_TASK_RUNNERS = _TARGET_RUNNERS | frozenset(_TOOLS["task_runners"])
_INTERPRETERS = frozenset(_TOOLS["interpreters"])
_PLACEHOLDER = re.compile(r"<[^<>]*>|\{\w[^{}]*\}|\$\{?\w+\}?")
_SAMPLE_WORD = re.compile(_TOOLS["sample_words"])
_OPTIONAL = re.compile(r"\s\[[^\[\]]*\]|\s(?:\.\.\.|…)(?=\s|$)|\s#.*")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")


def _readable(text: str) -> str:
    if not text.strip():
        raise ValueError("a command cannot be empty")
    if re.fullmatch(r"@\w+", text) and text[1:] not in ACTIVITIES:
        raise ValueError(f"{text} is no activity; there are @{', @'.join(ACTIVITIES)}")
    return text


CommandText = Annotated[str, AfterValidator(_readable)]


@dataclass(frozen=True)
class Pattern:
    program: str
    leading: tuple[str, ...]  # the words before any option
    later: tuple[str, ...]  # other words, which may be the values of options
    options: Mapping[str, tuple[str, ...]]
    env: Mapping[str, str]
    wrappers: tuple[str, ...] = ()
    lacking: tuple[str, ...] = ()  # options with which the command does something else

    def matches(self, run: Run) -> bool:
        words = self._words_after_program(run)
        return (
            words is not None
            and self._has_words(run, words)
            and all(_has_option(run, option, values) for option, values in self.options.items())
            and all(name in run.env and _is_set(run.env[name], value) for name, value in self.env.items())
            and all(wrapper in run.wrappers for wrapper in self.wrappers)
            and not run.has(*self.lacking)
        )

    def is_whole(self, run: Run) -> bool:
        """The run is not narrowed to some files, packages or tests."""
        extra = (self._words_after_program(run) or ())[len(self.leading) + len(self.later) :]
        narrowing = [option for option in _TOOLS["narrowing_options"] if option not in self.options]
        is_narrowed = any(argument.partition("=")[0] in narrowing for argument in run.args)
        values = [after for before, after in itertools.pairwise(run.args) if before in _TOOLS["valued_options"]]
        operands = [word for word in extra if word not in values and not word.isdigit() and not word.startswith("-")]
        is_of_one_module = any(word.startswith(":") for word in run.words)  # Gradle's `:core:test`
        is_narrowed = is_narrowed or (is_of_one_module and ":" not in "".join(self.leading))
        is_narrowed = is_narrowed or bool(read_invocation([run.program, *run.args]).wrapped)  # `env A=1 make`
        return not is_narrowed and all(word in _TOOLS["everything"] for word in operands)

    def loosened(self) -> "Pattern":
        """Any way of running the same job, whatever its options, paths and wrappers."""
        leading = tuple(word for word in self.leading if not _looks_like_path(word) and word != "*")
        jobs = tuple(word for word in self.later if word[0].isalpha() and self.program in _JOB_RUNNERS)
        options = {option: () for option in self.options if option in _TOOLS["telling_options"]}
        return replace(self, leading=leading, later=jobs, options=options, env={}, wrappers=())

    def is_elsewhere(self, run: Run) -> bool:
        """Both name paths, and those do not overlap."""
        wanted, given = (_folders(words) for words in (self.leading, self._words_after_program(run) or ()))
        return bool(wanted and given) and not any(a.startswith(b) or b.startswith(a) for a in wanted for b in given)

    def _words_after_program(self, run: Run) -> Sequence[str] | None:
        if run.program == "test":  # the shell's own; a rule means the script of that name
            return None
        if fnmatchcase(run.program, self.program) or run.program == self.program.replace("-", "_"):  # `python -m`
            return None if self.program == ANY_PROGRAM and run.program in _TOOLS["plain_programs"] else run.words
        if run.program in _SCRIPT_RUNNERS and run.words[:2] == ("run", self.program):
            return run.words[2:]
        if run.program in _TASK_RUNNERS and ":" in self.program and self.program in run.words[:2]:
            return run.words[run.words.index(self.program) + 1 :]
        if run.program in _TOOLS["test_runners"] and "." in self.program:
            return () if any(_is_script_named(word.partition("::")[0], self.program) for word in run.words) else None
        if run.program in _INTERPRETERS and run.words and _is_script_named(run.words[0], self.program):
            return run.words[1:]
        return None

    def _has_words(self, run: Run, words: Sequence[str]) -> bool:
        anywhere = [*words, *(value for values in run.options.values() for value in values)]
        anywhere += [part for word in words if "," in word for part in word.split(",")]
        is_ordered = self.program not in _TARGET_RUNNERS and self.program != ANY_PROGRAM
        if self.leading and is_ordered:
            is_script = self.program in _SCRIPT_RUNNERS and self.leading[0] == "run" and len(self.leading) == 2
            rest = iter(words[1:2] if is_script else words[1:])
            if not (words and _fits(words[0], self.leading[0])) and not _looks_like_path(self.leading[0]):
                return False
            if not all(any(_fits(word, wanted) for word in rest) for wanted in self.leading[1:] if wanted != "*"):
                return False
        return all(any(_fits(word, wanted) for word in anywhere) for wanted in (*self.leading, *self.later))


@lru_cache(maxsize=8192)
def patterns_of(text: str) -> tuple[Pattern, ...]:
    activity, options = _activity_in(text)
    if activity:
        return tuple(
            replace(pattern, lacking=(*pattern.lacking, *activity.get("not_with", {}).get(member, ())))
            for member in activity["commands"]
            for pattern in patterns_of(member + options)
        )
    return tuple(map(pattern_of, spellings(text)))


def _activity_in(text: str) -> tuple[dict[str, Any], str]:
    """The activity that it opens with, if any, and the options after that: `@tests -v`."""
    name = text.partition(" ")[0]
    return ACTIVITIES.get(name[1:], {}) if name.startswith("@") else {}, text.removeprefix(name)


def spellings(text: str) -> list[str]:
    """It, and the commands that do just the same. A program on its own stands only for itself."""
    program, _, rest = text.partition(" ")
    plain = f"{os.path.basename(program)} {rest} "
    others = [
        f"{other} {plain.removeprefix(f'{form} ')}".strip()
        for forms in _TOOLS["same_commands"]
        for form in forms
        if rest and plain.startswith(f"{form} ")
        for other in forms
        if other != form
    ]
    return [text, *others]


@lru_cache(maxsize=8192)
def pattern_of(text: str) -> Pattern:
    argv, env = split(text), {}
    while argv and _ASSIGNMENT.match(argv[0]):
        name, _, env[name] = argv.pop(0).partition("=")
    if not argv or argv[0].startswith("-"):
        argv.insert(0, ANY_PROGRAM)
    wrappers: list[str] = []
    while (invocation := read_invocation(argv)).wrapped and invocation.wrapped[0] != "*":
        wrappers.append(invocation.name)
        argv = list(invocation.wrapped)
    if invocation.run.program in _INTERPRETERS and re.fullmatch(r"[\w./-]+\.[a-z]+", "".join(argv[1:2])):
        argv = argv[1:]  # a script is the same script, whatever starts it
    run = read_invocation(argv).run
    late = {after for before, after in itertools.pairwise(argv) if before.startswith("-")}
    leading = tuple(word for word in run.words if word not in late)
    later = tuple(word for word in run.words if word in late)
    while leading[-1:] == ("*",):
        leading = leading[:-1]
    is_one_word = re.fullmatch(r"-\w+" if argv[0] == ANY_PROGRAM else r"-[A-Za-z][\w.]{4,}", argv[-1])  # -DskipTests
    options = {argv[-1]: ()} if is_one_word and argv[-1] not in run.options else run.options
    options = {**options, "--": ()} if argv[-1] == "--" else options
    return Pattern(run.program, leading, later, options, env, tuple(wrappers))


def runs_of(text: str) -> list[Run]:
    """What a command that a rule recommends would start: its wrappers and the program inside them."""
    argv, runs = [word for word in split(sample(text)) if not _ASSIGNMENT.match(word)], list[Run]()
    while argv:
        invocation = read_invocation(argv)
        runs.append(invocation.run)
        argv = list(invocation.wrapped)
    return runs


def split(text: str) -> list[str]:
    text = _PLACEHOLDER.sub("*", _OPTIONAL.sub("", text.removeprefix("$ ")))
    try:
        words = shlex.split(text)
    except ValueError:
        words = text.split()
    return [*words[:1], *("*" if _SAMPLE_WORD.fullmatch(word) else word for word in words[1:])]


def is_placeholder(word: str) -> bool:
    """It stands for whatever file or name the case calls for."""
    return bool(_PLACEHOLDER.search(word) or _SAMPLE_WORD.fullmatch(word.rpartition("=")[2]))


def matching(text: str, run: Run) -> Pattern | None:
    if not is_real(run):
        return None
    forms = [run]
    if run.program in _SCRIPT_RUNNERS and "--" in run.args:  # what follows is for the script
        forms.append(
            replace(run, options=read_invocation([run.program, *(a for a in run.args if a != "--")]).run.options)
        )
    return next((pattern for pattern in patterns_of(text) for form in forms if pattern.matches(form)), None)


def is_real(run: Run) -> bool:
    """It does its work, rather than explain or rehearse it."""
    only_asks = run.args in (("--version",), ("-V",), ("-h",), ("version",)) or run.args[:1] == ("help",)
    only_asks = only_asks or (
        run.program == "git"
        and (
            run.has("--list", "--abort", "--get", "--get-all", "--get-regexp")
            or (run.words[:1] == ("config",) and run.words[1:2] in (("get",), ("list",)))
            or run.words[:2] in (("stash", "list"), ("stash", "show"))
            or (run.words[:1] == ("tag",) and run.has("-l", "--contains", "--points-at"))
        )
    )
    is_rehearsal = run.has("--dry-run", "--dryrun") and run.values("--dry-run") != ["none"]
    return not (only_asks or is_rehearsal or run.has("--help"))


def cues_of(texts: Iterable[str]) -> list[str]:
    def cue(pattern: Pattern) -> str:
        names = [*reversed(pattern.leading), pattern.program, *pattern.options, *pattern.env, *pattern.later]
        stretches = (max(re.split(r"[*?/]|\[.*\]", name), key=len) for name in names)
        found = next((stretch for stretch in stretches if stretch.strip(".")), "")
        return "[-_]".join(re2.escape(part) for part in found.split("-"))

    return [cue(pattern) for text in texts for pattern in patterns_of(text)]


def in_words(text: str) -> str:
    if text == ANY_PROGRAM:
        return "any command"
    activity, options = _activity_in(text)
    return activity["name"] + f" with `{options.strip()}`" * bool(options) if activity else f"`{text}`"


def sample(text: str) -> str:
    """A command line that matches."""
    activity, options = _activity_in(text)
    if activity:
        return sample(activity["commands"][0] + options)
    argv = [word.replace("*", "example") for word in split(text)]
    if all(_ASSIGNMENT.match(word) for word in argv):
        argv.append("example")
    return shlex.join(["example", *argv] if argv[0].startswith("-") else argv)


def _has_option(run: Run, option: str, values: Sequence[str]) -> bool:
    spelled = [argument.partition("=")[2] for argument in run.args if argument.partition("=")[0] == option]
    if (option not in run.options and not spelled) or (not values and spelled == ["false"]):
        return False
    given = [
        part for value in (*run.values(option), *spelled, *run.words) for part in (value, *re.split("[, ]", value))
    ]
    return all(any(_fits(part, wanted) for part in given) for value in values for wanted in value.split(","))


def _is_set(value: str, wanted: str) -> bool:
    return _fits(value, wanted or "*") or {value, wanted} == {"1", "true"}


def _folders(words: Sequence[str]) -> list[str]:
    paths = (os.path.normpath(word.partition("::")[0].removesuffix("...")) for word in words if _looks_like_path(word))
    return ["" if path == "." or "*" in path or os.path.isabs(path) else f"{path}/" for path in paths]


def _is_script_named(word: str, name: str) -> bool:
    return name != ANY_PROGRAM and fnmatchcase(os.path.basename(word), name)


def _fits(word: str, wanted: str) -> bool:
    if _looks_like_path(wanted) or word.endswith("/"):
        word, wanted = (os.path.normpath(path) for path in (word, wanted))
    return word == wanted or fnmatchcase(word, wanted) or (word.endswith(f":{wanted}") and word.startswith(":"))


def _looks_like_path(word: str) -> bool:
    return "/" in word or word == "."
