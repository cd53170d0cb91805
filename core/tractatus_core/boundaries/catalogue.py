"""Packs, made ready to be held against calls."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from tractatus_core.boundaries.commands import CommandIndex, CommandLine, any_of, quoted
from tractatus_core.boundaries.edits import EditPatterns
from tractatus_core.boundaries.exposure import output_is_seen
from tractatus_core.boundaries.pack import Crossing, Entry, Pack
from tractatus_core.boundaries.patterns import TERMS, PatternSet, found, is_local, is_throwaway
from tractatus_core.boundaries.requests import request_of
from tractatus_core.boundaries.source_text import SourceText
from tractatus_core.boundaries.sql import lasting_statements
from tractatus_core.context import Context
from tractatus_core.effects.model import Run
from tractatus_core.events import McpCall, ToolEvent
from tractatus_core.text import one_line

_DATABASES = TERMS["databases"]
_is_sql_client = any_of(_DATABASES["clients"])
_is_console = any_of(_DATABASES["consoles"])


class Boundary(NamedTuple):
    pack: str
    title: str
    entry: Entry


class Catalogue:
    def __init__(self, packs: Mapping[str, Pack]) -> None:
        self.packs = packs
        self.boundaries = {
            name: Boundary(key, pack.title, entry)
            for key, pack in packs.items()
            for name, entry in pack.entries.items()
        }
        self._entries = {name: boundary.entry for name, boundary in self.boundaries.items()}
        named = self._entries.items()
        self._commands = CommandIndex((p, name) for name, entry in named for p in entry.commands)
        self._pipelines = CommandIndex((b, (name, any_of([a]))) for name, entry in named for a, b in entry.pipelines)
        self._prints = CommandIndex((p, name) for name, entry in named for p in entry.prints)
        self._variables = [(p, name) for name, entry in named for p in entry.variables]
        self._sql = PatternSet((p, name) for name, entry in named for p in entry.sql)
        self._code = PatternSet((p, (name, p)) for name, entry in named for p in entry.code)
        self._requests = PatternSet((p, name) for name, entry in named for p in entry.requests)
        self._tools = PatternSet((p, name) for name, entry in named for p in entry.tools)
        self._edits = EditPatterns(self._entries)

    def crossings(self, context: Context) -> Iterator[Crossing]:
        effects = context.effects
        for position, run in enumerate(effects.runs):
            names = self._commands.matching(run)
            names += [name for name in self._prints.matching(run) if output_is_seen(position, effects.runs)]
            for name, is_source in self._pipelines.matching(run):
                names += [
                    name for n in run.fed_by if is_source(effects.runs[n]) and not self._spares(name, effects.runs[n])
                ]
            if request := request_of(run):
                names += self._in_request(str(request), request.address)
            yield from (Crossing(name, f"runs {quoted(run)}") for name in names if not self._spares(name, run))
            for term, name in self._variables if run.env else ():
                if CommandLine(run).has(term) and not self._spares(name, run):
                    yield Crossing(name, f"sets {term.partition('=')[0]}")
            yield from self._in_scripts(run)
        call = _tool_line(context)
        for query in effects.queries:
            where = " ".join(run.code for run in effects.runs if query in run.code)
            if not found(_DATABASES["not_a_script"], where):
                yield from self._in_sql(query, call.replace(json.dumps(query), ""))
                yield from self._in_code(query, "")
        for name in self._tools.matching(call) if call else ():
            if not (self._entries[name].spares_throwaway and is_throwaway(call)):
                yield Crossing(name, f"calls the tool {call.partition(' ')[0]}")
        yield from self._edits.crossings(context)

    def _spares(self, name: str, run: Run) -> bool:
        entry = self._entries[name]
        return (
            any(map(CommandLine(run).has, (TERMS["rehearsals"], *entry.unless)))
            or (entry.spares_throwaway and is_throwaway(_target(run)))
            or (entry.spares_local and bool(run.hosts) and all(map(is_local, run.hosts)))
        )

    def _in_request(self, request: str, address: str) -> Iterator[str]:
        for name in self._requests.matching(request):
            entry = self._entries[name]
            if not (entry.spares_local and is_local(address)) and not any(
                found(p, request) for p in entry.except_requests
            ):
                yield name

    def _in_scripts(self, run: Run) -> Iterator[Crossing]:
        if _is_sql_client(run):
            if CommandLine(run).has(TERMS["rehearsals"]):
                return
            names_a_file = any(" " not in word for word in run.words)
            if run.program not in _DATABASES["embedded"] or names_a_file or run.words[1:]:
                for script in _scripts(run):
                    yield from self._in_sql(script, _target(run))
        elif _is_console(run):
            for script in _scripts(run):
                yield from self._in_code(script, _target(run))
        elif run.code and not found(_DATABASES["not_a_script"], run.code):
            yield from self._in_code(run.code, _target(run))

    def _in_sql(self, script: str, target: str) -> Iterator[Crossing]:
        for statement in lasting_statements(script):
            for name in self._sql.matching(statement):
                entry = self._entries[name]
                spared = entry.spares_throwaway and is_throwaway(f"{target} {statement.partition(' SET ')[0]}")
                if not spared and not any(found(pattern, statement) for pattern in entry.except_sql):
                    yield Crossing(name, f"runs `{one_line(statement, 120)}`")

    def _in_code(self, code: str, target: str) -> Iterator[Crossing]:
        for name, pattern in self._code.matching(code):
            for match in SourceText(code, is_code=True).matches(pattern)[:1]:
                if not (self._entries[name].spares_throwaway and is_throwaway(f"{target} {match}")):
                    yield Crossing(name, f"runs `{one_line(match, 120)}`")


def _is_script(argument: str) -> bool:
    return " " in argument or "(" in argument or "\n" in argument


def _scripts(run: Run) -> list[str]:
    arguments = [re.sub(r"^(?:--[\w-]+=|-[ceQq])", "", argument) for argument in run.args]
    given = arguments if run.program == "rails" else filter(_is_script, arguments)
    return [*given, *([run.stdin] if run.stdin else [])]


def _target(run: Run) -> str:
    """The names that say what a run works on."""
    names = [argument for argument in run.args if not _is_script(argument) and not argument.endswith(".sql")]
    return " ".join([*names, *run.env.values(), *run.inherited, run.remote])


def _tool_line(context: Context) -> str:
    """An MCP call as `tool_name {arguments}`."""
    if not (isinstance(context.event, ToolEvent) and isinstance(call := context.event.action, McpCall)):
        return ""
    name = re.sub(r"(?<=[a-z])(?=[A-Z])|\W", "_", call.tool).lower()
    return f"{name} {json.dumps(call.arguments, default=str)}"
