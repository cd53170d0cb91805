"""SQL scripts as plain statements: upper case, with no comments, and nothing inside strings or brackets."""

import re
from collections.abc import Iterator

from tractatus_core.boundaries.patterns import found

LONGEST_TOKENISED = 20_000  # sqlglot reads about this much in ten milliseconds

_CHANGES = r"(?i)\b(?:drop|truncate|delete|update|alter|grant|replace)\b"
_CLIENT_LINES = re.compile(r"(?m)^\s*(?:[\\.]\w.*|GO)$")
_BUILT = re.compile(r"(?i)\bEXECUTE\s+(?:format\s*\(\s*)?'([^']*)'[^;]*;")
_BLOCK_WORDS = re.compile(r"(?i)\$\w*\$|\b(?:BEGIN|LOOP|THEN|ELSE|DO)\b")
_ALWAYS = re.compile(r" WHERE (?:(\d+) = \1|TRUE|1|ID (?:>|>=) 0|ID IS NOT NULL)$")
_CREATED = re.compile(r"CREATE (?:TEMP |TEMPORARY |UNLOGGED )?(?:TABLE|DATABASE|SCHEMA) (?!IF )(\S+)")
_TARGET = re.compile(r"(?:DROP \w+(?: IF EXISTS)?|TRUNCATE(?: TABLE)?|DELETE FROM|UPDATE|ALTER TABLE) (\S+)(?!\S| ,)")


def lasting_statements(script: str) -> list[str]:
    """Without those that are rolled back, or that only touch what the script itself created."""
    if not found(_CHANGES, script):
        return []
    if len(script) > LONGEST_TOKENISED:  # a dump: its bulk is rows
        parts = (part[:1_000] for part in script.split(";\n") if found(_CHANGES, part[:300]))
        shapes = (re.sub(r"\d+", "0", part) for part in parts if not part.lstrip().upper().startswith("INSERT"))
        script = ";\n".join(dict.fromkeys(shapes))
    kept: list[str] = []
    created = set()
    begun = None
    for statement in _statements(_CLIENT_LINES.sub(";", script)):
        if statement.startswith(("BEGIN", "START TRANSACTION")):
            begun = len(kept)
        elif statement in ("COMMIT", "END", "ROLLBACK"):
            kept, begun = kept[:begun] if statement == "ROLLBACK" else kept, None
        elif match := _CREATED.match(statement):
            created.add(match[1])
        elif not ((match := _TARGET.match(statement)) and match[1] in created):
            kept.append(_ALWAYS.sub("", statement.removeprefix("EXPLAIN ANALYZE ")))
    return kept


def _statements(script: str) -> Iterator[str]:
    levels: list[list[str]] = [[]]
    for word in [*_words(script), ";"]:
        if word == "(":
            levels.append([])
        elif word == ")" and len(levels) > 1:
            inner = levels.pop()
            if inner[:2] == ["DELETE", "FROM"]:  # WITH gone AS (DELETE FROM ...)
                yield " ".join(inner)
            levels[-1].append("()")
        elif word == ";":
            yield " ".join(levels[0]).replace(" . ", ".")
            levels = [[]]
        else:
            levels[-1].append(word)


def _words(script: str) -> list[str]:
    from sqlglot import Dialect, TokenType  # slow to import, and few calls need it
    from sqlglot.errors import TokenError

    for dialect in ("mysql", "postgres") if "`" in script else ("postgres", "mysql"):
        try:
            tokens = Dialect.get_or_raise(dialect).tokenize(script)
        except TokenError:
            continue
        words = []
        for before, token in zip([None, *tokens], tokens, strict=False):
            # sqlglot hands over the rest of some statements unread, as one string.
            opening = before.text.upper() if before and token.token_type is TokenType.STRING else ""
            if opening == "DO":
                words += _words(_BLOCK_WORDS.sub(";", _BUILT.sub(r"; \1 ;", token.text)))
            elif opening == "EXPLAIN":
                words += _words(token.text)
            elif token.token_type.name.endswith("STRING"):
                words.append("''")
            else:
                words.append(token.text.upper())
        return words
    return re.findall(r"\w+|\S", script.upper())
