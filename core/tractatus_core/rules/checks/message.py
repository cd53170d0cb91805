"""The wording of commit messages and pull requests."""

import re
import shlex
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple, Self

import re2
from pydantic import Field, model_validator

from tractatus_core.effects.model import UNKNOWN, Run, is_known
from tractatus_core.effects.workspace import resolve
from tractatus_core.rules.checks.base import BaseCheck, Cues, Examples, Violation, either, shell_examples
from tractatus_core.rules.checks.command_patterns import matching
from tractatus_core.rules.checks.content import compiled
from tractatus_core.rules.checks.scene import Scene
from tractatus_core.rules.checks.templates import template_pattern, template_sample
from tractatus_resources import load

Part = Literal["commit", "pr_title", "pr_body"]

TRAITS: dict[str, dict[str, Any]] = load("vocabulary/messages")

_NAMES = {"commit": "a commit message", "pr_title": "a pull request's title", "pr_body": "a pull request's description"}
_COMMANDS = {"commit": "git commit -m", "pr_title": "gh pr create --title", "pr_body": "gh pr create --body"}
_MADE_BY_GIT = re.compile(r"(?:Merge |Revert \"|fixup! |squash! |amend! )")


class _Test(NamedTuple):
    name: str
    pattern: str
    having: str  # a message that the pattern is found in
    lacking: str = "?"


