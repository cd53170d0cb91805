"""The log, search and backups."""

import os
import tempfile
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import FileResponse, StreamingResponse
from pydantic import BaseModel, Field
from starlette.background import BackgroundTask

from tractatus_core.records.activity import LogFilter
from tractatus_core.records.export import Format, export_log
from tractatus_core.records.library import Kind, Match
from tractatus_core.store import snapshots
from tractatus_core.store.audit import LoggedEntry
from tractatus_core.store.backups import copy_database
from tractatus_core.store.chain import Integrity
from tractatus_localapi.serving import TheCore

router = APIRouter(tags=["records"])

LARGEST_PAGE = 10_000


class LogQuery(LogFilter):
    limit: int = Field(default=50, ge=1, le=LARGEST_PAGE)
    before: int | None = Field(default=None, ge=1, lt=2**53)


class SearchResults(BaseModel):
    decisions: list[LoggedEntry]
    pages: list[Match]
    problem: str


@router.get("/v1/log")
def entries(query: Annotated[LogQuery, Query()], core: TheCore) -> list[LoggedEntry]:
    """Newest first. For the next page, pass the last id as `before`."""
    return core.records.activity.find(query, query.limit, query.before)


@router.get("/v1/log/verify")
def verify(core: TheCore) -> Integrity:
    return core.basics.audit.verify()


@router.get("/v1/log/export", response_class=StreamingResponse)
def export(core: TheCore, format: Format = "jsonl") -> StreamingResponse:
    """The whole log, oldest first."""
    media_type = "text/csv" if format == "csv" else "application/jsonl"
    return StreamingResponse(export_log(core.basics.audit, format), media_type=media_type)


@router.get("/v1/search")
def search(
    text: Annotated[str, Query(min_length=1, max_length=1_000)],
    core: TheCore,
    kind: Kind | None = None,
    limit: Annotated[int, Query(ge=1, le=200)] = 20,
) -> SearchResults:
    """Decisions, deliberations and the projects' Markdown docs; with `kind`, only that kind of page."""
    decisions = [] if kind else core.records.activity.find(LogFilter(text=text), limit)
    return SearchResults(
        decisions=decisions, pages=core.records.search(text, limit, kind), problem=core.records.problem
    )


@router.get("/v1/backup", response_class=FileResponse)
def backup(core: TheCore, files: bool = False) -> FileResponse:
    """A copy of the store; with `files`, the file backups of "Back up first" are in it too."""
    home = core.basics.home
    descriptor, name = tempfile.mkstemp(dir=home.folder, prefix="backup-")
    os.close(descriptor)
    try:
        copy_database(home.database, Path(name))
        if files:
            snapshots.pack(home.snapshots, Path(name))
    except Exception:
        os.unlink(name)
        raise
    return FileResponse(name, media_type="application/vnd.sqlite3", background=BackgroundTask(os.unlink, name))
