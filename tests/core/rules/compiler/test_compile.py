import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tractatus_core.rules.compiler.compile import read_directives
from tractatus_core.rules.compiler.lexicon import lexicon

FILE = """# Notes

The shop sells hats.

## Never
- Run `helm uninstall`

Keep changes small. Do not edit
`schema/out/` by hand.
"""


def described(markdown):
    return [check.describe() for directive in read_directives(markdown) for check in directive.checks]


@pytest.mark.parametrize(
    ("markdown", "checks"),
    [
        ("Use `just fmt`, never `rustfmt`.", ["running `rustfmt`"]),
        ("Never `rustfmt`; use `just fmt`.", ["running `rustfmt`"]),
        ("Always pass `--locked` to `cargo build`.", ["running `cargo build`, unless with `--locked`"]),
        ("No `dbg!` outside tests.", ["writing `dbg!`, outside tests"]),
        ("Only `db/` may import `pg`.", ["writing an import of `pg`, outside `db/`"]),
        ("Never edit `gen/`.\n- Exception: `gen/custom/`", ["changing `gen/`, other than `gen/custom/`"]),
        ("Put new tests in `spec/`.", ["creating test files, other than `spec/`"]),
        ("## Before pushing\n- `tox`", ["`git push` without a pass of `tox`"]),
        ("No green `make check`, no commit.", ["`git commit` without a pass of `make check`"]),
        ("Never force-push to `develop`.", ["force-pushing to `develop`"]),
        ("Name branches `task/<topic>`.", ["creating a branch not named `task/<topic>`"]),
        (
            "Keep commit subjects under 60 characters.",
            ["a commit message without a first line of at most 60 characters"],
        ),
        ("Redis listens on 6400.", ["using any port but 6400 for redis, such as 6379"]),
        ("Ruby is pinned at 3.2.", ["setting Ruby's version to anything but 3.2"]),
        ("Ask before adding a dependency.", ["adding a dependency"]),
        ("Never hard-code passwords.", ["writing a key, token or password in a file"]),
        ("For this session, never run `make deploy`.", ["running `make deploy`"]),
        ("Enforce CSP compliance: no inline scripts", ["writing an inline script"]),
    ],
)
def test_a_rule_compiles_to_what_it_says(markdown, checks):
    assert described(markdown) == checks


@pytest.mark.parametrize(
    "markdown",
    [
        "Never commit half-finished ideas.",
        "No business logic in `views/`.",
        "Do not run `tox` while the server is warming.",
        "Redis used to be on 6400.",
        "- `make dev` - start the server on localhost:4100",
        "The runner always appends `--ci` to `vitest`.",
        "No `docker` setup required.",
        "## Mistakes\n- Not running `make gen`",
        "## Before committing\nCommon failures:\n- Lint errors → run `make lint`",
        "| Mode | Branch |\n|--|--|\n| manual | Unchanged (no commits) |",
        "## Architecture\n- Commit subject: `Saved: <id>`",
        "CI runs `tox` on every push.",
        "The client returns `None` rather than `False`.",
    ],
)
def test_what_no_check_could_follow_gets_none(markdown):
    assert described(markdown) == []


def test_reminders_are_kept_description_is_not_and_a_bullet_is_quoted_with_its_heading():
    assert [(found.text, found.line, bool(found.checks)) for found in read_directives(FILE)] == [
        ("Never: Run `helm uninstall`", 6, True),
        ("Keep changes small.", 8, False),
        ("Do not edit `schema/out/` by hand.", 8, True),
    ]


@pytest.mark.parametrize(
    "saved", [FILE.replace("\n", "\r\n"), f"\ufeff{FILE}", f"---\ntitle: never run `ls`\n---\n{FILE}"]
)
def test_a_file_reads_the_same_however_it_was_saved(saved):
    assert [(d.text, d.checks) for d in read_directives(saved)] == [(d.text, d.checks) for d in read_directives(FILE)]


def test_hedges_and_leave_are_marked():
    soft, unless = read_directives("Prefer `rg` over `ack`.\n\nNever push unless I ask.")
    assert (soft.hedged, soft.unless_asked, unless.hedged, unless.unless_asked) == (True, False, False, True)


PIECES = [
    "`a/`",
    "`x()`",
    "`npm test`",
    "`--y`",
    "`*`",
    "`@z`",
    "`'`",
    "`[`",
    "`A=1`",
    "5433",
    "never",
    "use",
    "before",
]
MARKS = [",", ":", ";", ".", "(", ")", "-", "→", "\n- ", "\n\n", "\n# ", "|", "'s", '"', "not", "commit", "in"]
PHRASES = st.deferred(lambda: st.sampled_from(sorted(map(" ".join, lexicon()))))


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES) | st.sampled_from(MARKS) | PHRASES | st.text(max_size=3), max_size=14))
def test_any_text_can_be_read_and_its_checks_described(words):
    for directive in read_directives(" ".join(words)):
        assert all(check.describe() and check.examples() and check.cues() for check in directive.checks)


@pytest.mark.parametrize(
    ("text", "described", "asks"),
    [
        ("Never push automatically.", "running `git push`", True),
        ("A reviewer's approval is needed to change `NOTICE`.", "changing `NOTICE`", True),
        ("`async/await` only; no `.catch()`", "writing `.catch()`", False),
        ("Don't use `NOW()` in SQL.", "writing `NOW()` in SQL files", False),
        ("Passwords are never hard-coded.", "writing a key, token or password in a file", False),
        (
            "`shared/` is used by every app. If you touch it, run `make test` before committing.",
            "`git commit` without a pass of `make test`, after a change to `shared/`",
            False,
        ),
    ],
)
def test_leave_place_and_condition_are_kept(text, described, asks):
    (check,) = (check for directive in read_directives(text) for check in directive.checks)
    assert (check.describe(), check.ask) == (described, asks)
