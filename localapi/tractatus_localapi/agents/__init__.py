"""One adapter for each agent: its payloads, replies, settings file and transcript."""

from tractatus_core.errors import NotFound
from tractatus_localapi.agents.adapter import Adapter
from tractatus_localapi.agents.claude_code import ClaudeCode

ADAPTERS: dict[str, Adapter] = {adapter.name: adapter for adapter in [ClaudeCode()]}


def adapter_named(name: str) -> Adapter:
    if name not in ADAPTERS:
        raise NotFound(f"Tractatus knows no agent named {name!r}.", f"It knows: {', '.join(ADAPTERS)}.")
    return ADAPTERS[name]
