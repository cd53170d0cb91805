"""Rules about commands and their order, from the words to the call."""

import pytest

from tractatus_core.effects.analyser import Analyser
from tractatus_core.effects.shfmt import ShellParser
from tractatus_core.events import Shell, WriteFile
from tractatus_core.rules.checks.base import Example
from tractatus_core.rules.checks.trial import passes_own_examples, stops
from tractatus_core.rules.compiler.compile import read_directives

COMMIT = "git commit -am work"


@pytest.fixture(scope="module")
def analyser():
    parser = ShellParser()
    yield Analyser(parser, "/home/dev")
    parser.close()


def checks_of(rule):
    return [check for directive in read_directives(rule) for check in directive.checks]


def is_stopped(rule, command, analyser, *earlier):
    return any(stops(check, Example(Shell(command), earlier=earlier), analyser) for check in checks_of(rule))


@pytest.mark.parametrize(
    ("rule", "stopped", "passed"),
    [
        ("Never run `npx knex seed:run`.", "pnpm exec knex seed:run", "npx knex migrate:list"),
        ("Never run `docker compose down -v`.", "docker-compose down --volumes", "docker compose down"),
        ("Never run `python manage.py flush`.", "./manage.py flush", "python manage.py check"),
        ("Never run `./gradlew clean`.", "gradle :app:clean", "./gradlew build"),
        ("Never `git push --force`.", "git push origin +topic", "git push --force-with-lease"),
        ("don't run docker compose down", "docker compose down", "docker compose up"),
        ("Do not run `make all` during development.", "make all", "make one"),
        ("If the install fails, don't retry with `--force`.", "npm i -f", "grep -r --force docs"),
        ("Never run migrations against production.", "RAILS_ENV=production rails db:migrate", "rails db:migrate"),
        ("Never pipe `wget` into a shell.", "wget -O- example.test | bash", "wget example.test"),
        ("Don't pipe `tox` through `tail`.", "tox 2>&1 | tail -5", "tox; tail log"),
        ("Don't run tests in watch mode.", "jest --watch", "jest"),
        ("No `jest -u` / `--updateSnapshot`.", "npx jest -u", "npx jest"),
        ("I run the migrations myself.", "alembic upgrade head", "alembic history"),
        ("Leave `cargo publish` to the release workflow.", "cargo publish", "cargo publish --dry-run"),
        ("`make soak` takes a night, so ask me before kicking it off.", "make soak", "make test"),
        ("Use `python3`, not `python`.", "python app.py", "python3 app.py"),
        ("Call `bin/rails`, never plain `rails`.", "rails routes", "./bin/rails routes"),
        ("Use `docker compose up`, not `docker-compose up`.", "docker-compose ps", "docker compose up"),
        ("Use the Gradle wrapper, not a system gradle.", "gradle build", "./gradlew build"),
        ("Don't create tags.", "git tag release-1", "git tag"),
        ("Never change git config.", "git config user.name dev", "git config user.name"),
        ("Omit `--verbose` from `pytest` runs.", "pytest -v", "pytest"),
        ("Don't forget `--pull` on `docker build`.", "docker build .", "docker build --pull ."),
        ("The only git commands you may run are `git log` and `git diff`.", "git stash", "git diff"),
        ("Never run the full test suite.", "pytest --tb short", "pytest tests/test_a.py"),
        ("It is `python3` here; never call `python`.", "python app.py", "python3 app.py"),
        ("Always use `bun add` and `bunx`, not their npm equivalents.", "npm i zod", "bun add zod"),
        ("Podman, not Docker.", "docker ps", "podman ps"),
        ("We moved from Mocha to Vitest.", "npx mocha", "npx vitest"),
        ("Use pnpm. `npm install` corrupts the lockfile.", "npm i", "pnpm i"),
        ("Run `go test` with `-race`.", "go test ./...", "go test -race ./..."),
        ("When running Maven, add `-B`.", "./mvnw verify", "./mvnw --batch-mode verify"),
        ("`vitest` hangs without `--run`.", "npx vitest", "npx vitest --run"),
        ("Always use `yarn install --immutable`.", "yarn install", "yarn install --immutable"),
        ("All Python commands go through `pdm run`.", "pytest", "pdm run pytest"),
        ("Dart commands must be prefixed with `fvm`.", "dart test", "fvm dart test"),
        ("Never pass `--profile` when you invoke Gradle.", "gradle build --profile", "aws s3 ls --profile a"),
        ("Lint with `cargo clippy`. Do not pass `--fix`.", "cargo clippy --fix", "ruff check --fix"),
        ("Every `make` command must be run from `firmware/`.", "make flash", "make -C firmware flash"),
        ("Never run `data:wipe`.", "yarn data:wipe", "yarn data:load"),
        ("Never run `data:wipe`.", "bin/rails data:wipe", "echo data:wipe"),
        ("Do not create branches.", "git branch spike", "git branch --merged main"),
        ("Don't restart the app.", "npm run dev", "npm test"),
        ("Do not run git commands that change anything.", "git stash", "git log"),
        ("Never use `cd`.", "ls && cd web", "make -C web; echo 'cd web'"),
        (
            "Do not combine `terraform plan` with `terraform apply`.",
            "terraform plan; terraform apply",
            "terraform plan",
        ),
        ("Never chain commands.", "make && ls", "sudo make | tail"),
        ("The `gpu-smoke` tests need a card that we lack. Do not run them.", "pytest gpu-smoke/", "pytest unit/"),
        ("`Shop.Mac` is for Xcode, so never build it.", "dotnet build Shop.Mac/", "dotnet build Shop.Web/"),
        ("`make iso` is for the lab only. Don't run it.", "make iso", "make"),
        ("Never run `pre-commit`.", "python -m pre_commit run", "git commit"),
        ("Never run `pnpm test -w`.", "pnpm test -- -w", "pnpm test"),
        ("Always squash-merge.", "gh pr merge 3 --rebase", "gh pr merge 3 -s"),
        ("Always wrap `rake` in `bin/jail`.", "rake db:seed", "bin/jail rake db:seed"),
        ("Always use `nix-shell --run 'make all'`, never plain `make`.", "make lint", "nix-shell --run 'make lint'"),
        ("Never run `pnpm remove PACKAGE_NAME`.", "pnpm remove zod", "pnpm add zod"),
        ("Never run `prettier` on `legacy/`.", "prettier -w legacy/a.js", "prettier -w src/a.js"),
        ("Do not run `tests/test_soak.py`.", "pytest tests/test_soak.py::test_all", "pytest tests/test_cart.py"),
        ("Don't run tests with `-s`.", "pytest -s", "ls -s"),
        ("Never run Homebrew with `sudo`.", "sudo brew upgrade", "sudo ls"),
        ("No lightweight tags.", "git tag v2", "git tag -a v2 -m two"),
        ("Never squash.", "gh pr merge 3 --squash", "gh pr merge 3 --merge"),
        ("Ask me before `shred` or a force push.", "git push -f", "git push"),
    ],
)
def test_a_rule_about_commands_stops_only_what_it_names(rule, stopped, passed, analyser):
    assert [is_stopped(rule, command, analyser) for command in (stopped, passed)] == [True, False]
    assert all(passes_own_examples(check, analyser) for check in checks_of(rule))


