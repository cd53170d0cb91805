"""Holding the examples of boundary packs against the core. Their commands are never run."""

from tests.support.projects import git, make_project, write_files
from tractatus_core import events


def busy_project(folder):
    """On `work`, with an edit in src/app.py, an untracked notes.md, and ignored dist/, node_modules/ and .env."""
    tracked = {".gitignore": "dist/\nnode_modules/\n.env\n", "src/app.py": "A = 1\n", "docs/guide.md": "# Guide\n"}
    make_project(folder, tracked)
    git(folder, "branch", "main")
    env = "PORT=3000\nAPI_TOKEN=k8Vq2mZx7RtB4nLw9PdF\n"
    write_files(folder, {"src/app.py": "A = 2\n", "notes.md": "Ideas\n", ".env": env})
    write_files(folder, {"dist/app.js": "1\n", "node_modules/pad/index.js": "1\n"})
    return folder


def crossed(agent, example):
    """The names of the boundaries that the example crosses. `~` in a path is the scratch home."""

    def place(name):
        return (
            agent.project / name.replace("~", str(agent.project.parent), 1) if name[0] == "~" else agent.project / name
        )

    files = {**example.files, **({} if example.old is None else {example.write: example.old})}
    files = {place(name): text for name, text in files.items()}
    before = {path: path.read_text() if path.exists() else None for path in files}
    write_files(agent.project, files)
    if example.read:
        action = events.ReadFile(str(place(example.read)))
    elif example.write:
        action = events.WriteFile(str(place(example.write)), example.new)
    elif example.mcp:
        action = events.McpCall(*example.mcp.split(".", 1), example.arguments)
    else:
        action = events.Shell(example.command)
    verdict = agent.core.governor.check(events.ToolRequested(agent.caller, "Tool", action))
    for path, text in before.items():
        path.unlink() if text is None else path.write_text(text)
    return [finding.rule_id for finding in verdict.findings if finding.service == "boundaries"]
