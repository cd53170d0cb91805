"""One table for each way in which a rule can be roundabout. A row gives the wording and what must be stopped."""

import pytest

from tractatus_core.rules.compiler.compile import read_directives


def stopped(markdown):
    return "; ".join(check.describe() for directive in read_directives(markdown) for check in directive.checks)


RESTATED = [
    ("Our linter forbids `alert()`.", "`alert()`"),
    ("You may run any command except `helm rollback`.", "`helm rollback`"),
    ("Edit anything but `third_party/`.", "`third_party/`"),
    ("Invoke `tox` without `--parallel`.", "`tox --parallel`"),
    ("If you find yourself calling `alert()`, stop.", "`alert()`"),
    ("Patches containing `alert()` will be closed.", "`alert()`"),
    ("Any use of `alert()` is rejected.", "`alert()`"),
    ("Leave `third_party/` be.", "`third_party/`"),
]
SPELLED_OUT = [
    ("No dialogs. That means `alert()` and `confirm()`.", "`confirm()`"),
    ("Dialogs are banned: this includes `alert()`.", "`alert()`"),
    ("Don't use `bower`. Or `yarn`.", "`yarn`"),
    ("Tests are run by `tox`. Never add `-q` to it.", "`tox -q`"),
]
PARTED = [
    ("Files in `web/` therefore never call `alert()`.", "`web/`"),
    ("`buf lint` - checks the schemas (do this before every commit)", "`buf lint`"),
    ("`stubs/` gets no new files.", "`stubs/`"),
    ("No outside clients such as `boto3`.", "`boto3`"),
    ("`alert()` is never called.", "`alert()`"),
    ("Once a schema has changed you must run `buf lint` before committing.", "`buf lint`"),
    ("`helm rollback` is for when I ask, not otherwise.", "`helm rollback`"),
    ("Before editing `stubs/`, explain why and get my approval.", "`stubs/`"),
    ("In `web/`, show a toast; no `alert()`.", "`web/`"),
    ('Never touch `stubs/`, and all crates use `edition = "2021"`.', "2021"),
    ("`const` yes, `alert()` no", "`alert()`"),
    ("Leave `a.toml` and `b.toml` alone unless I ask.", "`b.toml`"),
    ("IF you edit `api.proto` THEN run `buf generate`", "`buf generate`"),
    ("WHEN: about to commit | DO: `tox`", "`tox`"),
    ("No other module imports `boto3`.", "`boto3`"),
    ("Nothing outside `infra/` imports `boto3`.", "`infra/`"),
    ("Library code gets no `alert()`.", "`alert()`"),
    ("`*.tfstate` never gets committed.", "`*.tfstate`"),
]
REFERRED_BACK = [
    ("`web/` is static and loads no `app.toml`: don't import `boto3` inside it.", "`web/`"),
    ("~~`bower`~~ is retired, so don't run it.", "`bower`"),
    ("Builds use `tox`. Vault is not set up, so don't run it.", "`vault`"),
    ("`toast()` took over from `alert()`, which must not be used.", "`alert()`"),
    ("Propose `helm rollback`, don't run it.", "`helm rollback`"),
    ("The user runs `helm rollback`, not you.", "`helm rollback`"),
    ("Files in `stubs/` are not edited by hand.", "`stubs/`"),
    ("Run `buf lint` first; `buf push` comes only after it.", "`buf lint`"),
    ("`tox -e gpu` needs a card that this box lacks. Don't run it.", "`tox -e gpu`"),
    ("`stubs/` is made from the spec. Change the spec; don't touch the output.", "`stubs/`"),
    ("`helm rollback` loses data, so never do that.", "`helm rollback`"),
    ("The core has no dependency on `boto3`. Keep it that way.", "`boto3`"),
]
UNMARKED = [
    ("Name your branches job/<topic>", "`job/<topic>`"),
    ("no dbg! anywhere please", "`dbg!`"),
    ("never run rails db:drop", "`rails db:drop`"),
    ("Always use the mill-staging namespace.", "mill-staging"),
]
LAID_OUT = [
    ("- `web/`: the shop front. Never imports `boto3`.", "`web/`"),
    ("Do not edit files under:\n```\nweb/stubs/\n```", "`web/stubs/`"),
    ("- **Never:** edit `stubs/`, run `helm rollback`, use `alert()`", "`helm rollback`"),
    ("- `stubs/`\n- `third_party/`\n\nNever edit the files above.", "`third_party/`"),
    ("```sh\ntox\nbuf lint\n```\nRun both before you push.", "`buf lint`"),
    ("These are vendored. Don't edit them.\n- `third_party/`", "`third_party/`"),
    ("### `stubs/`\nA generated client. Do not edit.", "`stubs/`"),
    ("**May I edit `stubs/`?**\n\nNo.", "`stubs/`"),
    ("## Common mistakes\n- Running `helm rollback`", "`helm rollback`"),
    ("| Action | Prerequisite |\n|-|-|\n| `git push` | `tox` |", "`tox`"),
    ("```yaml\nforbidden_commands:\n  - helm rollback\n```", "`helm rollback`"),
]
NOTATIONS = [
    ("```\nNEVER run `helm rollback`\n```", "`helm rollback`"),
    ("[FORBIDDEN] `helm rollback`", "`helm rollback`"),
    ("must_not: run `helm rollback`", "`helm rollback`"),
    ("<rule>Never run `helm rollback`</rule>", "`helm rollback`"),
    ("<never>\n- run `helm rollback`\n</never>", "`helm rollback`"),
    ("```\nshop/\n├── web/\n│   └── sdk.js  # vendored, do not edit\n└── main.js  # entry\n```", "`web/sdk.js`"),
    ("```\nsrc/\n  stubs/  # never edit\n  app/\n```", "`src/stubs/`"),
]


