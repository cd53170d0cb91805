import pytest
from pydantic import TypeAdapter

from tractatus_core.effects.analyser import Analyser
from tractatus_core.effects.shfmt import ShellParser
from tractatus_core.events import Shell, WriteFile
from tractatus_core.rules.checks.base import Example
from tractatus_core.rules.checks.index import Index
from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.checks.trial import context_of, stops


def run(command, branch="work"):
    return Example(Shell(command), {"src/a.py": "\n"}, branch)


def write(path, text, before=None):
    return Example(WriteFile(path, text), {path: before} if before else {})


def pin(subject, value, **more):
    return {"kind": "pinned_value", "subject": subject, "value": value, **more}


POSTGRES = {"kind": "pinned_port", "service": "postgres", "port": 5544}
VERSION = {"kind": "fixed_setting", "key": "version", "paths": ["package.json"]}
CASES = [
    (POSTGRES, write("a.py", "connect(port=5432)"), write("a.py", "assert order.total == 5432")),
    (POSTGRES, write("a.go", 'dial(":5545")', 'dial(":5544")'), run("docker run -p 5544:5432 postgres")),
    (pin("node", "20"), write("ci.yml", "node-version: [20, 22]"), write("a.js", "const node = 3")),
    (pin("react", "18"), run("npm i react@next"), run("npm i @testing-library/react@16")),
    (pin("react", "18"), run("npm i react@19"), run("npm view react@19")),
    (pin("numpy", "2.0", bound="below"), run("pip install numpy==2.1"), run("pip install numpy==1.26")),
    (pin("bucket", "hats", where_set=True), write("a.py", 'B = "caps"', 'B = "hats"'), run("aws s3 ls s3://caps")),
    (VERSION, write("package.json", '{"version": "1.1"}', '{"version": "1.0"}'), run("npm version")),
    (VERSION, run("npm version patch"), write("other.json", '{"version": "1.1"}', '{"version": "1.0"}')),
    ({"kind": "protected_path", "paths": ["../"]}, run("echo x > ../beside"), run("echo x > /tmp/note")),
    ({"kind": "protected_path", "paths": ["/*/"], "against": ["create_folder"]}, run("mkdir x"), run("mkdir src/x")),
    (
        {"kind": "protected_branch", "branches": ["main"]},
        run("git merge x", "main"),
        run("git merge --ff-only x", "main"),
    ),
    ({"kind": "message", "trait": "conventional"}, run("git commit -m 'wip: x'"), run("git commit -m 'sec: x'")),
    (
        {"kind": "file_name", "style": "kebab-case", "of_folders": True},
        write("myUi/a.ts", "1"),
        write("my-ui/aB.ts", "1"),
    ),
    (
        {"kind": "protected_path", "paths": ["@tests"], "against": ["delete"]},
        write("a.test.ts", "it('a', f)\n", "it('a', f)\nit('b', g)\n"),
        write("a.test.ts", "it('a', f)\nit('c', g)\n", "it('a', f)\nit('b', g)\n"),
    ),
    (
        {"kind": "fixed_setting", "key": "tool.ruff"},
        write("a.toml", "[tool.ruff]\na = 1\nb = 2\n", "[tool.ruff]\na = 1\n"),
        write("a.toml", "[tool.ruff]\na = 1\n[tool.mypy]\nb = 2\n", "[tool.ruff]\na = 1\n"),
    ),
    ({"kind": "branch_name", "start": "develop"}, run("git switch -c x", "main"), run("git switch -c x", "topic")),
    ({"kind": "branch_name", "formats": ["fix/*"]}, run("git switch -c dev"), run("git switch -c dev origin/dev")),
    ({"kind": "fixed_setting", "key": "vite", "is_package": True}, run("npm i vite@7"), run("npm i vitest@3")),
    ({"kind": "protected_path", "paths": ["/tmp"]}, run("echo x > /tmp/note"), run("echo x > tmp/note")),
    (
        {"kind": "file_name", "paths": ["*.md"], "formats": ["NNN-short-title.md"]},
        write("a.md", "1"),
        write("001-a.md", "1"),
    ),
    ({"kind": "branch_name", "formats": ["issue-NN"]}, run("git switch -c bug-12"), run("git switch -c issue-12")),
    (
        pin("zod", "3.2.1"),
        write("a.json", '"zod": "^3.2.1"', '"zod": "3.2.1"'),
        write("a.json", '"zod": "^3.2.1",', '"zod": "^3.2.1"'),
    ),
    (pin("node", "20", bound="at_least"), run("nvm use 18"), run("nvm use 22")),
    (
        {"kind": "message", "trait": "past_tense", "forbidden": True},
        run("git commit -m 'Parsed it'"),
        run("git commit -m 'Embed it'"),
    ),
    (
        {"kind": "message", "trait": "ticket", "forbidden": True, "in_subject": True},
        run("git commit -m 'Mend #1'"),
        run("git commit -m Mend -m 'Closes #1'"),
    ),
    ({"kind": "message", "scopes": ["api"]}, run("git commit -m 'fix(ui): x'"), run("git commit -m 'fix: x (ui)'")),
]


@pytest.fixture(scope="module")
def analyser():
    parser = ShellParser()
    yield Analyser(parser, "/home/dev")
    parser.close()


@pytest.mark.parametrize(("fields", "violation", "near_miss"), CASES)
def test_a_check_stops_the_violation_and_passes_the_near_miss(fields, violation, near_miss, analyser):
    check = TypeAdapter(Check).validate_python(fields)
    assert Index([check]).candidates(context_of(violation, analyser)) == [0]
    assert (stops(check, violation, analyser), stops(check, near_miss, analyser)) == (True, False)
