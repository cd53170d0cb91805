"""What the rows of a Gemini CLI transcript say. A reply's row is written again, whole, each time that it changes."""

import re
from collections.abc import Iterator
from contextlib import suppress

from pydantic import ValidationError

from tractatus_core.sessions.transcript import Called, Fact, Prompted, Replied, Returned, Usage
from tractatus_localapi.agents.gemini.actions import action_of, result_of
from tractatus_localapi.agents.tools import Json, nested, text_of

_NOT_TYPED = re.compile(r"<(hook_context|session_context|state_snapshot)>.*?(?:</\1>|\Z)", re.DOTALL)
_FILES_NAMED = "--- Content from referenced files ---"
_FINISHED = ("success", "error", "cancelled")


def typed_part(prompt: str) -> str:
    """Gemini mixes into a prompt what hooks said, our own reminders included, and the files that it names."""
    return _NOT_TYPED.sub("", prompt).partition(_FILES_NAMED)[0].strip()


def facts_in(row: Json) -> Iterator[Fact]:
    match row:
        case {"type": "user", "content": content} if text := typed_part(text_of(content)):
            yield Prompted("", text, True)
        case {"type": "gemini"}:
            if tokens := nested(row, "tokens", "input"):
                yield Usage(int(tokens), str(row.get("model", "")))
            yield Replied(str(row.get("id")), text_of(row.get("content")))
            for call in row.get("toolCalls") or ():
                if call["status"] in _FINISHED:
                    with suppress(ValidationError):  # the client rejected such a call too
                        yield from _call(call, str(call.get("timestamp") or row.get("timestamp") or ""))


def _call(call: Json, at: str) -> Iterator[Fact]:
    tool, arguments = call["name"], call.get("args") or {}
    yield Called(call["id"], tool, action_of(tool, arguments), at=at)
    response = nested(next(iter(call.get("result") or ()), None), "functionResponse", "response")
    text = text_of(nested(response, "error") or nested(response, "output"))
    yield Returned(call["id"], *result_of(tool, arguments, text, is_error=call["status"] != "success"))
