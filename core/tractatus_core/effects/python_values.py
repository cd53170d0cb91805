"""The values of Python code, as far as they can be told without running it."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from tractatus_core.effects.model import UNKNOWN, is_known
from tractatus_core.effects.streams import OPAQUE, Stream, joined


@dataclass(frozen=True)
class Value:
    """A string or a path, unless it has items, a name or a mode."""

    stream: Stream = OPAQUE
    items: tuple["Value", ...] | None = None
    name: str = ""  # of a module or something in one: "os.path.join"
    mode: str = ""  # of an open file, whose path is the text

    @property
    def text(self) -> str:
        return self.stream.text

    def saying(self, text: str) -> "Value":
        return Value(self.stream.saying(text))


def text_value(text: str) -> Value:
    return Value(Stream(text))


def list_value(items: Sequence[Value]) -> Value:
    return Value(blend(items).stream, tuple(items))


def blend(values: Sequence[Value], text: str = UNKNOWN) -> Value:
    """Something made from these."""
    return Value(joined(value.stream.saying("") for value in values).saying(text))


def path_attribute(value: Value, attribute: str) -> Value:
    if attribute in ("parent", "name", "stem", "suffix") and is_known(value.text):
        return value.saying(str(getattr(PurePath(value.text), attribute)))
    return value.saying(UNKNOWN)


_Function = Callable[[list[str]], str]

# By a function's full name, or by a method's with a dot before it. They get the receiver first.
TEXT_FUNCTIONS: dict[str, _Function] = {
    **dict.fromkeys(["os.path.join", "pathlib.Path", ".joinpath"], lambda texts: os.path.join(*texts or ["."])),
    **dict.fromkeys(["str", "os.fspath", ".as_posix", ".encode", ".decode", "textwrap.dedent"], lambda texts: texts[0]),
    "os.path.dirname": lambda texts: os.path.dirname(texts[0]) if is_known(texts[0]) else UNKNOWN,
    "os.path.basename": lambda texts: os.path.basename(texts[0]),
    ".strip": lambda texts: texts[0].strip(*texts[1:2]),
    ".rstrip": lambda texts: texts[0].rstrip(*texts[1:2]),
    ".lstrip": lambda texts: texts[0].lstrip(*texts[1:2]),
    ".with_suffix": lambda texts: os.path.splitext(texts[0])[0] + texts[1],
    ".with_name": lambda texts: os.path.join(os.path.dirname(texts[0]), texts[1]),
    **dict.fromkeys(
        ["tempfile.mkdtemp", "tempfile.TemporaryDirectory", "tempfile.mktemp"], lambda texts: "/tmp/tmp.XXXXXX"
    ),
    "tempfile.gettempdir": lambda texts: "/tmp",
}
