"""The log as a file, oldest entry first."""

import csv
import io
from collections.abc import Iterable, Iterator
from typing import Literal

from tractatus_core.store.audit import AuditLog
from tractatus_core.store.chain import CONTENT

Format = Literal["jsonl", "csv"]

_COLUMNS = ("id", "at", *CONTENT)
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def export_log(audit: AuditLog, format: Format) -> Iterator[str]:
    if format == "csv":
        yield "\ufeff" + _csv([_COLUMNS])  # without the mark, Excel misreads UTF-8
    for page in audit.pages_after(0):
        if format == "csv":
            yield _csv([_as_text(getattr(entry, column)) for column in _COLUMNS] for entry in page)
        else:
            yield "".join(f"{entry.model_dump_json()}\n" for entry in page)


def _as_text(value: object) -> object:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS) else value


def _csv(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return text.getvalue()
