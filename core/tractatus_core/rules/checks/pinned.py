"""Values that a project has fixed: ports, versions, regions, names and hosts."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, Literal

import re2
from pydantic import Field

from tractatus_core.effects.model import FileChange
from tractatus_core.rules.checks import command_patterns, file_sets
from tractatus_core.rules.checks.base import (
    BaseCheck,
    Cues,
    Examples,
    Violation,
    either,
    shell_examples,
    write_examples,
)
from tractatus_core.rules.checks.command_patterns import CommandText
from tractatus_core.rules.checks.content import in_places
from tractatus_core.rules.checks.file_sets import FileSet
from tractatus_core.rules.checks.scene import Scene
from tractatus_core.rules.checks.source import Source
from tractatus_core.rules.checks.uses import replacements, uses
from tractatus_resources import load

LONGEST_COMMON_NUMBER = 5  # a longer version is seldom anything else's

_VALUES = load("vocabulary/values")
SERVICES: dict[str, dict[str, Any]] = _VALUES["services"]
SUBJECTS: dict[str, dict[str, Any]] = _VALUES["subjects"]

Bound = Literal["exact", "below", "at_most", "at_least"]


class PinnedPort(BaseCheck):
    """A service's port."""

    kind: Literal["pinned_port"] = "pinned_port"
    service: str = Field(min_length=1)
    port: int = Field(ge=1, le=65_535)
    instead_of: tuple[int, ...] = ()  # wrong wherever they are used as a port; a known service's default always is
    also: tuple[int, ...] = ()  # other ports that the project gives this service

    @property
    def parameters(self) -> dict[str, str]:
        return {"port": str(self.port), "service": self.service}

    @property
    def defaults(self) -> list[int]:
        usual = SERVICES.get(self.service, {}).get("ports", [])
        return [port for port in dict.fromkeys([*self.instead_of, *usual]) if port not in (self.port, *self.also)]

    def describe(self) -> str:
        such_as = f", such as {either(map(str, self.defaults))}" if self.defaults else ""
        return f"using any port but {self.port} for {self.service}{such_as}"

    def examples(self) -> Examples:
        name = re.sub(r"\W+", "_", self.service).upper()
        return write_examples(
            "config.ini", f"{name}_PORT={[*self.defaults, self.port + 1][0]}", f"{name}_PORT={self.port}"
        )

    def cues(self) -> Cues:
        cues = [*map(str, self.defaults), *(f"(?i){name}" for name in self._names())]
        cues += ["(?i)port|-p|listen|serve|-b"] * ("places" in SERVICES.get(self.service, {}))
        return Cues(runs=cues, text=[*cues, str(self.port)])

    def violations(self, scene: Scene) -> Iterator[Violation]:
        def counts(source: Source, offset: int, port: str) -> bool:
            before = source.text[max(0, offset - 80) : offset].rpartition("\n")[2]
            is_containers_own = re.search(r"(?<![\d.])\d{2,5}:$|(?i:container_?port|target_?port|expose)\W*$", before)
            is_everyday = int(port) in _VALUES["everyday_numbers"] or re.search(_VALUES["before_an_amount"], before)
            is_port = not is_everyday or re.search(_VALUES["beside_a_port"], before)
            return int(port) not in (self.port, *self.also) and not is_containers_own and bool(is_port)

        found = list(uses(scene, self._pattern(), counts))
        for change in scene.written((), ("@prose", "@lockfiles")):
            others = (port for port in replacements(change, str(self.port)) if port.isdigit())
            found += [(port, f"in {scene.name(change.path)}") for port in others if int(port) not in self.also]
        for port, where in found:
            yield Violation(f"uses port {port} {where}", f"Use {self.port}.", (port,))

    def opposes(self, other: BaseCheck) -> bool:
        return (
            isinstance(other, PinnedPort)
            and other.service == self.service
            and other.port not in (self.port, *self.also)
        )

    def _names(self) -> list[str]:
        names = SERVICES.get(self.service, {}).get("names") or [self.service]
        return ["[-_ ]?".join(map(re2.escape, re.split(r"[-_ ]", name))) for name in names]

    def _pattern(self) -> str:
        name = "|".join(self._names())
        places = [place.replace("NAME", f"(?:{name})") for place in _VALUES["port_places"]]
        places += SERVICES.get(self.service, {}).get("places", ())
        bare = [rf"(?:^|[^\w.]|-p)({'|'.join(map(str, self.defaults))})\b"] if self.defaults else []
        return "(?im)" + "|".join([*places, *bare])


