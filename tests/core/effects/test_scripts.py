import json

import pytest

from tests.support.projects import write_files

_DEV = """#!/usr/bin/env bash
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"
while [ $# -gt 0 ]; do
  case "$1" in
    --dry-run) exit 0 ;;
    *) verb=$1; shift ;;
  esac
done
if [ "$verb" = ship ]; then ship; else ls; fi
"""
FILES = {
    "tools/dev": _DEV,
    "tools/lib.sh": "ship() { git push; }",
    "tools/ship.py": "import os\ndef main():\n    os.system('git push')\nif __name__ == '__main__':\n    main()\n",
    "tools/cli.py": "import os, sys\nif sys.argv[1] == 'ship':\n    os.system('git push')\n",
    "tools/ship.ts": "import { $ } from 'bun';\n// it's quick\nawait $`git push`;\n",
    "tools/broken.sh": "git push\nif ( then\n",
    "tools/again.sh": "bash tools/again.sh; bash tools/again.sh; git push",
    "package.json": json.dumps(
        {"workspaces": ["apps/*"], "scripts": {"prego": "npm run g -- push", "go": "ls", "g": "git", "test": "ls"}}
    ),
    "apps/web/package.json": json.dumps({"name": "@shop/web", "scripts": {"ship": "git push"}}),
    "Makefile": "GIT ?= git\n.PHONY: test\ntest:\n\tls\nrelease: test ship\nship:\n\t@$(GIT) \\\n\t  push\n",
    "justfile": "test:\n  ls\n\ngit verb='status': test\n  git {{ verb }}\n",
    "mise.toml": "[tasks.ship]\nrun = 'git push'\n[tasks.release]\ndepends = ['ship']\n",
    "Taskfile.yml": "tasks:\n  ship:\n    cmds:\n      - git push\n",
}


def pushes(effects):
    assert not effects.syntax_error
    return [run for run in effects.runs if (run.program, run.words) == ("git", ("push",))]


@pytest.mark.parametrize(
    ("command", "script"),
    [
        ("./tools/dev ship", "tools/dev"),
        ("cd tools && bash dev ship", "dev"),
        ("uv run tools/ship.py", "tools/ship.py"),
        ("python tools/cli.py ship", "tools/cli.py"),
        ("bun tools/ship.ts", "tools/ship.ts"),
        ("sh tools/broken.sh", "tools/broken.sh"),
        ("bash tools/again.sh", "tools/again.sh"),
        ("cd tools && npm run go", "npm run go"),
        ("pnpm --filter web ship", "pnpm run ship"),
        ("yarn workspace @shop/web ship", "yarn run ship"),
        ("make release", "make ship"),
        ("just git push", "just git"),
        ("mise run release", "mise run ship"),
        ("task ship", "task ship"),
        ("echo 'git push' > new.sh; sh new.sh", ""),
    ],
)
def test_scripts_are_followed_and_named(effects_of, tmp_path, command, script):
    write_files(tmp_path, FILES)
    assert {run.script for run in pushes(effects_of(command))} == {script}


@pytest.mark.parametrize(
    "command",
    [
        "./tools/dev test",
        "./tools/dev ship --dry-run",
        "cat tools/dev",
        "python tools/cli.py test",
        "npm test",
        "make",
        "make -n ship",
        "just git",
    ],
)
def test_only_the_part_that_would_run_counts(effects_of, tmp_path, command):
    write_files(tmp_path, FILES)
    assert not pushes(effects_of(command))


def test_files_saved_on_windows_read_the_same(effects_of, tmp_path):
    for name in ("package.json", "Makefile"):
        (tmp_path / name).write_text(FILES[name], encoding="utf-8-sig", newline="\r\n")
    assert len(pushes(effects_of("npm run go; make ship"))) == 2


@pytest.mark.parametrize("text", ["{", "[]", '{"scripts": 1}', '{"scripts": {"go": 1}}', '{"scripts": {"go": "(("}}'])
def test_a_broken_task_file_refuses_nothing(effects_of, tmp_path, text):
    write_files(tmp_path, dict.fromkeys(FILES, text))
    assert not pushes(effects_of("npm run go; run-s go; pnpm -r go; make; just; mise run go; task go; ./tools/dev"))
