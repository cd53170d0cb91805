"""From a passage's clauses to statements: moods are inherited, pronouns resolved and contrasts spelled out."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tractatus_core.rules.compiler.clauses import Clause, clauses_of
from tractatus_core.rules.compiler.moods import mood_of, mood_of_label
from tractatus_core.rules.compiler.statements import Statement, is_referent
from tractatus_core.rules.compiler.tokens import Token, any_has, tokens_of

_TIMING = ("before", "after", "if", "unless", "without", "except")
_FARTHEST_ANTECEDENT = 3


def read_sentence(
    text: str, frames: Sequence[Statement], earlier: Sequence[Statement], *, inherits: bool, is_label: bool
) -> list[Statement]:
    """`earlier` are the passage's statements so far. `inherits` lets the frames speak for a bare item."""
    clauses = clauses_of(tokens_of(text))
    found: list[Statement] = []
    outer = frames
    lead = _lead(frames) if inherits else None
    for clause, following in zip(clauses, [*clauses[1:], None], strict=False):
        leads = following.joiner == ":" if following else is_label
        statement = _statement(clause, leads, frames)
        statement.sentence = text
        previous = found[-1] if found else None
        if clause.joiner == ";":
            statement.frames = frames = outer
        if previous and clause.joiner in "-:" and _is_gloss(statement, previous):
            statement.mood = "none"
        if previous and clause.joiner in (":", "→") and not _is_open(previous) and previous.mood == "none":
            statement.frames = frames = (*frames, previous)
        if previous and clause.joiner in (":", "-") and _is_open(previous):
            statement.frames = frames = (*frames, previous)
            _inherit(statement, _lead(frames) or previous)
        elif previous and (clause.joiner == "or" or (clause.joiner in ("and", "then", ",") and not previous.bans)):
            _continue(statement, previous, found)
        elif lead and not any(map(is_referent, (token for before in found for token in before.main if token.shape))):
            if not previous or (clause.joiner == ":" and not previous.bans):
                _inherit(statement, lead)
        if (
            previous
            and statement.bans
            and clause.joiner == ","
            and any_has(statement.main[:1], "cue")
            and previous.mood == "none"
        ):
            statement.main += [
                t
                for t in previous.main[:4]
                if t.prep == "in" and t.shape == "path" and statement.things("code", "name")
            ]
        _settle_consent(statement)
        if earlier and earlier[-1].sentence.endswith("?") and not statement.part("if"):
            statement.parts["if"] = earlier[-1].main  # "Touched the schema? Run X."
            statement.leans_on.append(earlier[-1].sentence)
        if previous and previous.mood == "allow" and _ends_in_denial(statement):
            statement.mood = "forbid"
        if not leads or (following and not any(token.shape for token in following.main)):
            _resolve_pronouns(statement, [*earlier, *found])
        found.append(statement)
    for statement, previous in zip(found[1:], found, strict=False):
        if (
            statement.joiner in "-:"
            and statement.part("before", "after")
            and previous.things("command")
            and not statement.things("command")
        ):
            previous.parts.update(
                {name: statement.parts.pop(name) for name in ("before", "after") if statement.part(name)}
            )
    if text.rstrip("\"')").endswith("?"):
        return [replace(statement, mood="none") for statement in found]
    return [part for statement in found for part in (statement, *_contrasts(statement, found))]


def link_passage(statements: Sequence[Statement]) -> None:
    """Tell each statement what else its passage says."""
    for statement in statements:
        statement.beside = [other for other in statements if other is not statement]
        if statement.bans and not statement.recommended:
            advice = [o for o in statement.beside if o.demands or (o.joiner == "→" and o.mood == "none")]
            statement.recommended = _things(
                [*statement.part("rejected", "preferred"), *(t for o in advice for t in o.main)]
            )


def _statement(clause: Clause, is_label: bool, frames: Sequence[Statement]) -> Statement:
    mood = mood_of_label(clause) if is_label else mood_of(clause)
    hedged = any_has(clause.tokens, "mark:hedge", "cue:prefer") and not any(
        t.text.lower() == "always" for t in clause.main
    )
    return Statement(clause.joiner, clause.main, clause.parts, mood, hedged, frames=frames)


def _is_gloss(statement: Statement, previous: Statement) -> bool:
    """In "`make dev` - start the server", the verb tells what the command does."""
    is_entry = all(
        token.shape in ("command", "path") or not token.is_unknown for token in previous.main
    ) and previous.things("command", "path")
    return (
        bool(is_entry)
        and statement.mood == "order"
        and not statement.part("before", "after", "rejected")
        and not statement.things("command", "option")
    )


def _ends_in_denial(statement: Statement) -> bool:
    """ "X is fine, Y is not." """
    return [token.text for token in statement.main if not token.is_mark][-2:] in (["is", "not"], ["are", "not"])