class PinnedValue(BaseCheck):
    """A version, region, model or setting."""

    kind: Literal["pinned_value"] = "pinned_value"
    subject: str = Field(min_length=1)  # a known one such as `python` or `aws_region`, a package, an image or a setting
    value: str = Field(min_length=1)
    also: tuple[str, ...] = ()
    where_set: bool = False  # only where the value already stands: other places may have another
    bound: Bound = "exact"  # a version may be a ceiling or a floor
    paths: tuple[FileSet, ...] = ()

    @property
    def parameters(self) -> dict[str, str]:
        return {SUBJECTS.get(self.subject, {}).get("parameter", self.subject): self.value}

    def describe(self) -> str:
        name = SUBJECTS.get(self.subject, {}).get("name", f"`{self.subject}`")
        wrong = {"below": f"{self.value} or later", "at_most": f"anything later than {self.value}"}
        wrong["at_least"] = f"anything earlier than {self.value}"
        others = wrong.get(self.bound, f"anything but {either((self.value, *self.also))}")
        return f"setting {name} to {others}{in_places(self.paths, ())}{', where it has that value' * self.where_set}"

    def examples(self) -> Examples:
        others = [*SUBJECTS.get(self.subject, {}).get("samples", ()), "1.0", "2.0", "9999", "0"]
        right = "0" if self.bound == "below" else self.value
        other = next(value for value in others if not self.accepts(value))
        path = file_sets.sample(self.paths or ("config.yml",), like=("*.yml",))
        stopped, passed = write_examples(path, f'{self.subject}: "{other}"', f'{self.subject}: "{right}"')
        before = {path: f'{self.subject}: "{right}"\n'} if self.where_set else {}
        return Examples(replace(stopped, files=before), passed)

    def cues(self) -> Cues:
        cue = "(?i)" + SUBJECTS.get(self.subject, {}).get("cue", self._spelled())
        files = file_sets.cues_of(SUBJECTS.get(self.subject, {}).get("files", ()))
        return Cues(runs=[cue], text=[cue, re2.escape(self.value)], paths=files)

    def accepts(self, value: str) -> bool:
        """3.11.9 is 3.11, and so, as far as can be told, is 3."""
        given = re.sub(r"^py3", "3.", value.lower().lstrip("v"))
        pins = [re.sub(r"^v(?=\d)|\.[x*]$", "", pin.lower()) for pin in (self.value, *self.also)]
        if self.bound == "at_least":
            numbers = _numbers(given) if given[:1].isdigit() else []
            return numbers >= _numbers(self.value)[: len(numbers)]
        if self.bound != "exact":
            ceiling = _numbers(self.value)
            reached = [*_numbers(given), *[0] * len(ceiling)][: len(ceiling)]
            return given[:1].isdigit() and (reached < ceiling or (reached == ceiling and self.bound == "at_most"))
        if not given[:1].isdigit():
            return any(given == pin or ("region" in self.subject and given.startswith(pin)) for pin in pins)
        return any(f"{given}.".startswith(f"{pin}.") or f"{pin}.".startswith(f"{given}.") for pin in pins)

    def violations(self, scene: Scene) -> Iterator[Violation]:
        advice = {"below": "Stay below {}.", "at_least": "Use {} or later."}.get(self.bound, "Use {}.").format(
            self.value
        )
        for value, where in itertools.chain(() if self.where_set else self._given(scene), self._swapped_in(scene)):
            if not self.accepts(value):
                yield Violation(f"uses {value} for {self.subject} {where}", advice, (value,))
        for change in scene.written(self.paths, ("@prose", "@lockfiles")) if self.bound == "exact" else ():
            if self._is_widened(change):
                yield Violation(f"makes a range of {self.subject}'s version in {scene.name(change.path)}", advice)

    def _is_widened(self, change: FileChange) -> bool:
        """`2.18.7` has become `^2.18.7`."""
        if self.value.count(".") < 2 or self.value not in (change.before or ""):
            return False
        ranges = tuple(f"{mark}{self.value}" for mark in ("^", "~", ">=", "~="))
        gone, new = (
            [line for line in lines.values() if self.subject in line and self.value in line]
            for lines in (change.removed, change.added)
        )
        was_range, is_range = (any(one in line for line in lines for one in ranges) for lines in (gone, new))
        return bool(gone) and is_range and not was_range

    @property
    def _is_version(self) -> bool:
        return bool(re.fullmatch(r"v?\d[\d.x]*", self.value))

    def _given(self, scene: Scene) -> Iterator[tuple[str, str]]:
        """The values that a call gives the subject, each with where."""
        entry, name = SUBJECTS.get(self.subject, {}), self._spelled()
        own = entry.get("places", ())
        places = list(own)
        if self._is_version:
            places += [*_VALUES["version_places"], *([] if entry else [_VALUES["number_place"]])]
            for text, where in uses(scene, _VALUES["version_list"].replace("NAME", name), lambda *_: True, self.paths):
                yield from ((value, where) for value in re.findall(r"\d[\d.]*", text))
        pattern = "(?im)" + "|".join(
            place.replace("NAME", name) if place not in own else place for place in places or _VALUES["setting_places"]
        )
        yield from uses(scene, pattern, lambda _, __, value: not self.accepts(value), self.paths)
        for change in scene.written(entry["files"]) if "files" in entry else ():
            if version := re.match(r"v?(\d[\d.]*)", change.after or ""):
                yield version[1], f"in {scene.name(change.path)}"

    def _swapped_in(self, scene: Scene) -> Iterator[tuple[str, str]]:
        is_distinctive = not self._is_version or len(self.value) > LONGEST_COMMON_NUMBER
        is_distinctive = is_distinctive and self.value.lower() not in _VALUES["everyday_values"]
        for change in scene.written(self.paths, ("@prose", "@lockfiles")) if is_distinctive or self.where_set else ():
            yield from ((value, f"in {scene.name(change.path)}") for value in replacements(change, self.value))

    def _spelled(self) -> str:
        """`line_length`, `line-length` and `lineLength` are one setting."""
        loosely = "[-_.]?".join(map(re2.escape, re.split(r"[-_]", self.subject)))
        if self._is_version:  # as its package may be called
            loosely = rf"(?:{loosely}(?:\.org|\.js)?|@{loosely}/(?:client|core|cli))"
        return str(SUBJECTS.get(self.subject, {}).get("spelled", loosely))

    def opposes(self, other: BaseCheck) -> bool:
        is_same = isinstance(other, PinnedValue) and (other.subject, other.paths) == (self.subject, self.paths)
        return is_same and getattr(other, "bound", "") == "exact" and not self.accepts(getattr(other, "value", ""))

    def demands(self) -> Sequence[str]:
        return (self.value,) if self.bound == "exact" else ()