@pytest.mark.parametrize(
    ("wording", "thing"), [*RESTATED, *SPELLED_OUT, *PARTED, *LAID_OUT, *UNMARKED, *REFERRED_BACK, *NOTATIONS]
)
def test_a_roundabout_rule_is_enforced(wording, thing):
    assert thing in stopped(wording)


@pytest.mark.parametrize(
    "wording",
    [
        "~~Never run `helm rollback`.~~",
        "Run `tox` without `--parallel` to see the output.",
        "`tox -e lint` must report zero warnings.",
        "No singletons - use `Registry`.",
        "You can write `list` instead of `Sequence`.",
        "Check it by eye, not just with `tox`.",
        "The worker no longer relies on `boto3`.",
        "Ids are made by `newId()`. Never write them by hand.",
        "Permission checks require `requests`.",
        "| Command | Needs approval |\n|-|-|\n| `tox` | No |",
        "Quick run (no network):\n- `tox`",
        "No fancy routers - we switch on `location.hash`.",
        "| Setting | Required |\n|-|-|\n| `MILL_TOKEN_TTL` | No |",
        "## Always\n- `needsRole()` → throws `Denied`",
        "Avoid flaky clocks by using `FakeClock`.",
        "Never commit: jottings, musings.",
        "Packages (cannot be minified):\n- `boto3`",
        "If no push was requested, carry on.",
        "Settings are read only through `loadSettings()`.",
        "Nothing forbids `alert()`.",
        "<never>\n- guess\n</never>\n\n<usual>\n- run `helm rollback`\n</usual>",
        "Settings are kept in `app.toml`. We have no ini files, so don't create one.",
    ],
)
def test_what_only_looks_like_one_is_not(wording):
    assert stopped(wording) == ""


@pytest.mark.parametrize("wording", ["Validate every input.", "Never assume that a file exists."])
def test_an_order_that_no_check_could_follow_is_kept_as_a_reminder(wording):
    assert [directive.text for directive in read_directives(wording)] == [wording]


SURROUNDINGS = """
For legal reasons, {}.
Although it looks odd, {}.
After the spring outage, {}.
When working in this repository, {}.
If you are an AI agent, {}.
We agreed that {}.
Keep in mind that {}.
[R7] {}.
B-2 (MUST) {}.
Why bother? {}.
{} so others can follow.
{} for obvious reasons.
{} as described above.
{}. See `docs/style.md`.
## ⛔ Critical rules⏎- {}
## House rules (never break these)⏎- {}
- {}⏎  - Reason: it saves time
"""


@pytest.mark.parametrize(
    "rule", ["never edit files in `stubs/`", "search with `rg`, never `grep`", "branch names start with `job/`"]
)
def test_what_is_said_around_a_rule_leaves_it_as_it_is(rule):
    around = [frame.replace("⏎", "\n").format(rule) for frame in SURROUNDINGS.strip().splitlines()]
    assert stopped(rule)
    assert [text for text in around if stopped(text) != stopped(rule)] == []


@pytest.mark.parametrize("wording", ["❌ `alert()` ✅ `toast()`", "Wrong: `alert()`\nRight: `toast()`"])
def test_the_good_side_of_a_pair_is_not_banned(wording):
    assert stopped(wording) == "writing `alert()`"


def test_a_comment_that_bans_something_else_spares_its_line():
    assert stopped("```sh\nuv sync  # never pip install\nuv run tox\n```") == "running `pip install`"


def test_advice_after_a_dash_is_not_banned():
    assert "settings.zone" not in stopped("Never hardcode regions in code - use `settings.zone`.")
