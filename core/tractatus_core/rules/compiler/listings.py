"""Code blocks that hold no code: a tree of files with a comment beside each, or rules set off as text or YAML."""

import re
from collections.abc import Iterator

from tractatus_core.rules.compiler.notations import label_of
from tractatus_core.rules.compiler.tokens import any_has, tokens_of

MOST_ENTRIES_READ = 200

_ENTRY = re.compile(r"(?P<indent>[\s│├└─|+`\\-]*+)(?P<name>[\w.*@\[\]/-]++)(?:\s+(?:#|//|←|<-+|--?|—|(?=\())\s*(.*))?")
_ORDER = re.compile(r"\s*(?:[-*] |\d+\. )?((?i:never|always|do not|don't) .*)")


def plain_orders(block: str) -> Iterator[tuple[int, str]]:
    """Each with its offset, if they make up most of the block."""
    lines = block.splitlines()[:MOST_ENTRIES_READ]
    orders = {offset: order[1] for offset, line in enumerate(lines) if (order := _ORDER.fullmatch(line))}
    if 2 * len(orders) >= sum(bool(line.strip()) for line in lines):
        yield from orders.items()


def keyed_lists(block: str) -> Iterator[tuple[int, str]]:
    """The values listed in YAML under a key such as `forbidden_commands`, each with its offset."""
    label = ""
    for offset, line in enumerate(line.strip() for line in block.splitlines()[:MOST_ENTRIES_READ]):
        if not line.startswith("- "):
            is_ban = any_has(tokens_of(line.replace("_", " "))[:1], "cue:forbid", "verdict:forbid", "label:untouchable")
            label = label_of(line[:-1]) if line.endswith(":") and is_ban else ""
        elif label:
            value = line[2:].partition(" #")[0].strip("'\" ")
            yield offset, f"{label} {value}" if value[:1].isupper() or "`" in value else f"{label} `{value}`"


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
        if name.endswith("/") and not (is_project and not any_has(tokens_of(name[:-1]), "hint:inner_folder")):
            folders[depth] = name
