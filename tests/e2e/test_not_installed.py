"""A hook that ends without reading a large payload breaks the agent's pipe, which must not count as a failure."""

import pytest

LINE = "word " * 199 + "end.\n"
LARGE = LINE * 400
PATCH = "*** Begin Patch\n*** Add File: large.txt\n" + f"+{LINE}" * 400 + "*** End Patch\n"


# Gemini CLI is left out: it takes minutes over a call of this size.
@pytest.mark.parametrize("name", ["claude-code", "codex"])
def test_a_large_call_runs_where_there_is_no_relay(name, request, installation, project):
    installation.cli("connect", name)
    installation.home.relay_link.unlink()
    write = {"tool": "Write", "input": {"file_path": str(project / "large.txt"), "content": LARGE}}
    step = {"tool": "apply_patch", "input": PATCH} if name == "codex" else write

    request.getfixturevalue(name.removesuffix("-code"))(step)

    assert (project / "large.txt").read_text() == LARGE
