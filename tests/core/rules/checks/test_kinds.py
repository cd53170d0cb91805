import re
import tomllib
from pathlib import Path
from typing import get_args

import pytest
from pydantic import TypeAdapter, ValidationError

from tractatus_core.effects.analyser import Analyser
from tractatus_core.effects.shfmt import ShellParser
from tractatus_core.events import Shell, WriteFile
from tractatus_core.rules.checks.base import Example
from tractatus_core.rules.checks.content import CONSTRUCTS
from tractatus_core.rules.checks.index import Index
from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.checks.message import TRAITS
from tractatus_core.rules.checks.pinned import SUBJECTS
from tractatus_core.rules.checks.trial import context_of, passes_own_examples, stops

PAGE = (Path(__file__).parents[4] / "docs" / "checks.md").read_text(encoding="utf-8")
DOCUMENTED = [tomllib.loads(f"x = {line}")["x"] for line in re.findall(r"^\{ kind = .*\}$", PAGE, re.MULTILINE)]
FROM_DATA = [
    *({"kind": "content", "named": name} for name in CONSTRUCTS),
    *({"kind": "message", "trait": name, "forbidden": way} for name in TRAITS for way in (True, False)),
    *({"kind": "pinned_value", "subject": name, "value": entry["samples"][1]} for name, entry in SUBJECTS.items()),
]


def check(**fields):
    return TypeAdapter(Check).validate_python(fields)


@pytest.fixture(scope="module")
def analyser():
    parser = ShellParser()
    yield Analyser(parser, "/home/dev")
    parser.close()


def test_every_kind_is_documented():
    kinds = {kind.model_fields["kind"].default for kind in get_args(get_args(Check)[0])}
    assert {fields["kind"] for fields in DOCUMENTED} == kinds


def test_every_check_passes_its_own_examples_and_is_found_by_the_index(analyser):
    checks = [check(**fields) for fields in (*DOCUMENTED, *FROM_DATA)]
    index = Index(checks)
    assert [one for one in checks if not passes_own_examples(one, analyser)] == []
    found = [index.candidates(context_of(one.examples().stopped, analyser)) for one in checks]
    assert [one for position, one in enumerate(checks) if position not in found[position]] == []


def test_the_index_offers_few_of_many_checks(analyser):
    index = Index([check(kind="command", command=f"make job-{number:04}") for number in range(1000)])
    assert index.candidates(context_of(Example(Shell("make job-0007 && ls")), analyser)) == [7]


@pytest.mark.parametrize(
    ("before", "after", "stopped"),
    [
        ("", "eval(x)", True),
        ("", "# eval(x)\ns = 'eval(x)'\nmodel.eval()", False),
        ("eval(x)", "eval(y)\nz = 1", False),
        ("eval(x)", "eval(x)\neval(y)", True),
    ],
)
def test_only_added_code_counts(analyser, before, after, stopped):
    example = Example(WriteFile("a.py", after), {"a.py": before})
    assert stops(check(kind="content", code="eval()"), example, analyser) is stopped


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (
            {"kind": "pinned_port", "service": "redis", "port": 1},
            {"kind": "pinned_port", "service": "redis", "port": 2},
            True,
        ),
        (
            {"kind": "pinned_port", "service": "redis", "port": 1},
            {"kind": "pinned_port", "service": "nats", "port": 2},
            False,
        ),
        ({"kind": "command", "command": "tox"}, {"kind": "order", "run": ["tox -q"], "before": ["@push"]}, True),
        ({"kind": "command", "command": "npm", "instead": "yarn"}, {"kind": "command", "command": "yarn"}, True),
    ],
)
def test_contradiction_holds_both_ways(first, second, expected):
    assert check(**first).contradicts(check(**second)) is check(**second).contradicts(check(**first)) is expected


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"kind": "content", "regex": "(", "example": "("}, "no RE2 pattern"),
        ({"kind": "command", "command": "@nothing"}, "no activity"),
        ({"kind": "protected_path", "paths": ["@nothing"]}, "no category"),
        ({"kind": "order", "before": ["@push"]}, "either run or update"),
    ],
)
def test_a_faulty_check_is_refused_with_its_cause(fields, cause):
    with pytest.raises(ValidationError, match=cause):
        check(**fields)
