"""Secrets written into a project's files."""

from collections.abc import Iterator
from typing import Literal

from tractatus_core.boundaries.secret_text import holds_real_secret
from tractatus_core.rules.checks import file_sets
from tractatus_core.rules.checks.base import BaseCheck, Cues, Examples, Violation, write_examples
from tractatus_core.rules.checks.content import in_places
from tractatus_core.rules.checks.file_sets import FileSet
from tractatus_core.rules.checks.scene import Scene


class HardCodedSecret(BaseCheck):
    """A key, token or password written into a file."""

    kind: Literal["secret"] = "secret"
    paths: tuple[FileSet, ...] = ()
    except_paths: tuple[FileSet, ...] = ()

    def describe(self) -> str:
        return f"writing a key, token or password{in_places(self.paths, self.except_paths) or ' in a file'}"

    def examples(self) -> Examples:
        path = file_sets.sample(self.paths or ("@code",), self.except_paths)
        return write_examples(path, 'password = "q7Lw2-Zr9x-Vb41"', 'password = environment("PASSWORD")')

    def cues(self) -> Cues:
        return Cues(paths=[""])

    def violations(self, scene: Scene) -> Iterator[Violation]:
        for change in scene.written(self.paths, self.except_paths):
            name = scene.name(change.path)
            is_its_home = file_sets.is_among(name, ("@env",)) and not self.paths
            if not is_its_home and holds_real_secret("\n".join(change.added.values())):
                yield Violation(f"writes a secret in {name}", "Read it from the environment.")
