"""A code block that draws a tree of files. A comment beside an entry may be a rule about it."""

import re
from collections.abc import Iterator

from tractatus_core.rules.compiler.tokens import any_has, tokens_of

MOST_ENTRIES_READ = 200

_ENTRY = re.compile(r"(?P<indent>[\s│├└─|+`\\-]*+)(?P<name>[\w.*@\[\]/-]++)(?:\s+(?:#|//|←|<-+|--?|—|(?=\())\s*(.*))?")


def annotated_paths(block: str) -> Iterator[tuple[int, str]]:
    """Each entry that comes with a ban, as a sentence about its path, with its offset."""
    folders: dict[int, str] = {}  # by depth
    lines = block.splitlines()[:MOST_ENTRIES_READ]
    has_one_top = sum(line[:1].isalnum() or line[:1] in ("/", ".") for line in lines) == 1
    for offset, line in enumerate(lines):
        if not (entry := _ENTRY.fullmatch(line.rstrip())) or not re.search(r"[./]", entry["name"]):
            continue
        depth, name, remark = len(entry["indent"]), entry["name"], entry[3] or ""
        folders = {outer: folder for outer, folder in folders.items() if outer < depth}
        if any_has(tokens_of(remark), "cue:forbid", "verdict:untouchable"):
            yield offset, f"`{''.join(folders.values())}{name}`: {remark}"
        is_project = has_one_top and not depth  # the top may be the project's own folder, which no path starts with
        if name.endswith("/") and not (is_project and not any_has(tokens_of(name[:-1]), "sign:inner_folder")):
            folders[depth] = name
