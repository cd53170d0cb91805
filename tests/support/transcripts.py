import json


def write_past_session(user_home, name, calls, *, cwd, at, branch="work"):
    """Add to a Claude Code transcript; each call is a tool's name and arguments, and succeeded."""
    folder = user_home / ".claude" / "projects" / "shop"
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / f"{name}.jsonl").open("a") as file:
        for number, (tool, arguments) in enumerate(calls):
            call_id = f"{name}-{at.timestamp()}-{number}"
            use = {"type": "tool_use", "id": call_id, "name": tool, "input": arguments}
            result = {"type": "tool_result", "tool_use_id": call_id, "content": ""}
            for kind, block in (("assistant", use), ("user", result)):
                row = {"type": kind, "cwd": str(cwd), "gitBranch": branch, "timestamp": at.isoformat()}
                print(json.dumps({**row, "sessionId": name, "message": {"id": call_id, "content": [block]}}), file=file)


def bash(command):
    return "Bash", {"command": command}