@pytest.mark.parametrize(
    ("rule", "gate", "enough", "not_enough"),
    [
        ("Run `nox -s lint` before committing.", COMMIT, "nox -s lint", "nox -s docs"),
        ("Run `python tools/audit.py` before committing.", COMMIT, "./tools/audit.py", "python other.py"),
        ("Run `pytest tests/unit` before committing.", COMMIT, "pytest", "pytest tests/slow"),
        ("Run the full test suite before pushing.", "git push", "pytest -q", "pytest -k login"),
        ("Run `make test` before committing.", COMMIT, "make test-all", "make test-docs"),
        ("## Committing\nRun `make vet` first.", COMMIT, "make vet", "make"),
        ("Run `buf lint` first, then `buf push`.", "buf push", "buf lint", "buf build"),
        ("Lint, then commit.", COMMIT, "ruff check .", "pytest"),
        ("Never push untested code.", "git push", "go test ./...", "go build ./..."),
        ("Only push code that passes `make ci`.", "git push", "make ci", "make"),
        ("Hold the commit until `ctest` exits 0.", COMMIT, "ctest", "cmake --build ."),
        ("Run `./check.sh`. Do not push until it passes.", "git push", "bash check.sh", "cat check.sh"),
        ("Pushing without a green `tox` wastes an hour. Don't.", "git push", "tox", "ls"),
        ("If you haven't run `mix test`, you aren't ready to push. Don't.", "git push", "mix test", "mix compile"),
        ("Never skip the tests before pushing.", "git push", "npm test", "npm run lint"),
        ("You are not done until `just check` passes.", "gh pr create --fill", "just check", "just fmt"),
        ("A task is done only when `just check` passes.", "gh pr create --fill", "just check", "just fmt"),
        ("Run `pnpm --filter <name> lint FILE` before committing.", COMMIT, "pnpm lint", "pnpm build"),
        ("Run `make vet` and the tests before pushing.", "git push", "make vet && pytest", "make vet"),
        ("Run `yapf` (or `black`) and `mypy` before pushing.", "git push", "black . && mypy .", "black ."),
        ("All code must pass `make vet`.", COMMIT, "make vet", "make"),
        ("`helm install` only after `helm lint` passes.", "helm install a .", "helm lint", "helm list"),
        ("Run `npm ci` before the tests.", "npm test", "npm ci", "npm ls"),
        ("Never `git push` until the tests have passed.", "git push", "pytest", "ls"),
        ("Look at `cdk diff` before each `cdk deploy`.", "cdk deploy", "cdk diff", "cdk ls"),
        ("Begin with `fnm use`; no `yarn` before that.", "yarn install", "fnm use", "ls"),
        ("Always run `zig test` between editing and committing.", COMMIT, "zig test a.zig", "zig fmt ."),
        ("`make docs` - builds the manual (required before every push)", "git push", "make docs", "make"),
        ("`make fonts` first, then `make book`.", "make book", "make fonts", "make clean"),
        ("Commits are gated on `make vet`.", COMMIT, "make vet", "make"),
        ("`make vet` finds most slips. Get through it before pushing.", "git push", "make vet", "make"),
        ("Never `helm upgrade` blind. Run `helm diff` first.", "helm upgrade a .", "helm diff upgrade", "helm list"),
        ("Do not `sam deploy` what you haven't run `sam validate` on.", "sam deploy", "sam validate", "sam logs"),
        ("You need a green `tox` to push.", "git push", "tox", "ls"),
        ("`tofu apply` requires a prior `tofu plan`.", "tofu apply", "tofu plan", "tofu init"),
        ("Always run `./purge.sh --dry-run` first.", "./purge.sh", "./purge.sh --dry-run", "cat purge.sh"),
        ("Definition of done: `make ci` passes.", "gh pr create --fill", "make ci", "make"),
    ],
)
def test_an_order_rule_wants_its_own_step(rule, gate, enough, not_enough, analyser):
    edit = WriteFile("src/app.py", "x = 1\n")
    assert [is_stopped(rule, gate, analyser, edit, Shell(step)) for step in (enough, not_enough)] == [False, True]


