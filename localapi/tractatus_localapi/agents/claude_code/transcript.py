"""What the rows of a Claude Code transcript say."""

import re
from collections.abc import Iterator
from contextlib import suppress

from pydantic import ValidationError

from tractatus_core.sessions.transcript import Called, Compacted, Fact, Padded, Prompted, Replied, Returned, Usage
from tractatus_localapi.agents.claude_code.actions import action_of
from tractatus_localapi.agents.tools import Json, text_of

_PEOPLE = ("human", "sdk")
_TOKEN_COUNTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
# The client's record of what happened at the terminal, filed as if the user had said it.
_NO_PROMPT = ("<command-name>", "<local-command-", "<bash-", "[Request interrupted")
_FROM_THE_AGENT = ("<task-notification>", "<teammate-message", "Stop hook feedback:", "Implement the following plan:")
_SLASH_COMMAND = re.compile(r"<command-name>([^<]*)</command-name>(?:\s*<command-args>(.*)</command-args>)?", re.DOTALL)


def facts_in(row: Json) -> Iterator[Fact]:
    # A subagent's own file names it in every row. Early clients mixed its rows into the parent's file instead.
    if row.get("isSidechain") and "agentId" not in row:
        return
    match row:
        case {"type": "assistant", "message": dict(message)}:
            yield from _reply(row, message)
        case {"type": "user", "message": {"content": [{"type": "tool_result"}, *_] as blocks}}:
            for block in blocks:
                if block["type"] == "tool_result":
                    yield Returned(block["tool_use_id"], not block.get("is_error"), text_of(block.get("content")))
        case {"type": "user"}:
            yield from _prompt(row, text_of(row.get("message", {}).get("content")))
        case {"type": "system", "subtype": "compact_boundary"}:
            sizes = row.get("compactMetadata", {})
            automatic = sizes.get("trigger") != "manual"
            yield Compacted(int(sizes.get("postTokens", 0)), int(sizes.get("preTokens", 0)), automatic)
        case {"attachment": {"type": "queued_command", "prompt": prompt}}:
            text = text_of(prompt)
            origin = row["attachment"].get("origin", {}).get("kind")
            yield Prompted("", text, origin in _PEOPLE if origin else _looks_typed(row, text))


def _reply(row: Json, message: Json) -> Iterator[Fact]:
    # A reply that the client made up itself, such as an error, counts nothing.
    if tokens := sum((message.get("usage") or {}).get(name) or 0 for name in _TOKEN_COUNTS):
        yield Usage(tokens, str(message.get("model", "")))
    content = message.get("content")
    if not content or message.get("model") == "<synthetic>":
        return
    yield Replied(str(message.get("id") or row.get("uuid", "")), text_of(content))
    cwd, branch, at = (str(row.get(name) or "") for name in ("cwd", "gitBranch", "timestamp"))
    for block in content:
        match block:
            case {"type": "thinking", "thinking": str(thought)} if thought:
                yield Padded(len(thought))
            case {"type": "tool_use", "id": str(call_id), "name": str(tool), "input": dict(arguments)}:
                with suppress(ValidationError):  # the client rejected such a call too
                    yield Called(call_id, tool, action_of(tool, arguments), cwd, branch, at)


def _prompt(row: Json, text: str) -> Iterator[Fact]:
    if text.startswith("<command-message>") and (command := _SLASH_COMMAND.search(text)):
        text = " ".join(filter(None, command.groups()))
    if row.get("isCompactSummary"):
        return
    prompt_id = str(row.get("promptId") or "")
    if text.startswith(_NO_PROMPT) or (row.get("isMeta") and "turnOrigin" not in row):
        yield Padded(len(text))
    elif "turnOrigin" in row:
        yield Prompted(prompt_id, text, row["turnOrigin"] in _PEOPLE and not row.get("isSidechain"))
    elif text:
        yield Prompted(prompt_id, text, _looks_typed(row, text))


def _looks_typed(row: Json, text: str) -> bool:
    """For older clients, which do not say who wrote a prompt."""
    return not (row.get("isSidechain") or row.get("origin") or text.startswith(_FROM_THE_AGENT))
