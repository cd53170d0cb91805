"""The checks that the compiler makes of a folder of instruction files, and what a reader said of each."""

import hashlib
import json
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

from tractatus_core.rules.compiler.compile import read_candidates
from tractatus_core.rules.compiler.signs import signs_of

HERE = Path(__file__).parent


class Reading(NamedTuple):
    key: str  # of the sentence and the check, so a label lapses when the check changes
    author: str
    share: float  # of its statement, so that a long list counts once
    signs: set[str]
    shown: str


def labels():
    """Whether each check is right, by its key."""
    return {key: word == "right" for key, word in map(str.split, (HERE / "labels.txt").read_text().splitlines())}


def own_rules():
    return [json.loads(line) for line in (HERE / "rules.jsonl").read_text(encoding="utf-8").split("\n") if line]


def readings(folder):
    """Those of our own short rules, and of files named `OWNER+anything`. A repeated one comes once."""
    texts = [(path.name.partition("+")[0], path.read_text("utf-8", "replace")) for path in sorted(folder.iterdir())]
    texts += [(f"rule {number}", rule) for number, rule in enumerate(own_rules())]
    with ProcessPoolExecutor() as pool:
        found = [one for some in pool.map(readings_in, *zip(*texts, strict=True), chunksize=8) for one in some]
    return list({reading.key: reading for reading in reversed(found)}.values())[::-1]


def readings_in(author, text):
    candidates = read_candidates(text)
    statements = [candidate.statement for candidate in candidates]
    return [
        Reading(_key(one), author, 1 / statements.count(one.statement), signs_of(one), _shown(one))
        for one in candidates
    ]


def _key(candidate):
    check = candidate.check.model_dump_json(exclude_defaults=True, exclude={"instead", "also"})
    return hashlib.sha256(f"{candidate.statement.sentence}\n{check}".encode()).hexdigest()[:10]


def _shown(candidate):
    titles = " > ".join(passage.text for passage in candidate.passage.under)
    return f"{titles}\n{candidate.passage.text}\nstops {candidate.check.describe()}"
