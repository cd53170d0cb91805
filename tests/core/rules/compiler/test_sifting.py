"""Each sign drops the doubtful check, and leaves the plain rule that is nearest to it."""

import pytest

from tractatus_core.rules.compiler.compile import read_directives

PAIRS = [
    ("Don't cd into a package and run make.", "Don't use `cd`."),
    ("Avoid `lock()` followed by `sleep()`.", "Avoid `lock()`."),
    ("Use `mcp__db__Find` with `deep: true` to see all rows.", "Always set `deep: true`."),
    ("## Naming\n\nNo `fetch_*`.", "## Network\n\nNo `fetch_*`."),
    ("## Before committing\n\n- Shortcut: run `make all`", "## Before committing\n\n- Run `make all`"),
    ("Never modify fixture files from a test.", "Never modify fixture files."),
    ("Never use `null` for errors.", "Never use `null`."),
    ("Do not use methods marked `@Beta`.", "Do not use `@Beta`."),
    ("Do not add `@see` or `@link` tags that Doxygen would strip.", "Do not add `@see` tags."),
    ("If the cache is sharded:\n\n- Never use `scanAll()`.", "Caching:\n\n- Never use `scanAll()`."),
    ("Don't edit the `tox.ini` ignore list.", "Don't edit `tox.ini`."),
    ("Run `npm run css:watch` before committing.", "Run `npm run css:build` before committing."),
    ("Run `pytest -k test_my_case` before committing.", "Run `pytest -k smoke` before committing."),
    ("Use Python 3.12 or `docker compose run app`.", "Use Python 3.12."),
    (
        "Use `fetchOne()` instead of `fetchAll()`.\n\nFor exports, use `fetchAll()`.",
        "Use `fetchOne()` instead of `fetchAll()`.\n\nFor exports, use `stream()`.",
    ),
    ("Don't log directly — use `app.Logger`.", "Don't use `app.Logger`."),
    ("- Skip slow tests: `pytest -m fast`", "- Never run: `pytest -m slow`"),
    ("- `make check` - lint only (no external APIs)", "- `vendor/` - copied code (no direct editing)"),
    ("You can skip failing hooks using `--no-verify`.", "Never skip hooks using `--no-verify`."),
    ("## Classes (not public API)\n\n- `Scope`: a scope", "## Never use\n\n- `Scope`"),
    ("`web/` still carries `.nvmrc`, none of which pnpm reads.", "`web/` is generated; no manual edits."),
    ("Do not commit to an existing PR branch.", "Do not commit."),
    ("Touch `api/v1/` only to fix a bug.", "Only touch files in `api/v1/`."),
    ("Bad (too vague):\n\n```sh\nnpm start\n```", "Bad:\n\n```sh\nnpm start\n```"),
    ("Run `kit prime` for workflow context.", "`make release` is for maintainers."),
    ("Before starting any coding task, run `git status`.", "Before running `task`, run `git status`."),
    ("## Before committing\n\nOr run one check: `make fmt`", "## Before committing\n\nRun one check: `make fmt`"),
    ("Files in `i18n/` must be Python.", "Python files must be in `src/`."),
    ("Never commit this file.", "Never commit."),
    ("Never make breaking changes to `sdk/`.", "Never make changes to `sdk/`."),
    ("Don't use Node.js-specific APIs.", "Don't use `node:fs`."),
    ("A bug may be rare, such as one that only fires on Python 3.9.", "Use only Python 3.9."),
    ("CI runs on every PR (`make lint && make test`).", "Run `make lint` before every PR."),
]


def checks(text):
    return [check for directive in read_directives(text, is_typed=True) for check in directive.checks]


@pytest.mark.parametrize(("doubtful", "plain"), PAIRS)
def test_only_the_plain_rule_gets_a_check(doubtful, plain):
    assert not checks(doubtful)
    assert checks(plain)


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("## Never\n\n- Use `any` — eslint will reject it", ["content"]),
        ("Use `undici` rather than Node's own `Agent`.", ["content"]),
        ("Never hardcode Tailwind colors.", ["content"]),
        ("Don't add a `resolutions` entry.", ["content"]),
        ("Use `console` only in `src/cli/` code.", ["content"]),
        ("Never `git reset --hard` on a branch with existing commits.", ["command"]),
    ],
)
def test_what_stands_beside_a_rule_gets_no_check(text, kinds):
    assert [check.kind for check in checks(text)] == kinds


def test_a_sifted_rule_stays_as_a_reminder():
    (directive,) = read_directives("Don't edit the `tox.ini` ignore list.")
    assert not directive.checks
