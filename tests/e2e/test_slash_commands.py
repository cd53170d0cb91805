"""Shell inside a slash command of the real Claude Code fires a hook of its own."""

import json

from tests.support.projects import write_files


def test_each_command_is_judged(claude, installation, project):
    installation.cli("connect", "claude-code")
    installation.start("serve")
    body = "---\nallowed-tools: Bash\n---\nFirst !`touch fine`, then !`touch wrong && mongosh --port 27017`\n"
    write_files(project, {".claude/commands/connect-db.md": body})

    run = claude(prompt="/connect-db")

    assert "Use MongoDB on port 27027." in json.dumps(run["events"])
    assert [(project / name).exists() for name in ("fine", "wrong")] == [True, False]
