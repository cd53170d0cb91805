"""Searching longer texts: the projects' Markdown docs and past deliberations. Results never decide anything."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel

from tractatus_core.errors import TooLarge, TractatusError
from tractatus_core.files import is_within, read_text
from tractatus_core.git import Repository
from tractatus_core.records.activity import words_query
from tractatus_core.records.index import Index
from tractatus_core.redaction import redact

if TYPE_CHECKING:
    from tractatus_core.records.embedding import Embedder

Kind = Literal["doc", "deliberation"]

LARGEST_DOC = 1_000_000
MOST_DOCS_A_PROJECT = 5_000
_LEAST_SIMILARITY = 0.25
_EMBEDDED_CHARACTERS = 2_000


@dataclass(frozen=True)
class Page:
    ref: str  # a file's path, or a deliberation's id
    project: str
    stamp: str  # differs when the text does
    title: str
    read: Callable[[], str]


class Match(BaseModel):
    kind: Kind
    ref: str
    project: str
    title: str
    excerpt: str
    by_meaning: bool = False


class Library:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._embedder: Embedder | None = None

    def search(self, text: str, limit: int, kind: Kind | None = None) -> list[Match]:
        """Best first: by words, then, if a model is loaded, by meaning."""
        if not (words := words_query(text)):
            return []
        found = self._matches(
            "snippet(page_text, 1, '', '', '…', 24)",
            "page_text MATCH ? AND coalesce(?, kind) = kind ORDER BY rank LIMIT ?",
            [words, kind, limit],
        )
        refs = {match.ref for match in found}
        return [*found, *(match for match in self._by_meaning(text, limit, kind) if match.ref not in refs)][:limit]

    def text_of(self, match: Match) -> str:
        sql = "SELECT body FROM page JOIN page_text ON id = page_text.rowid WHERE kind = ? AND ref = ?"
        return "".join(body for (body,) in self._index.query(sql, [match.kind, match.ref]))

    def shelve(self, kind: Kind, pages: Iterable[Page]) -> None:
        """Make the index hold exactly these pages of a kind, reading only those that changed."""
        rows = self._index.query("SELECT ref, id, stamp FROM page WHERE kind = ?", [kind])
        stale = {ref: (page_id, stamp) for ref, page_id, stamp in rows}
        for page in pages:
            page_id, stamp = stale.pop(page.ref, (None, None))
            if stamp != page.stamp:
                self._put(kind, page, page_id)
        with self._index.writing() as index:
            for page_id, _ in stale.values():
                index.execute("DELETE FROM page WHERE id = ?", [page_id])
                index.execute("DELETE FROM page_text WHERE rowid = ?", [page_id])

    def embed_some(self, model: str) -> bool:
        """Give a few more pages their vectors. Returns whether any were left."""
        if model != (self._embedder.model if self._embedder else ""):
            self._embedder = None
            self._embedder = _load(model) if model else None
        if (embedder := self._embedder) is None:
            return False
        rows = self._index.query(
            "SELECT id, title || ' ' || substr(body, 1, ?) FROM page JOIN page_text ON page_text.rowid = id"
            " WHERE model IS NOT ? LIMIT 20",
            [_EMBEDDED_CHARACTERS, model],
        )
        vectors = [(model, embedder.embed(text), page_id) for page_id, text in rows]
        with self._index.writing() as index:
            index.executemany("UPDATE page SET model = ?, vector = ? WHERE id = ?", vectors)
        return bool(rows)

    def _put(self, kind: Kind, page: Page, page_id: int | None) -> None:
        text = [redact(page.title), redact(page.read())]
        with self._index.writing() as index:
            row = [page_id, kind, page.ref, page.project, page.stamp]
            saved = index.execute("REPLACE INTO page (id, kind, ref, project, stamp) VALUES (?, ?, ?, ?, ?)", row)
            index.execute("REPLACE INTO page_text (rowid, title, body) VALUES (?, ?, ?)", [saved.lastrowid, *text])

    def _by_meaning(self, text: str, limit: int, kind: Kind | None) -> Iterator[Match]:
        if (embedder := self._embedder) is None:
            return
        sql = "SELECT id, vector FROM page WHERE model = ? AND coalesce(?, kind) = kind"
        rows = self._index.query(sql, [embedder.model, kind])
        scores = embedder.similarities(text, [vector for _, vector in rows])
        for score, (page_id, _) in sorted(zip(scores, rows, strict=True), reverse=True)[:limit]:
            if score >= _LEAST_SIMILARITY:
                for match in self._matches("substr(body, 1, 160)", "id = ?", [page_id]):
                    yield match.model_copy(update={"by_meaning": True})

    def _matches(self, excerpt: str, condition: str, parameters: list[object]) -> list[Match]:
        columns = f"kind, ref, project, title, {excerpt}"
        sql = f"SELECT {columns} FROM page_text JOIN page ON id = page_text.rowid WHERE {condition}"
        return [Match(**dict(zip(Match.model_fields, row, strict=False))) for row in self._index.query(sql, parameters)]


def markdown_docs(project: str) -> Iterator[Page]:
    """A repository's Markdown files that git does not ignore."""
    repository = Repository.containing(project)
    if repository is None or repository.worktree != project:
        return
    for name in repository.files("*.md", "*.mdx")[:MOST_DOCS_A_PROJECT]:
        path = os.path.join(project, name)
        with suppress(OSError):
            if is_within(os.path.realpath(path), os.path.realpath(project)):
                status = os.stat(path)
                yield Page(path, project, f"{status.st_mtime_ns} {status.st_size}", name, partial(_doc_text, path))


def _doc_text(path: str) -> str:
    with suppress(TooLarge):
        return read_text(path, LARGEST_DOC) or ""
    return ""


def _load(model: str) -> "Embedder":
    try:
        from tractatus_core.records.embedding import Embedder
    except ImportError:
        raise TractatusError(
            "Search by meaning is not installed.", "Install Tractatus with its `meaning` extra."
        ) from None
    try:
        return Embedder(model)
    except Exception as error:  # the hub, the tokenizer and the runtime each have errors of their own
        raise TractatusError(f"The model {model} cannot be loaded: {error}") from None
