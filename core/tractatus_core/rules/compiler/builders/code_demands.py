"""Bans on code that a statement implies by asking for something else."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tractatus_core.rules.checks.constructs import CONSTRUCTS
from tractatus_core.rules.checks.content import ForbiddenContent
from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.compiler.builders.code_bans import bans_of, note_in
from tractatus_core.rules.compiler.builders.code_senses import is_package_name
from tractatus_core.rules.compiler.builders.code_words import DESCRIBED, fitting, may_demand_code, read_as_code
from tractatus_core.rules.compiler.scope import exceptions_of, places_of, scope_of
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has, any_says, meanings, things_among
from tractatus_resources import load

_CODE = load("vocabulary/code")
_TAKES_ARGUMENTS = re.compile(r"^<\w+|\(|\w\.[a-z]\w*$|^\w+=[\"']|^[A-Z]+ [A-Z]+")
_PERMITTING = ("cue:allow", "verdict:allow", "verb:use", "verb:import", "verb:read", "verb:place", "prep:for")


def implied(statement: Statement) -> Iterator[Check]:
    if statement.has("noun:history") or statement.is_sample:
        return
    yield from limits(statement)
    if not (may_demand_code(statement) or things_among(statement.part("if"))):
        return
    statement = read_as_code(statement)
    yield from _confined(statement)
    yield from _nowhere_else(statement)
    yield from _other_members(statement)
    yield from _superseded(statement)
    if not statement.unknown("for", "in"):
        yield from _contraries(statement)
        yield from _accompanied(statement)


def limits(statement: Statement) -> Iterator[Check]:
    """ "Lines must not exceed 100 characters"; "keep files under 300 lines"."""
    numbers = [int(token.text) for token in statement.things("number") if token.text.isdecimal()]
    if not numbers:
        return
    is_firm = statement.mood != "none" and statement.has("noun:limit") and len(statement.unknown()) <= 1
    if len(numbers) != 1 or not is_firm or not 60 <= (most := numbers[0]) < 1_000:
        return
    said = [token for other in statement.beside if other.sentence == statement.sentence for token in other.main]
    said += [*statement.main, *statement.surroundings]
    if statement.says("this") or any_has(said, "noun:message", "noun:subject", "noun:pr", "act:commit"):
        return
    scope = scope_of(statement)._asdict()
    if statement.has("noun:length") and fitting(statement.main, "lines?$"):
        yield ForbiddenContent(code=str(most), used_as="line_length", **scope)
    elif fitting(statement.main, r"files?$ modules?$ + lines$") and not statement.things("path", preps=("",)):
        yield ForbiddenContent(code=str(most), used_as="file_length", **scope)


def _contraries(statement: Statement) -> Iterator[Check]:
    """Asking for named exports bans default ones."""
    names = meanings(statement.main, "contrary")
    if (
        not names
        or statement.unknown("to")
        or statement.has("sign:negation")
        or (statement.things("command") and statement.leans_on)
    ):
        return
    paths, but = scope_of(statement)
    but += tuple(path for other in statement.beside if other.bans for path in exceptions_of(other))
    is_told = statement.mood == "require" or (statement.demands and len(statement.unknown()) < 2)
    is_plain = len(statement.unknown()) <= statement.says(DESCRIBED)
    for name in names:
        if is_told or statement.has("noun:agent") or (is_plain and not CONSTRUCTS[name].get("often_mentioned")):
            yield ForbiddenContent(named=name, paths=paths, except_paths=but)


def _confined(statement: Statement) -> Iterator[Check]:
    """ "`process.env` may be read only in `config.ts`"; "keep `axios` calls in `api/`"."""
    things = [token for token in statement.main if _is_code(token) and token.prep not in ("in", "with", "from")]
    places = [token for token in statement.main if token.shape == "path" or token.has("files", "role", "area")]
    places = [token for token in places if token.prep not in ("with", "of") and not _is_where_defined(token, statement)]
    places = [token for token in places if token.prep or not token.has("role") or len(statement.unknown()) == 0]
    if not (things and places) or statement.unknown("in") or len(statement.unknown()) > 3:
        return
    if _only_is_of_place(statement, things[0], places[0]) or _is_kept_in_place(statement, things):
        for token in things:
            yield from bans_of(token, statement, {"except_paths": places_of(places)})


def _is_where_defined(place: Token, statement: Statement) -> bool:
    """ "`Client` (`client.ts`) is the only ..."."""
    return place.prep == "example" and place in statement.main[:3]


def _only_is_of_place(statement: Statement, thing: Token, place: Token) -> bool:
    """Unlike in "use only `pytest` in tests" and "`core/` may import only `std`"."""
    main = statement.main
    only = next((at for at, token in enumerate(main) if token.has("cue:only")), None)
    if only is None or not (statement.has(*_PERMITTING) or statement.says("place", "file")):
        return False
    at_thing, at_place = main.index(thing), main.index(place)
    if at_thing < only:
        return bool(place.prep) or at_place > only
    if at_place < only:
        return statement.has("noun:copula")  # "`a.ts` is the only file that may ..."
    is_subject = at_place < at_thing and not any_has(main[only:at_place], "verb") and not main[only + 1].is_unknown
    return is_subject or statement.says("place", "file", "module")


def _is_kept_in_place(statement: Statement, things: list[Token]) -> bool:
    is_of_uses = statement.says("calls", "imports", "usage", "access") or all(is_package_name(t.text) for t in things)
    is_of_all = statement.demands or statement.says("all", "every")
    is_kept = statement.has("verb:place") and is_of_uses and is_of_all and bool(statement.under("in"))
    is_reserved = (
        len(statement.words) == 4 and statement.has("noun:copula") and any_has(statement.under("for"), "files:tests")
    )
    return is_kept or is_reserved or bool(fitting(statement.main, _CODE["confining"]))


def _other_members(statement: Statement) -> Iterator[Check]:
    """ "Only `console.warn` and `console.error` are allowed" bans the rest of `console`."""
    members = [token.text.removesuffix("()") for token in statement.things("code")]
    owners = {re.sub(r"\.\w+$", "", member) if "." in member else "" for member in members}
    is_closed = (any_says(statement.main[:2], "only") or statement.says("ones")) and statement.says("only")
    is_closed = is_closed and statement.has("verdict:allow", "cue:allow", "verb:use")
    if is_closed and len(owners) == 1 and (owner := owners.pop()).isidentifier() and not statement.unknown():
        yield ForbiddenContent(code=f"{owner}.*", unless=tuple(members), **scope_of(statement)._asdict())


def _nowhere_else(statement: Statement) -> Iterator[Check]:
    """ "`print` is fine in `tools/`, but nowhere else"; "`db.py` saves. Nothing else may call `save()`"."""
    is_of_the_rest = any_says(statement.main[:1], "nowhere else", "nothing else", "no other")
    if is_of_the_rest and statement.has("verb:use", "verb:read"):
        homes = places_of([token for other in statement.beside for token in other.things("path")])
        for token in statement.things("code") if homes else ():
            yield from bans_of(token, statement, {"except_paths": homes})
    if statement.says("nowhere else") and all(token.has("cue", "mark") for token in statement.words):
        for other in (other for other in statement.beside if other.sentence == statement.sentence and not other.bans):
            yield from _confined(replace(other, main=[*other.main, Token.meaning("cue:only")]))


def _superseded(statement: Statement) -> Iterator[Check]:
    """ "`yaml.load` is unsafe. Use `yaml.safe_load`"; "`@ts-ignore` → use `@ts-expect-error` instead"."""
    if statement.mood != "none" or not statement.words or not _is_code(statement.words[0]):
        return
    advice = [other for other in statement.beside if other.demands and other.has("verb:use", "verb:write")]
    own = [token for token in statement.under("") if _is_code(token)]
    better = [
        token for other in advice for token in other.things("code", "name") if not token.prep or token.prep == "with"
    ]
    is_faulted = fitting(statement.main, _CODE["faults"]) or any(o.says("instead") or o.joiner == "→" for o in advice)
    if better and is_faulted and len(statement.beside) <= 2 and not {t.text for t in own} & {t.text for t in better}:
        subjects = own[
            : next(
                (at for at, t in enumerate(statement.under("")) if not (t.is_mark or _is_code(t) or t.has("joiner"))),
                None,
            )
        ]
        for token in subjects[: 1 + statement.has("joiner")]:
            told = replace(statement, main=[token], recommended=better)
            yield from bans_of(token, told, scope_of(told)._asdict())


def _accompanied(statement: Statement) -> Iterator[Check]:
    """ "Every `unsafe` block needs a `// SAFETY:` comment"; "always pass `timeout=` to `requests.get`"."""
    written = [token for token in statement.part("if") if token.quoted and _is_code(token)]
    is_plain_case = not any(token.is_unknown for token in statement.part("if"))
    if written and is_plain_case and statement.demands and not statement.things("code", "name"):
        main = [*written, Token.meaning("cue:require"), *statement.main]  # "If you write X, say why"
        statement = replace(statement, main=main, parts={})
    main = statement.main
    cue = next((at for at, token in enumerate(main) if token.has("cue:require")), None)
    if cue is None or len(statement.unknown()) > 2 or statement.part("rejected"):
        return
    subjects = [t for t in main[:cue] if _is_code(t) and not t.prep and (t.quoted or not t.shape)]
    subjects = subjects or [token for token in main[:cue] if token.shape == "code" and token.prep == "with"]
    subjects = subjects or statement.things("code", preps=("to", "on", "in"))
    needed = [t for t in main[cue:] if t.quoted and t.shape in ("code", "name", "variable") and t not in subjects]
    note = note_in(main[cue:])
    is_remark = note or any(token.text.startswith(("//", "#")) for token in needed)
    is_argument = len(needed) == 1 and (
        statement.has("verb:include", "sign:needs") or statement.says("pass", "set", "specify", "say", "use")
    )
    for token in subjects:
        if (is_remark and _is_excusable(token)) or (is_argument and _TAKES_ARGUMENTS.search(token.text)):
            without = [replace(other, shape="code") for other in needed if not note]
            fields = {**scope_of(statement, [*subjects, *needed])._asdict(), "unless_noted": note}
            yield from bans_of(token, replace(statement, main=[token], parts={"without": without}), fields)


def _is_code(token: Token) -> bool:
    return token.shape in ("code", "name") or token.has("construct")


def _is_excusable(token: Token) -> bool:
    return token.has("construct") or bool(re.search(_CODE["excusable"], token.text))
