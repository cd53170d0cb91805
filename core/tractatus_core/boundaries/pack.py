"""A pack of boundaries, as its TOML file states it. docs/boundaries.md explains the fields."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from tractatus_core.boundaries.settings import Severity
from tractatus_core.context import Context

PROJECT_FILE = ".tractatus/boundaries.toml"
Patterns = tuple[str, ...]


class _Strict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Example(_Strict):
    """One tool call. Where a pack gives a plain string, that is `command`."""

    command: str = ""
    read: str = ""
    write: str = ""  # a path, which gets the text `new`, and held `old` if that is given
    old: str | None = None
    new: str = ""
    mcp: str = ""  # "server.tool", called with `arguments`
    arguments: dict[str, Any] = {}
    files: dict[str, str] = {}  # that exist beforehand
    setup: str = ""  # a script with which the test suite prepares its repository; Tractatus never runs it


class Entry(_Strict):
    severity: Severity
    statement: str
    values: tuple[str, ...] = Field(min_length=1)
    instead: str
    # Command patterns
    commands: Patterns = ()
    pipelines: tuple[tuple[str, str], ...] = ()
    prints: Patterns = ()
    variables: Patterns = ()
    unless: Patterns = ()
    # RE2 patterns for what a call asks of a database or a service
    sql: Patterns = ()
    except_sql: Patterns = ()
    code: Patterns = ()
    requests: Patterns = ()
    except_requests: Patterns = ()
    tools: Patterns = ()
    # RE2 patterns for what it does to files
    adds: Patterns = ()
    adds_together: tuple[Patterns, ...] = ()
    removes: Patterns = ()
    replaced_by: str = ""
    replaces: Patterns = ()
    switches_on: Patterns = ()
    rewords: Patterns = ()
    spares_throwaway: bool = False
    spares_local: bool = False
    stops: tuple[str | Example, ...] = Field(min_length=1)
    passes: tuple[str | Example, ...] = Field(min_length=1)


class Pack(_Strict):
    title: str = ""
    entries: dict[str, Entry] = {}
    severities: dict[str, Severity] = {}  # of other packs or their entries; these can only be raised


class Crossing(NamedTuple):
    """A call's crossing of one boundary."""

    entry: str
    evidence: str  # completes "It ...": "deletes src, which holds uncommitted work"
    at_risk: tuple[str, ...] = ()
    instead: str = ""  # where it can be more exact than the entry's


# Finds what patterns cannot. It names entries of the built-in packs, and runs on every call, so it must leave early.
Detector = Callable[[Context], Iterable[Crossing]]