def _things(tokens: Sequence[Token]) -> list[Token]:
    return [token for token in tokens if token.shape]


def _is_open(frame: Statement) -> bool:
    """It has something to say, and leaves it to what follows to say about what."""
    if frame.mood == "none":
        return bool(frame.part("before", "after", "if")) or "rejected" in frame.parts or frame.has("noun:agent")
    objects = [
        token
        for token in frame.main
        if token.shape and token.prep in ("", "example") and not (token.shape == "path" and frame.has("verb:write"))
    ]
    return not objects or any(token.text.lower() in ("these", "the following") for token in frame.main)


def _lead(frames: Sequence[Statement]) -> Statement | None:
    """The innermost frame with a mood, carrying the timing of those around it."""
    speaking = [frame for frame in frames if _is_open(frame)]
    if not speaking:
        return None
    lead = next(
        (frame for frame in reversed(speaking) if frame.mood != "none" or "rejected" in frame.parts), speaking[-1]
    )
    if any(not _is_open(frame) and frame.mood != "none" for frame in frames[frames.index(lead) :]):
        return None
    parts = {name: part for frame in speaking for name, part in frame.parts.items() if name in _TIMING and part}
    return replace(lead, parts={**parts, **lead.parts})


def _inherit(statement: Statement, lead: Statement) -> None:
    if (
        lead.bans
        and lead.has("verb:run")
        and statement.mood == "none"
        and statement.main
        and statement.main[0].shape
        and statement.unknown()
    ):
        statement.main = statement.main[:1]  # under "Do not run", an entry is about what it opens with
    is_bare = (statement.mood == "none" and not statement.has("noun:copula", "form:s")) or statement.has("form:ing")
    if lead.bans and lead.unknown("") and lead.has("verb:fail", "noun:green"):
        return
    if lead.mood == "none" and "rejected" in lead.parts and not lead.main:
        lead = replace(lead, mood="forbid")
    if lead.bans:
        is_advice = statement.mood == "order" and (
            statement.part("rejected") or any(t.text.lower() == "instead" for t in statement.main)
        )
        names_things = any(map(is_referent, lead.main)) and statement.mood == "order"
        is_bare = is_bare or (
            statement.mood == "none"
            and not statement.has("noun:copula")
            and not statement.things("command", "code", "name")
        )
        takes = (is_bare or statement.mood == "order") and not is_advice and not names_things
    else:
        takes = lead.mood != "none" and (is_bare or statement.mood == "order")
    takes = (takes or (lead.mood == "allow" and lead.has("label:allow"))) and statement.mood in ("none", "order")
    if takes:
        has_verb = any(token.has("verb", "act") and not token.prep for token in statement.main[:2])
        kept = [
            t
            for t in lead.main
            if (t.prep and not t.has("noun:pronoun")) or not (t.is_unknown or (has_verb and t.has("verb", "act")))
        ]
        kept = [t for t in kept if not (t.is_unknown and any(o.text == "we" for o in lead.main))]
        last = next(
            (t for t in reversed(lead.main) if not t.is_mark and not t.has("mark", "noun:pronoun", "noun:file")), None
        )
        if last and last.has("prep") and not has_verb:
            statement.main = [replace(token, prep=token.prep or last.prep) for token in statement.main]
        if (
            lead.bans
            and not has_verb
            and any(t.is_unknown for t in lead.main[1:2])
            and lead.main[0].text.lower() in ("never", "do not")
        ):
            kept = list(lead.main)  # its verb is unknown, and so is what it forbids
        statement.main, statement.mood = [*kept, *statement.main], lead.mood
        statement.hedged |= lead.hedged
        statement.leans_on += [*lead.leans_on, lead.sentence]
        statement.unless_asked |= lead.unless_asked
    if takes or not lead.bans:
        for name in _TIMING:
            if lead.part(name) and not statement.part(name) and (takes or not statement.bans):
                statement.parts[name] = lead.part(name)
                statement.leans_on.append(lead.sentence)


def _continue(statement: Statement, previous: Statement, found: Sequence[Statement]) -> None:
    """ "Never A or B" bans both; "run A and run B before C" times both."""
    if statement.mood == "none" and statement.part("rejected") and previous.part("rejected"):
        statement.mood = previous.mood
    if statement.mood != "order" or previous.mood == "none":
        return
    statement.mood, statement.hedged = previous.mood, statement.hedged or previous.hedged
    statement.unless_asked = previous.unless_asked
    for name in _TIMING:
        if previous.part(name) and not statement.part(name):
            statement.parts[name] = previous.part(name)
        elif statement.part(name) and not previous.part(name) and name not in ("except", "if"):
            for other in found:
                if other.mood == statement.mood and not other.part(name):
                    other.parts[name] = statement.part(name)
                    _settle_consent(other)


