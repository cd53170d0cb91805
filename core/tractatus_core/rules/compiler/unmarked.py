"""Code that was written without code marks gets them, where it could be nothing else."""

import re

_MARKED = r"""(`+).+?\1|"[^"`]{1,120}"|\w+://\S+"""
_LOOKS = (
    r"#!/[\w/]+(?: (?:ba|z)?sh\b| python3?\b| node\b)?",  # a shebang
    r"[\w.]+\([\w=.'\"]*[=.'\"][\w=.'\"]*\);?",  # a call with arguments
    r"[a-z][\w-]*=(?:\{\{.{0,40}?\}\}|\"[\w -]*\")",  # an attribute
    r"[a-z]+\{\}|(?:e?print(?:ln)?|dbg|todo|panic|unimplemented|unreachable)!",
    r"(?:[\w-]+/)+<[\w -]+>[\w<>/-]*",  # a name with a placeholder
    r"[A-Z][a-z]+(?:-[A-Za-z]+)*-[Bb]y:",  # a trailer
    r"[\w/-]*\*[\w*/-]*\.\w+|(?:[\w.-]+/)+|\.\./",  # a glob or a folder
    r"(?:crates|internal|cmd|pkg|services|modules|vendor|bin|scripts)/[\w/-]+|\w+::(?:\w+::)*\w*",
    r"set -[euox]+(?: pipefail)?|gh (?:pr|issue|release|repo) [a-z]+",
    r"#pragma once",
    r"SELECT \*|except:(?= (?:clause|block))",
)
_CODE = re.compile(rf"{_MARKED}|(?<![^\s(])(?P<code>{'|'.join(_LOOKS)})(?=[.,;:)]*(?:\s|$))")
_HINT = re.compile(r"[/(={*!:#]|set -|gh ")


def with_code_marks(sentence: str) -> str:
    if not _HINT.search(sentence):
        return sentence
    return _CODE.sub(lambda match: f"`{match['code']}`" if match["code"] else match[0], sentence)
