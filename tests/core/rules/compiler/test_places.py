import pytest

from tractatus_core.rules.compiler.compile import read_directives

FILES = [
    ("Keep your hands off `OWNERS/` and `bots.json`.", ["changing `OWNERS/` or `bots.json`"]),
    ("## Read-only areas\n* `ops/live/`", ["changing `ops/live/`"]),
    ("Once a migration has been merged, don't change it.", ["editing or deleting migrations"]),
    ("`wire.ts` is generated from the schema. Edit the schema instead.", ["editing or creating `wire.ts`"]),
    ("`go.sum` should only be modified by the go tool.", ["editing or creating `go.sum`"]),
    ("Restrict your changes to `libs/ui/`.", ["changing `**`, other than `libs/ui/`"]),
    ("Never write outside the repository.", ["changing files outside the project"]),
    ("Do not change the ESLint config.", ["changing ESLint's configuration"]),
    ("Notebooks: `lab/` only", ["creating notebooks, other than `lab/`"]),
    ("Keep `.ipynb` files out of `src/`.", ["creating `*.ipynb` among `src/`"]),
    ("Vue components use PascalCase filenames.", ["creating components with a name that is not PascalCase"]),
]
SORTS = [
    ("Put no new files directly in `app/`.", ["creating `app/*$`"]),
    ("`old/` is winding down: no new files.", ["creating `old/`"]),
    ("Create no folders in `lib/`.", ["creating a folder like `lib/*$`"]),
    ("My settings are kept in `local.ini`. That file is never committed.", ["committing `local.ini`"]),
    ("Stories sit beside their components. Never put them in `demo/`.", ["creating stories among `demo/`"]),
    ("No subfolders in `notes/`.", ["creating `notes/*/*`"]),
    ("Never edit the root `tsconfig.json`.", ["changing `/tsconfig.json`"]),
    ("Leave the Xcode project alone.", ["changing Xcode's project files"]),
    ("Never edit the PO files.", ["changing `*.po`"]),
    (
        "Never change the formatter or ESLint config.",
        ["changing the formatters' configuration or ESLint's configuration"],
    ),
    ("`site` - built files, never edit them", ["changing `site`"]),
    ("## `old_api/`\nNever change this folder.", ["changing `old_api/`"]),
    ("Diagrams belong in `design/`.", ["creating diagrams, other than `design/`"]),
    ("Edit code inside `demos/` only.", ["changing `**`, other than `demos/`"]),
]
NAMES = [
    ("The `backup` remote is public. Never push `dev` there.", ["running `git push backup dev`"]),
    (
        "Commit subject under 60 characters, body wrapped at 80.",
        [
            "a commit message without a first line of at most 60 characters",
            "a commit message without a body wrapped at 80 characters",
        ],
    ),
    ("Merges into `trunk` or `stable` are banned.", ["merging into `trunk` or `stable`"]),
    ("No checkboxes in PR descriptions.", ["a pull request's description with a checklist"]),
    (
        "Specs sit in `spec/` and end in `_spec.rb`.",
        ["creating test files, other than `spec/`", "creating test files among `*.rb`, other than `*_spec.rb`"],
    ),
    (
        "Valid commit types:\n* `feat`: new\n* `fix`: mended\n* `ops`: the rest",
        ["a commit message without one of the types feat, fix or ops"],
    ),
    ("Never use the `style` commit type.", ["a commit message with one of the types style"]),
    ('No vague commit messages like "stuff".', ["a commit message with no more than `stuff` for its subject"]),
    ("`trunk` is locked: no pushes.", ["pushing to `trunk`"]),
    ("Use PascalCase for types, snake_case for files.", ["creating source files with a name that is not snake_case"]),
    ("Filenames: `kebab-case.ts`", ["creating `*.ts` with a name that is not kebab-case"]),
    ("Always branch from `trunk`.", ["starting a branch from a long-lived branch other than `trunk`"]),
    ("A branch name must never start with `bot/`.", ["creating a branch named `bot/*`"]),
    ("Branch names must be at most 40 characters.", ["creating a branch with a name of more than 40 characters"]),
    ("Wrap commit bodies at 80 columns.", ["a commit message without a body wrapped at 80 characters"]),
    ("Never put a ticket number in the commit subject.", ["a commit's subject with a ticket's number"]),
]
VALUES = [
    ("Never upgrade `webpack`.", ["changing the version of `webpack`"]),
    ("Never edit the `[lints]` table in `Cargo.toml`.", ["changing the value of `lints` in `Cargo.toml`"]),
    ("Node must be 20 or newer.", ["setting Node's version to anything earlier than 20"]),
    ("Never raise the target SDK.", ["changing the value of `targetSdk`"]),
    ("The API must be on port 4000.", ["using any port but 4000 for api"]),
    ("MySQL answers on 3311. The stock 3306 is taken.", ["using any port but 3311 for mysql, such as 3306"]),
    ("Don't upgrade React past 18.", ["setting `react` to anything later than 18"]),
    ("Keep `numpy` below 2.0.", ["setting `numpy` to 2.0 or later"]),
    ("Every AWS call uses the `play` profile.", ["setting the AWS profile to anything but play"]),
    ("The database is called `hats_dev`.", ["setting the database to anything but hats_dev, where it has that value"]),
    ("Never bump the version in `Cargo.toml`.", ["changing the value of `version` in `Cargo.toml`"]),
]
GIT = [
    ("All work happens on feature branches.", ["committing on or pushing to `main` or `master`"]),
    ("You may push to topic branches but never to `trunk`.", ["pushing to `trunk`"]),
    ("Pushing to `upstream` is forbidden.", ["running `git push upstream`"]),
    ("Branch names are kebab-case.", ["creating a branch not named `<kebab-case>`"]),
    ("Feature PRs merge into `develop`.", ["opening a pull request against any branch but `develop`"]),
    ("Commit subjects begin with the ticket number.", ["a commit message without a ticket's number at its start"]),
    ("Commit subjects must not end with a period.", ["a commit message with a full stop after its subject"]),
    ("PR descriptions must include a `## Risks` section.", ["a pull request's description without `Risks`"]),
]
MENTIONS = [
    "Forbidden in `web/`:",
    "Never commit large binaries.",
    "Tests must never modify source files.",
    "Never mount routes under `/v1`.",
    "Config lives in `config/app.yml`.",
    "Never put business logic in `views/`.",
    "Integration tests must be under `tests/slow/`.",
    "The bot updates `backend/` only.",
    "The docs site runs at http://localhost:4321.",
    "We upgraded to React 19 last month.",
    "Requires Node 18 or later.",
    "Never change files that are listed in `.npmignore`.",
    "Don't write inline snapshots by hand.",
    "Name API files in PascalCase.",
    "## Adding a driver\n* Add tests in `tests/drivers/`",
    "Use Ruby 3.2 - 3.4.",
    "`main` is always deployable.",
]


@pytest.mark.parametrize(
    ("markdown", "checks"), [*FILES, *SORTS, *NAMES, *VALUES, *GIT, *((text, []) for text in MENTIONS)]
)
def test_a_rule_about_files_values_or_git_compiles_to_what_it_says(markdown, checks):
    assert [check.describe() for directive in read_directives(markdown) for check in directive.checks] == checks
