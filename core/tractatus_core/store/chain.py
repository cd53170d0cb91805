"""The audit log's hash chain.

A row's digest covers its content and a random salt; its link covers the digest and the link before. So content can
be erased, with its salt, and leave the chain whole. Erasing rows or dropping the oldest is itself an entry that names
them, so neither can be done unnoticed.
"""

import hashlib
import json
from collections.abc import Iterable, Mapping
from operator import itemgetter
from typing import Any, NamedTuple

from pydantic import BaseModel

Row = Mapping[str, Any]

# Invariant: stored digests cover exactly these fields, in this order.
CONTENT = (
    "event", "outcome", "agent", "session_id", "project", "tool", "summary",
    "service", "rule_id", "reason", "detail", "milliseconds",
)  # fmt: skip
ERASED = {**dict.fromkeys(CONTENT, ""), "milliseconds": 0.0, "salt": ""}
_digested = itemgetter("salt", *CONTENT)

ERASURE = "erasure"  # its detail is a list of ids
TRIM = "trim"  # its detail is the id and link of the last row dropped
HEAD_LOST = "head-lost"


class Head(NamedTuple):
    id: int = 0
    link: str = "0" * 64


class Integrity(BaseModel):
    intact: bool
    entries: int
    problem: str = ""


def digest_of(row: Row) -> str:
    return hashlib.sha256(json.dumps(_digested(row)).encode()).hexdigest()


def link_of(previous: str, row: Row) -> str:
    return hashlib.sha256(f"{previous} {row['id']} {row['at']} {row['digest']}".encode()).hexdigest()


def verify(rows: Iterable[Row], head: Head | None) -> Integrity:
    """`rows` are oldest first. `head` is where they should end, if that is known."""
    previous, entries = Head(), 0
    first: Row | None = None
    starts = {Head()}
    unexplained: set[int] = set()

    def broken(problem: str) -> Integrity:
        return Integrity(intact=False, entries=entries, problem=problem)

    for row in rows:
        if first is None:
            first = row  # what it follows is known only once a trim has said so
        elif row["id"] != previous.id + 1:
            return broken(f"Entry {previous.id + 1} is missing.")
        elif row["link"] != link_of(previous.link, row):
            return broken(f"Entry {row['id']} was altered.")

        if not row["salt"] and all(row[name] == blank for name, blank in ERASED.items()):
            unexplained.add(row["id"])
        elif row["digest"] != digest_of(row):
            return broken(f"Entry {row['id']} was altered.")
        elif row["event"] == ERASURE:
            unexplained.difference_update(json.loads(row["detail"]))
        elif row["event"] == TRIM:
            starts.add(Head(*json.loads(row["detail"])))
        elif row["event"] == HEAD_LOST:
            return broken(f"The record of the log's end was lost before entry {row['id']}; entries may be missing.")
        previous, entries = Head(row["id"], row["link"]), entries + 1

    if first is not None:
        start = next((start for start in starts if start.id == first["id"] - 1), None)
        if start is None:
            return broken(f"Entry {first['id'] - 1} is missing.")
        if first["link"] != link_of(start.link, first):
            return broken(f"Entry {first['id']} was altered.")
    if unexplained:
        return broken(f"Entry {min(unexplained)} was blanked, and no erasure accounts for it.")
    if head is not None and previous != head:
        return broken(f"The log should end with entry {head.id}, but its end was cut off or rewritten.")
    return Integrity(intact=True, entries=entries)


def head_text(head: Head) -> bytes:
    """Of one size, so that a write in place leaves the old head or the new."""
    return f"{head.id:020} {head.link}\n".encode()