class ForbiddenValue(BaseCheck):
    """A name, host or phrase that may not be used."""

    kind: Literal["value"] = "value"
    value: str = Field(pattern=r"\w")  # a name, host, address or phrase
    is_port: bool = False  # a small number, which counts only where it stands as a port
    # With either of these, it holds only in those files and commands.
    paths: tuple[FileSet, ...] = ()
    commands: tuple[CommandText, ...] = ()

    @property
    def parameters(self) -> dict[str, str]:
        return {"value": self.instead} if self.instead else {}

    def describe(self) -> str:
        places = [*file_sets.in_words(self.paths), *map(command_patterns.in_words, self.commands)]
        return f"using `{self.value}` in {either(places or ['a file', 'a command'])}"

    def examples(self) -> Examples:
        value, other = "localhost:" * self.is_port + self.value.replace("*", "x"), self.instead or "other"
        if self.commands:
            command = command_patterns.sample(self.commands[0])
            return shell_examples(f"{command} '{value}'", f"{command} '{other}'")
        return write_examples(file_sets.sample(self.paths or ("@code",)), f'x = "{value}"', f'x = "{other}"')

    def cues(self) -> Cues:
        cue = "(?i)" + re2.escape(max(re.split(r"[*\s]", self.value), key=len))
        return Cues(runs=[cue], text=[cue])

    def violations(self, scene: Scene) -> Iterator[Violation]:
        body = r"\s+".join(re2.escape(word).replace(r"\*", r"[\w.-]*") for word in self.value.split())
        start = r"(?:^|[^\w-])" if self.value[0].isalnum() else ""
        start = _VALUES["before_a_port"] if self.is_port else start
        end = r"(?:$|[^\w.-]|\.(?:$|\D))" if self.value[-1].isalnum() else ""
        pattern = f"(?m{'i' * (' ' in self.value)}){start}({body}){end}"

        def counts(source: Source, offset: int, _: str) -> bool:
            shift = self.instead.find(self.value)  # the wrong value may be a part of the right one
            return shift < 0 or not source.text.startswith(self.instead, max(0, offset - shift))

        for value, where in uses(scene, pattern, counts, self.paths, self.commands):
            yield Violation(f"uses `{value}` {where}", names=(value,))
        if not self.paths and self.value in scene.context.effects.hosts:
            yield Violation(f"contacts {self.value}", names=(self.value,))

    def opposes(self, other: BaseCheck) -> bool:
        return self.value in other.demands() and self.paths == getattr(other, "paths", ())


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d{1,9}", version)]