class Message(BaseCheck):
    """What a commit message or a pull request must have or lack."""

    kind: Literal["message"] = "message"
    of: Part = "commit"
    # Exactly one of these seven says what to look for.
    trait: str = ""
    text: str = ""
    formats: tuple[str, ...] = ()  # of the first line
    types: tuple[str, ...] = ()  # of Conventional Commits
    scopes: tuple[str, ...] = ()  # likewise; a subject may also have none
    longest_subject: int = Field(default=0, ge=0, le=999)
    longest_line: int = Field(default=0, ge=0, le=999)  # of the body; a line with a link or a trailer may be longer
    in_subject: bool = False  # only the first line counts
    is_whole: bool = False  # the text is all of the first line
    forbidden: bool = False  # the message must lack it, rather than have it

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        sought = (self.trait, self.text, self.formats, self.types, self.scopes, self.longest_subject, self.longest_line)
        if sum(map(bool, sought)) != 1:
            raise ValueError(
                "give exactly one of trait, text, formats, types, scopes, longest_subject and longest_line"
            )
        if self.trait and self.trait not in TRAITS:
            raise ValueError(f"{self.trait} is no trait; there are {', '.join(TRAITS)}")
        return self

    def describe(self) -> str:
        part = "a commit's subject" if self.in_subject else _NAMES[self.of]
        return f"{part} {'with' if self.forbidden else 'without'} {self._test().name}"

    def examples(self) -> Examples:
        test = self._test()
        messages = (test.having, test.lacking) if self.forbidden else (test.lacking, test.having)
        return shell_examples(*(f"{_COMMANDS[self.of]} {shlex.quote(message)}" for message in messages))

    def cues(self) -> Cues:
        return Cues(runs=["git (?:commit|merge)|gh pr" if self.of == "commit" else "gh pr|glab mr"])

    def violations(self, scene: Scene) -> Iterator[Violation]:
        for run in scene.runs:
            message = self._message(run, scene).strip() if scene.reaches(run) else ""
            if not message or (not self.forbidden and _MADE_BY_GIT.match(message)):
                continue
            test, message = self._test(), message.partition("\n")[0] if self.in_subject else message
            is_found = bool(compiled(test.pattern).search(message))
            if is_found and (unless := TRAITS.get(self.trait, {}).get("unless")):
                is_found = not compiled(unless).search(message)
            if is_found == self.forbidden and (is_found or is_known(message)):
                yield Violation(f"writes {self.describe()}", "Reword it.", (self.text,) if self.forbidden else ())

    def opposes(self, other: BaseCheck) -> bool:
        if not isinstance(other, Message) or other.of != self.of or other.forbidden or not self.forbidden:
            return False
        return bool(compiled(self._test().pattern).search(other.text)) or self.trait == other.trait != ""

    def _test(self) -> _Test:
        if self.trait:
            entry = TRAITS[self.trait]
            return _Test(entry["name"], entry["pattern"], entry["having"], entry["lacking"])
        if self.text and self.is_whole:
            pattern = rf"(?i)^(?:\w+(?:\(.*\))?: )?{re2.escape(self.text)}[.!]*(?:\n|$)"
            return _Test(f"no more than `{self.text}` for its subject", pattern, self.text)
        if self.text:
            words = re.split(r"<[^<>]*>|\{[^{}]*\}|\.\.\.|…|\b(?:[NX]+|123\d*)\b", self.text)
            edges = [r"\b" * (end.isascii() and end.isalpha()) for end in (self.text[0], self.text[-1])]
            pattern = f"(?i){edges[0]}{'.*'.join(re2.escape(word.strip()) for word in words)}{edges[1]}"
            return _Test(f"`{self.text}`", pattern, self.text if self.in_subject else f"Fix it\n\n{self.text}")
        if self.types:
            pattern = rf"^(?:{'|'.join(map(re2.escape, self.types))})(?:\([^()\n]+\))?!?: \S"
            return _Test(f"one of the types {either(self.types)}", pattern, f"{self.types[0]}: example")
        if self.scopes:
            scope = f"(?:{'|'.join(map(re2.escape, self.scopes))})"
            pattern = rf"^[^(:]*(?:$|:|\({scope}(?:, ?{scope})*\))|^[^(:]* "
            name = f"one of the scopes {either(self.scopes)}"
            return _Test(name, pattern, f"fix({self.scopes[0]}): example", "fix(unlisted): example")
        if self.formats:
            pattern = f"^(?:{'|'.join(map(template_pattern, self.formats))})"
            return _Test(
                f"the form {either(f'`{form}`' for form in self.formats)}", pattern, template_sample(self.formats[0])
            )
        if limit := self.longest_line:
            pattern = rf"^.*(?:\n(?:.{{0,{limit}}}|.*://.*|[\w-]+-[Bb]y: .*|\S*))*$"
            return _Test(f"a body wrapped at {limit} characters", pattern, "x\n\nx", "x\n\n" + "x " * limit)
        limit = self.longest_subject
        return _Test(f"a first line of at most {limit} characters", rf"^.{{0,{limit}}}(?:\n|$)", "x", "x" * (limit + 1))

    def _message(self, run: Run, scene: Scene) -> str:
        if self.of != "commit":
            return self._of_pull_request(run, scene)
        if self.forbidden and matching("gh pr merge", run):
            return "\n\n".join([*(run.values("--subject") or ["Merge"]), *run.values("--body")])
        if not (matching("git commit", run) or (self.forbidden and matching("git merge", run))):
            return ""
        parts = [*run.values("--message"), *(_read(path, run, scene) for path in run.values("--file"))]
        trailers = [re.sub(r"^([\w-]+)=", r"\1: ", trailer) for trailer in run.values("--trailer")]
        trailers += ["Signed-off-by: the author"] * run.has("--signoff")
        return "\n\n".join([*(parts or [UNKNOWN]), *trailers]) if parts or trailers else ""

    def _of_pull_request(self, run: Run, scene: Scene) -> str:
        commands = ["gh pr create", "gh pr edit", "glab mr create", "glab mr update"]
        if self.forbidden and TRAITS.get(self.trait, {}).get("in_comments"):
            commands += ["gh pr comment", "gh pr review"]
        if not any(matching(command, run) for command in commands):
            return ""
        if self.of == "pr_title":
            return "".join(run.values("--title"))
        files = (_read(path, run, scene) for path in run.values("--body-file"))
        return "".join([*run.values("--body", "--description"), *files])


def _read(path: str, run: Run, scene: Scene) -> str:
    if path == "-":
        return run.stdin or UNKNOWN
    path = resolve(path, run.cwd)
    written = (change.after for change in scene.context.effects.changes if change.path == path)
    return next(written, None) or scene.context.disk.text(path) or UNKNOWN