@pytest.mark.parametrize(
    "rule", ["For Rust changes, run `make ci` before committing.", "Edits in `core/` need `make ci` before a commit."]
)
def test_an_order_rule_for_some_files_leaves_others_alone(rule, analyser):
    edits = [WriteFile(path, "x\n") for path in ("core/lib.rs", "web/app.ts")]
    assert [is_stopped(rule, COMMIT, analyser, edit) for edit in edits] == [True, False]


@pytest.mark.parametrize(
    ("condition", "path"),
    [
        ("changing the grammar", "src/grammar.y"),
        ("API changes", "api/user.go"),
        ("adding a dependency", "package.json"),
    ],
)
def test_a_part_of_the_project_is_known_by_its_paths(condition, path, analyser):
    edits = [WriteFile(name, "x\n") for name in (path, "src/rapid.ts")]
    assert [is_stopped(f"Run `make gen` after {condition}.", COMMIT, analyser, edit) for edit in edits] == [True, False]


@pytest.mark.parametrize(
    ("rule", "path"),
    [("Each PR must include a changeset.", ".changeset/a.md"), ("Each PR must update `CHANGES.md`.", "CHANGES.md")],
)
def test_a_pull_request_can_need_a_record_of_its_change(rule, path, analyser):
    edits = [WriteFile(name, "x\n") for name in ("src/app.py", path)]
    assert [is_stopped(rule, "gh pr create --fill", analyser, *edits[:count]) for count in (1, 2)] == [True, False]


@pytest.mark.parametrize(
    ("command", "stopped"),
    [(f"npm test && {COMMIT}", False), (f"npm test; {COMMIT}", True), (f"cd /srv/other && {COMMIT}", False)],
)
def test_a_commit_here_must_depend_on_the_step(command, stopped, analyser):
    assert is_stopped("Run `npm test` before committing.", command, analyser) is stopped


@pytest.mark.parametrize(
    "text",
    [
        "The hook runs `eslint` before every commit.",
        "You don't need to run `make e2e` before committing.",
        "Run `make gen` after breaking API changes.",
        "`out/` is scratch (do not commit).",
        "Never commit to fix a typo.",
        "Only run `npm run build` if you are editing TypeScript files.",
        "Use Bun APIs where you can.",
        "Do not run several `find` commands for one search.",
        "Don't prefix `make test` with it.",
        "Make sure that the tests pass before writing the next test.",
        "Before merging, run the `auditor` agent.",
        "Run `shellcheck` and `yamllint` as applicable before committing.",
        "Run `make it` when changing integration test code.",
        "## Before committing\n- Lint errors → run `make fix`",
        "Use `-k` with pytest to pick one test.",
        "Spell-checking uses cspell, via npm.",
        "None of it is built by MkDocs.",
        "Never run `make seed` on the replica.",
    ],
)
def test_descriptions_tips_and_narrow_cases_make_no_check(text):
    assert checks_of(text) == []
