"""What "it", "them" and "there" stand for, and what a ban with no object is about."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

from tractatus_core.rules.checks.file_sets import CATEGORIES
from tractatus_core.rules.compiler.shapes import PROGRAMS
from tractatus_core.rules.compiler.statements import Statement, is_referent
from tractatus_core.rules.compiler.tokens import Token, any_has, any_says, things_among

_FARTHEST = 3
_OF_FILES = ("verb:edit", "verb:touch", "verb:delete", "verb:read", "verdict:untouchable")
_GUARDED = tuple(f"files:{name}" for name, entry in CATEGORIES.items() if entry.get("guarded"))
# Nouns that leave open what is meant.
_EMPTY = ("pronoun", "file", "agent", "copula", "existing", "new", "change", "whole", "bare", "person", "consent")
_NOT_REPEATED = ("sign:wish", "form:s", "verb:include", "verb:delete")  # "We removed X. Never again."
_BEFORE_NOUNS = ("mark", "noun", "verb", "act", "prep", "cue", "files", "joiner")  # any other word says which
_MEANS = ("from", "with")
_BRANCHES = ("main", "master", "develop", "trunk")


def resolve_pronouns(statement: Statement, earlier: Sequence[Statement]) -> None:
    earlier = earlier[-_FARTHEST:]
    _resolve_place(statement, earlier)
    _resolve_host(statement, earlier)
    _resolve_timing(statement, earlier)
    _resolve_condition(statement, earlier)
    if statement.says("one"):  # another of the kind that was just named
        earlier = [replace(other, main=other.under("", "example", "of")) for other in earlier[-1:]]
    if statement.bans and statement.has("noun:pronoun") and statement.has(*_OF_FILES) and _lacks_object(statement):
        timing = Statement(main=statement.part("if", "after"))  # "Once a migration is merged, never change it."
        statement.main += topic_of(timing, wants_path=True)
    if not _lacks_object(statement) or (earlier and _only_insists(statement, earlier[-1])):
        return
    wants_path = statement.has(*_OF_FILES, "act:commit", "act:stage", "act:push")
    wants_path = wants_path or (statement.has("verb:create") and (statement.has("sign:file") or statement.says("one")))
    is_entry = "-" in (statement.joiner, *(other.joiner for other in earlier[-1:] if statement.joiner == "("))
    is_entry = is_entry and not wants_path and any(other.things("command") for other in earlier[:1])
    earlier = (
        earlier[-2:-1] if statement.says("the former") and len(earlier) > 1 and earlier[-1].joiner == "→" else earlier
    )
    titles = [frame for frame in statement.frames[-1:] if len(frame.words) == len(frame.things("path", "command")) == 1]
    if titles and not any(things_among(other.main) for other in earlier):  # a section about one thing
        earlier = ()
    nearest = _nearest_first(earlier, lambda other: _names_in_passing(other, wants_path))
    for other in earlier[:1] if is_entry else (*nearest, *statement.frames[-1:]):
        if _names_the_right_value(other) and statement.bans and not statement.has("verb:edit", "verb:touch"):
            return
        if other.sentence == statement.sentence and not wants_path and (subject := _plain_subject(other)):
            statement.main += [replace(subject, text=subject.text.lower(), shape="command")] * (
                subject.text.lower() in PROGRAMS
            )
            return
        if other in earlier and statement.bans and _recommends(other, wants_path):
            continue
        if found := topic_of(other, wants_path) or topic_of(other, wants_path or other.has("sign:wish", "cue")):
            if (
                statement.says("them")
                and [t.text for t in found] == [t.text for t in things_among(other.under(*_MEANS))][:1]
            ):
                return  # "Ids are made by `x`. Never write them."
            _take_over(statement, other, found, wants_path)
            return


def _nearest_first(earlier: Sequence[Statement], is_unlikely: Callable[[Statement], bool]) -> list[Statement]:
    return sorted(earlier, key=lambda other: (is_unlikely(other), -earlier.index(other)))


def _plain_subject(other: Statement) -> Token | None:
    """ "Docker is not installed": whatever came before, "it" is that."""
    words = other.words
    is_plain = any_has(words[1:2], "noun:copula") and not things_among(words)
    is_plain = is_plain and (words[0].is_unknown or words[0].text.lower() in PROGRAMS)
    return words[0] if is_plain else None


def _names_in_passing(other: Statement, wants_path: bool) -> bool:
    """ "... as set in `config.json`", "... but wipes the database"."""
    if wants_path:
        return other.joiner != "." and all(token.prep for token in other.things("path"))
    return other.joiner != "." and not things_among(other.main) and any_has(other.words[:1], "form:s")


def _only_insists(statement: Statement, previous: Statement) -> bool:
    """A bare "Don't." or "Ask me." that only sets the mood of the statement before it."""
    if previous.bans and statement.has("verdict:forbid") and statement.joiner != ".":
        return not statement.under("in")  # "Never do X - it will be rejected"
    if statement.has("verb", "noun:pronoun"):
        return False
    if statement.mood == "ask" and previous.bans:
        previous.mood, previous.unless_asked = "ask", True
        return True
    if previous.bans and not statement.has("verdict") and not statement.under("in"):
        return True
    is_conditional = bool(previous.part("without", "before", "if", "unless"))
    if is_conditional and previous.mood == "none" and any_has(previous.main[:1], "form:ing"):
        previous.mood = "forbid"  # "Pushing without X wastes an hour. Don't."
    return is_conditional


def _take_over(statement: Statement, other: Statement, found: Sequence[Token], wants_path: bool) -> None:
    """With the things comes what was said of them: which ones, where and when."""
    statement.main = [*statement.main, *found]
    statement.leans_on.append(other.sentence)
    if other.has("sign:append_only") or any(t.has("noun:existing") and not t.has("act", "form:s") for t in other.main):
        statement.main.append(Token.meaning("noun:existing"))
    if other.mood == "none" and not wants_path and not statement.under("in"):
        statement.main += [token for token in other.things("path", preps=("in",)) if token not in found]
    if not statement.has("verb", "act", "verdict") and statement.mood != "ask":
        statement.main += [t for t in other.under("") if t.has("verb") and not t.has(*_NOT_REPEATED)][-1:]
    if statement.bans and other.mood == "none" and other.has("sign:wish"):
        other.main = [token for token in other.main if not token.shape]  # a temptation is no advice
    if other.mood == "allow" and statement.has("sign:elsewhere"):  # "fine in tests, banned everywhere else"
        statement.parts["except"] = other.under("in")
    if other.sentence.endswith("?"):  # "Tempted to use X? Don't."
        statement.parts.pop("if", None)
    statement.parts.update({name: other.part(name) for name in ("except", "if") if other.part(name)})


def topic_of(statement: Statement, wants_path: bool) -> list[Token]:
    """What a statement is about: the things that it names first."""
    tokens = [token for token in statement.main if token.prep not in ("with", "from", "for")]
    replacing = next((token for token in tokens if any_says([token], "replaced", "replaces")), None)
    if replacing and not statement.has("noun:copula"):  # after "A replaced B and C", "those" are B and C
        return things_among(statement.after(replacing))
    if wants_path:
        others = [token for token in tokens if token.has(*_GUARDED) or (token.shape == "name" and token.quoted)]
        found = [token for token in tokens if token.shape == "path"] or others
    else:
        quoted = statement.things("command", "code", "name", "option") if not _advises(statement) else []
        if options := statement.things("option"):
            return [replace(token, prep="with" if token in options else "") for token in quoted]
        languages = [
            token for token in statement.main if token.has("language") and quoted and token.prep == quoted[0].prep
        ]
        found = (
            [*quoted, *languages]
            if quoted
            else _subject([token for token in tokens if not token.prep or token.prep == "example" or token.shape])
        )
    return [replace(token, prep="") for token in found if token.prep == found[0].prep]


def _subject(tokens: Sequence[Token]) -> list[Token]:
    tokens = tokens[3:] if any_says(tokens[:1], "there") and any_says(tokens[2:3], "no") else tokens
    end = next(
        (at for at, t in enumerate(tokens) if at and t.has("noun:copula", "form:s") and not is_referent(t)), None
    )
    found = [token for token in tokens[:end] if is_referent(token) and token.shape != "number"]
    runtime = [token for token in tokens if token.has("noun:runtime") and any_has(found, "noun:dependency")]
    return things_among(found) or [*found, *runtime]


def _resolve_host(statement: Statement, earlier: Sequence[Statement]) -> None:
    """ "Run `x`. Never add `-y` to it." """
    pronouns = [token for token in statement.main if token.text == "it" and token.prep in ("to", "from", "on", "")]
    hosts = [other for other in earlier if len(other.things("command")) == 1]
    if statement.bans and pronouns and hosts and statement.things("option") and not statement.things("command"):
        options = [replace(token, prep="with") for token in statement.things("option")]
        statement.main = [Token.meaning("verb:run"), replace(hosts[-1].things("command")[0], prep=""), *options]
        statement.leans_on.append(hosts[-1].sentence)


def _resolve_timing(statement: Statement, earlier: Sequence[Statement]) -> None:
    """ "Run `a` first; `b` comes only after it." """
    named = [other for other in earlier[-1:] if other.things("command") and not other.bans]
    for part in (
        statement.parts.get(name, []) for name in ("before", "after") if named and statement.things("command")
    ):
        is_vague = not any(token.is_unknown or is_referent(token) for token in part)
        if is_vague and any_says(part, "it", "that", "both", "them"):
            part[:] = [*(t for t in part if t.has("link")), *named[0].things("command")]


def _resolve_condition(statement: Statement, earlier: Sequence[Statement]) -> None:
    """ "`config/` is shared. If you edit it, run `x`." """
    condition = statement.part("if")
    if any_has(condition, "verb:edit", "verb:touch") and any_says(condition[-1:], "it", "them"):
        paths = [replace(token, prep="") for other in earlier[-1:] for token in other.things("path")]
        statement.parts["if"] = [*condition[:-1], *paths] if paths else condition


def _resolve_place(statement: Statement, earlier: Sequence[Statement]) -> None:
    """ "`core/` runs in browsers. It may not import `fs`", "nothing in it", "no commits there"."""
    is_subject = any(token.text.lower() in ("it", "they") for token in statement.main[:1]) and things_among(
        statement.main
    )
    is_place = any(
        t.text == "there" or (t.prep in ("in", "to") and t.text in ("it", "them")) for t in statement.main[1:]
    )
    if not (is_subject or is_place):
        return
    for other in _nearest_first(earlier, lambda other: other.joiner == "," and not things_among(other.words[:1])):
        named = [
            t for t in other.main if t.text in _BRANCHES or (t.quoted and any_has(other.after(t)[:1], "noun:branch"))
        ]
        branches = named if statement.has("act", "noun:message") and not statement.things("name") else []
        verb = next((at for at, t in enumerate(other.main) if at and t.has("verb:use", "prep:with")), None)
        paths = [token for token in other.main[: None if is_place else verb] if token.shape == "path"]
        if places := branches or paths:
            statement.main = [*statement.main, replace(places[0], prep="to" if branches else "in")]
            return


def _lacks_object(statement: Statement) -> bool:
    if not (statement.bans or (statement.demands and statement.has("noun:pronoun") and statement.has("verb:run"))):
        return False
    if (
        statement.unknown("", "example", "to")
        or any(noun.has("sign:file") and not kind.has(*_BEFORE_NOUNS) for kind, noun in pairwise(statement.main))
        or any_has(statement.part("if"), "cue:forbid")
        or (statement.says("both") and not statement.has("verb", "verdict"))
        or statement.has("verb:hardcode", "cue:only", "sign:other")
    ):
        return False
    is_placed = statement.has("verdict:forbid") and not statement.has("verb")  # "Not allowed in `src/`."
    is_placed = is_placed or (
        any_says(statement.under(""), "one", "it", "them") and statement.has("verb:create", "verb:use", "verb:write")
    )
    own = [
        token
        for token in filter(is_referent, statement.main)
        if not (is_placed and token.prep in ("in", "to"))
        and (token.shape or not (token.prep in ("in", "to", "with", "for") or token.has("verb")))
    ]
    is_subjectless = statement.joiner == "," and any_has(statement.main[:1], "cue") and statement.has("noun:copula")
    is_staging = all(token.has("act:commit", "act:stage", "act:push") for token in own)
    if own and not (is_staging and (is_subjectless or any_has(statement.under(""), "noun:pronoun"))):
        return False
    empty = ("verb", "cue", "verdict", "mark", *(f"noun:{name}" for name in _EMPTY))
    if any(token.has("noun") and not token.has(*empty) for token in statement.under("")):
        return False
    if (
        any_says(statement.words[:1], "no", "nothing", "not")
        and statement.has("verb")
        and not statement.has("noun:change", "verb:edit")
    ):
        return False  # "(no emit)"
    is_elliptical = statement.has("noun:pronoun", "verdict", "verb", "act") or statement.says("neither", "any")
    return is_elliptical or all(token.has("cue", "mark") for token in statement.words)


def _recommends(other: Statement, wants_path: bool) -> bool:
    """In "Use X. Never edit it" the pronoun is not X."""
    is_about_files = wants_path and other.things("path") and not other.has("verb:edit", "verb:run", "verb:use")
    return _advises(other) and not other.has("verb:place", "verb:treat") and not is_about_files


def _advises(statement: Statement) -> bool:
    """ "`x` needs a GPU" and "`x` is only for CI" demand nothing of the reader."""
    is_about_a_thing = bool(things_among([t for t in statement.main if not t.has("mark")][:1]))
    is_told = statement.has("sign:needs") or (
        statement.has("noun:copula") and not statement.has("cue:require", "verdict")
    )
    is_told = is_told or (any_has(statement.words[1:2], "sign:always") and any_has(statement.words[2:3], "form:s"))
    return statement.demands and not (is_about_a_thing and is_told)


def _names_the_right_value(other: Statement) -> bool:
    """So a ban that follows is of the other values."""
    is_of_values = other.has("subject", "noun:whole") or any(
        t.has("subject") and not t.has("language") for t in other.surroundings[-4:]
    )
    return other.mood == "none" and is_of_values and not other.things("command")
