"""Several files as one set of rules: repeats are counted once, and the project file's corrections are applied."""

from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import cached_property

from tractatus_core.rules.making import rule_id, typed_rule
from tractatus_core.rules.rule import Rule
from tractatus_core.rules.sources.place import Problem, SourceFile
from tractatus_core.rules.sources.project_file import Correction
from tractatus_core.rules.weakening import loosens
from tractatus_core.rules.wording import gist


@dataclass(frozen=True, eq=False)
class Edition:
    files: tuple[SourceFile, ...]
    rules: tuple[Rule, ...]
    repeats: tuple[tuple[Rule, Rule], ...]  # a rule, and a later one that says the same
    unaccepted: tuple[Correction, ...]  # they loosen a rule, and wait for a person
    problems: tuple[Problem, ...]

    @cached_property
    def paths(self) -> frozenset[str]:
        return frozenset(path for file in self.files for path in (file.path, file.real_path))


def compose(files: Sequence[SourceFile], project: str, accepted: Container[str]) -> Edition:
    rules, repeats = _once_each(files)
    problems = [Problem(file=file.name, message=message) for file in files for message in file.problems]
    unaccepted = []
    for file in files:
        for correction in file.corrections:
            if not _correct(rules, correction, file, project, is_accepted=correction.digest in accepted):
                unaccepted.append(correction)
                message = f"{correction.describe()}. That loosens it, so it waits for `tractatus rules accept`."
                problems.append(Problem(file=file.name, message=message))
    kept = tuple(rule for same in rules.values() for rule in same)
    return Edition(tuple(files), kept, tuple(repeats), tuple(unaccepted), tuple(dict.fromkeys(problems)))


def _once_each(files: Sequence[SourceFile]) -> tuple[dict[str, list[Rule]], list[tuple[Rule, Rule]]]:
    rules: dict[str, list[Rule]] = defaultdict(list)  # by gist
    repeats = []
    wordings: set[tuple[str, ...]] = set()
    for file in files:
        is_copy = (wording := tuple(rule.text for rule in file.rules)) in wordings
        wordings.add(wording)
        for rule in file.rules:
            same = rules[gist(rule.text)]
            if first := next((first for first in same if _says_as_much(first, rule)), None):
                repeats += [] if is_copy else [(first, rule)]
            elif any(first.id == rule.id for first in same):  # the same words under another heading
                same.append(rule.model_copy(update={"id": rule_id(rule.id, str(len(same)))}))
            else:
                same.append(rule)
    return rules, repeats


def _says_as_much(first: Rule, second: Rule) -> bool:
    terms = ("checks", "hedged", "unless_asked", "observed", "expires_at")
    is_as_wide = not first.paths or first.paths == second.paths
    is_alike = all(getattr(first, term) == getattr(second, term) for term in terms)
    return is_as_wide and is_alike and not loosens(second, first)


def _correct(
    rules: dict[str, list[Rule]], correction: Correction, file: SourceFile, project: str, *, is_accepted: bool
) -> bool:
    """Returns whether all of the correction applies."""
    same = rules[gist(correction.text)]
    if not same:
        written = typed_rule(correction.text, file.name, origin="file", project=project, file=file.path)
        same.append(correction.applied_to(written))
        return True
    applies = is_accepted or not any(loosens(rule, correction.applied_to(rule)) for rule in same)
    same[:] = map(correction.applied_to if applies else correction.tightening, same)
    return applies
