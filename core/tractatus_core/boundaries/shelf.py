"""The packs in force: the built-in ones, the person's own, and the project's."""

import os
import tomllib
from functools import cache, lru_cache
from typing import NamedTuple

from pydantic import BaseModel, ValidationError

from tractatus_core.basics import Basics
from tractatus_core.boundaries.catalogue import Catalogue
from tractatus_core.boundaries.pack import PROJECT_FILE, Pack
from tractatus_core.boundaries.patterns import compiled
from tractatus_core.errors import BadInput, TooLarge
from tractatus_core.files import read_text
from tractatus_resources import load_all

LARGEST_PACK = 200_000
PROJECT_PACK = "project"


class Shelved(NamedTuple):
    catalogues: list[Catalogue]
    problems: list[str]


@cache
def built_in() -> Catalogue:
    return Catalogue({name: Pack(**data) for name, data in load_all("boundaries").items()})


@lru_cache(maxsize=64)
def read_pack(name: str, text: str) -> Catalogue:
    """Its entries are named `pack.entry`, so that none can stand in for a built-in one."""
    if len(text) > LARGEST_PACK:
        raise TooLarge(f"The pack is larger than the limit of {LARGEST_PACK:,} characters.")
    try:
        pack = Pack.model_validate(tomllib.loads(text))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadInput(f"The pack is not valid TOML: {error}.") from None
    except ValidationError as error:
        problem = error.errors()[0]
        raise BadInput(f"In the pack, {'.'.join(map(str, problem['loc']))}: {problem['msg']}.") from None
    for entry in pack.entries.values():
        for pattern in (*entry.except_sql, *entry.except_requests, entry.replaced_by, *sum(entry.adds_together, ())):
            compiled(pattern)
    entries = {f"{name}.{key}": entry for key, entry in pack.entries.items()}
    return Catalogue({name: pack.model_copy(update={"title": pack.title or name, "entries": entries})})


class _OwnPack(BaseModel):
    name: str
    pack_toml: str


class Shelf:
    def __init__(self, basics: Basics) -> None:
        self._stored = basics.documents("pack", _OwnPack)
        self.own = {pack.name: pack.pack_toml for pack in self._stored.all()}

    def add(self, name: str, text: str) -> None:
        self._stored.save(name, _OwnPack(name=name, pack_toml=text))
        self.own = {**self.own, name: text}

    def remove(self, name: str) -> None:
        self._stored.remove(name)
        self.own = {key: text for key, text in self.own.items() if key != name}

    def at(self, root: str) -> Shelved:
        """A pack that cannot be read is left out and reported: a cloned file must not lock anyone out."""
        shelved = Shelved([built_in()], [])
        for name in (*self.own, PROJECT_PACK):
            path = os.path.join(root, PROJECT_FILE) if name == PROJECT_PACK else f"the pack {name}"
            try:
                if text := read_text(path, LARGEST_PACK) if name == PROJECT_PACK else self.own.get(name):
                    shelved.catalogues.append(read_pack(name, text))
            except BadInput as error:
                shelved.problems.append(f"Tractatus is not enforcing {path}. {error}")
        return shelved