def _settle_consent(statement: Statement) -> None:
    """Turn the ways of saying "only with my leave" into one."""
    if statement.mood == "ask" and not any(map(is_referent, statement.main)):
        for name in ("before", "if"):
            statement.main = [*statement.main, *statement.parts.pop(name, [])]
    for name in ("unless", "without", "before", "if", "after"):
        part = statement.part(name)
        if not any_has(part, "noun:consent", "cue:ask") or any(token.shape == "command" for token in part):
            continue
        is_only = statement.has("cue:only") and name in ("if", "after")
        if is_only or (statement.bans and name != "if"):
            del statement.parts[name]
            statement.mood = "ask" if name in ("without", "before", "after") or statement.mood == "ask" else "forbid"
            statement.unless_asked = True
    if statement.has("cue:only") and any(t.has("noun:consent") and t.prep in ("with", "on") for t in statement.main):
        statement.mood = "ask"
    statement.unless_asked |= statement.mood == "ask"


def _resolve_pronouns(statement: Statement, earlier: Sequence[Statement]) -> None:
    """ "`dist/` is built. Never edit it." """
    is_it_first = (
        statement.main[:1] and statement.main[0].text.lower() in ("it", "they") and any(t.shape for t in statement.main)
    )
    if is_it_first or any(
        t.text.lower() == "there" or (t.prep == "in" and t.text in ("it", "them", "here")) for t in statement.main[1:]
    ):
        places = next(filter(None, (other.things("path") for other in reversed(earlier[-_FARTHEST_ANTECEDENT:]))), [])
        statement.main = [*statement.main, *(replace(token, prep="in") for token in places[:1])]
    is_placed = statement.has("verdict:forbid") and not statement.has("verb")  # "Not allowed in `src/`."
    own = [
        t
        for t in statement.main
        if is_referent(t)
        and not (is_placed and t.prep == "in")
        and (t.shape or not (t.prep in ("in", "with", "for") or t.has("verb")))
    ]
    is_subjectless = statement.joiner == "," and any_has(statement.main[:1], "cue") and statement.has("noun:copula")
    is_gitward = set(statement.acts) <= {"commit", "stage", "push"} and (
        statement.has("noun:pronoun") or is_subjectless
    )
    is_pointing = statement.bans or (statement.demands and statement.has("noun:pronoun") and statement.has("verb:run"))
    if any(token.text.lower() == "the latter" for token in statement.main):
        return
    if (
        not is_pointing
        or (own and not (is_gitward and all(t.has("act") for t in own)))
        or statement.unknown("", "example")
    ):
        return
    if any(
        t.has("noun")
        and not t.prep
        and not t.has(
            "verb",
            "cue",
            "verdict",
            "mark",
            "noun:pronoun",
            "noun:file",
            "noun:agent",
            "noun:copula",
            "noun:existing",
            "noun:new",
            "noun:change",
            "noun:whole",
            "noun:bare",
        )
        for t in statement.main
    ):
        return
    is_elliptical = statement.has("noun:pronoun", "verdict", "verb", "act") or any(
        t.text.lower() in ("neither", "any") for t in statement.main
    )
    if (
        not (is_elliptical or len([t for t in statement.main if not t.is_mark]) == 1)
        or statement.unknown("to")
        or statement.has("verb:hardcode", "cue:only")
        or any(t.text.lower() in ("else", "other", "others") for t in statement.main)
    ):
        return
    wants_path = statement.has("verb:edit", "verb:touch", "verb:delete", "verb:read", "verdict:untouchable") or bool(
        own
    )
    candidates = [*reversed(earlier[-_FARTHEST_ANTECEDENT:]), *statement.frames[-1:]]
    if (
        any(o.things("command") and o.joiner == "." for o in earlier[:1])
        and statement.joiner in "-:"
        and not wants_path
    ):
        candidates = list(earlier[:1])  # an entry in a list of commands
    for other in candidates:
        if _is_pinning(other) and statement.bans and not statement.has("verb:edit", "verb:touch"):
            return
        if (
            other.demands
            and statement.bans
            and other in earlier
            and not other.has("verb:place", "verb:treat")
            and not (wants_path and other.things("path") and not other.has("verb:edit", "verb:run", "verb:use"))
        ):
            continue
        found = _topic(other, wants_path)
        if found:
            statement.leans_on.append(other.sentence)
            statement.main = [
                *statement.main,
                *found,
                *(t for t in other.main if t.has("noun:existing") and not t.has("act")),
            ]
            return


def _is_pinning(statement: Statement) -> bool:
    """It names the right value, so a ban that follows is of the others."""
    return (
        statement.mood == "none"
        and (statement.has("subject", "noun:whole") or any_has(statement.surroundings[-4:], "subject"))
        and not statement.things("command")
    )


