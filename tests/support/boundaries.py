"""Holding the examples of boundary packs against the core. Their commands are never run."""

from os.path import expanduser

from tests.support.projects import git, make_project, write_files
from tractatus_core import events
from tractatus_core.boundaries.examples import action_of, as_example, files_of


def busy_project(folder):
    """On `work`, with an edit in src/app.py, an untracked notes.md, and ignored dist/, node_modules/ and .env."""
    tracked = {".gitignore": "dist/\nnode_modules/\n.env\n", "src/app.py": "A = 1\n", "docs/guide.md": "# Guide\n"}
    make_project(folder, tracked)
    git(folder, "branch", "main")
    env = "PORT=3000\nAPI_TOKEN=k8Vq2mZx7RtB4nLw9PdF\n"
    write_files(folder, {"src/app.py": "A = 2\n", "notes.md": "Ideas\n", ".env": env})
    write_files(folder, {"dist/app.js": "1\n", "node_modules/pad/index.js": "1\n"})
    return folder


def crossed(agent, given):
    """The names of the boundaries that an example crosses. `~` in a path is the scratch home."""
    example = as_example(given)
    example = example.model_copy(update={key: expanduser(getattr(example, key)) for key in ("read", "write")})
    files = {agent.project / expanduser(name): text for name, text in files_of(example).items()}
    before = {path: path.read_text() if path.exists() else None for path in files}
    write_files(agent.project, files)
    verdict = agent.core.governor.check(events.ToolRequested(agent.caller, "Tool", action_of(example)))
    for path, text in before.items():
        path.unlink() if text is None else path.write_text(text)
    return [finding.rule_id for finding in verdict.findings if finding.service == "boundaries"]


def pack_naming(word):
    entry = f'statement = "Only a person runs payctl {word}."\ncommands = ["payctl {word}"]'
    examples = f'stops = ["payctl {word}"]\npasses = ["payctl list"]'
    return f'[entries.pay]\nseverity = "HIGH"\ninstead = "Ask."\nvalues = ["human agency"]\n{entry}\n{examples}\n'