def _topic(statement: Statement, wants_path: bool) -> list[Token]:
    """What a statement is about: the things that it names first."""
    if not wants_path and (quoted := statement.things("command", "code", "name", "option")) and not statement.demands:
        return [replace(token, prep="") for token in quoted if token.prep == quoted[0].prep]
    tokens = [
        t
        for t in statement.main
        if t.prep not in ("with", "from", "for") and (is_referent(t) or t.has("noun:copula", "form:s"))
    ]
    paths = [t for t in tokens if t.shape == "path"]
    if wants_path:
        tokens = paths or [
            t
            for t in tokens
            if t.has(
                "files:generated",
                "files:lockfiles",
                "files:migrations",
                "files:vendored",
                "files:changelog",
                "files:snapshots",
            )
            or (t.shape == "name" and t.quoted)
        ]
        return [replace(token, prep="") for token in tokens if token.prep == tokens[0].prep]
    end = next((at for at, token in enumerate(tokens) if at and not is_referent(token)), len(tokens))
    tokens = [token for token in tokens[:end] if is_referent(token) and token.shape != "number"]
    tokens += [token for token in statement.main if token.has("noun:runtime") and any_has(tokens, "noun:dependency")]
    return [
        replace(t, prep="")
        for t in (_things(tokens) or tokens)
        if not t.prep or t.prep == "example" or t.shape == "path"
    ]


def _contrasts(statement: Statement, found: Sequence[Statement]) -> Iterator[Statement]:
    """The ban within "use X rather than Y", "replace Y with X" and "Y → X"."""
    rejected, kept = statement.part("rejected"), statement.main
    following = next((after for before, after in itertools.pairwise(found) if before is statement), None)
    if statement.demands and statement.has("verb:replace") and not rejected:
        rejected, kept = ([t for t in kept if t.shape and bool(t.prep) == is_kept] for is_kept in (False, True))
    elif following and following.joiner == "→" and statement.mood in ("none", "order") and not rejected:
        is_swap = all(
            t.shape or t.is_mark or t.has("joiner", "verb:use", "verb:write", "mark") for t in (*kept, *following.main)
        )
        is_told = following.has("verb:use", "verb:write") or any_has(
            statement.surroundings, "verb:replace", "verb:use", "cue", "verdict:forbid"
        )
        rejected, kept = (kept, following.main) if is_swap and is_told and _things(following.main) else ([], kept)
    if not rejected or statement.bans or statement.mood == "allow":
        return
    is_described = (
        statement.mood == "none"
        and statement.has("form:s", "form:ed")
        and not statement.has("noun:agent", "verb:use", "verb:place", "verb:target", "verb:run", "noun:copula")
    )
    is_described = is_described or (
        statement.mood == "none" and (any_has(statement.main[:1], "form:ing") or len(statement.unknown()) > 2)
    )
    if (
        is_described
        or statement.has("noun:history")
        or (any(t.prep == "with" and t.has("noun:agent") for t in rejected) and not statement.things("path"))
    ):
        return
    lent = [
        t
        for t in kept
        if not t.shape and not t.prep and t.has("verb", "act", "noun", "files") and not t.has("construct")
    ]
    if any(token.shape in ("command", "code") for token in rejected) and not any_has(rejected[:1], "verb", "act"):
        lent = [
            Token("use", frozenset({"verb", "verb:use"})),
            *(
                t
                for t in lent
                if t.has("noun:agent", "files:tests", "noun:value", "verb:import", "verb:run", "noun:message")
            ),
        ]
    if any_has(rejected[:2], "verb", "act"):
        lent = [
            token for token in lent if token.has("files:tests") and statement.has("verb:run") and not _things(rejected)
        ]
    is_placing = statement.has("verb:place") or any(t.prep == "in" for t in rejected[:1])
    places = (
        []
        if is_placing
        else [
            t
            for t in kept
            if t.prep in ("in", "for")
            and (
                t.has("files", "prep", "noun:production")
                or (t.shape == "path" and ("*" in t.text or "." not in t.text))
            )
        ]
    )
    if any((t.prep == "with" and t.has("noun:agent")) or t.text.lower() == "by hand" for t in rejected) and not _things(
        rejected
    ):
        lent = [
            Token("edit", frozenset({"verb", "verb:edit"})),
            *_topic(statement, True),
        ]  # "written by a tool, never by you"
    parts = defaultdict(
        list, {name: part for name, part in statement.parts.items() if name in ("if", "except", "unless")}
    )
    yield replace(
        statement, main=[*lent, *rejected, *places], parts=parts, mood="forbid", is_contrast=True,
        recommended=[t for t in _things(kept) if t not in places],
    )  # fmt: skip
