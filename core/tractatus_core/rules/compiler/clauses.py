"""From a sentence's tokens to clauses, each split into its main part and the parts that link words open."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from tractatus_core.rules.compiler.breaks import THING_TAGS, front_end, is_contrast, is_order, opening, pieces
from tractatus_core.rules.compiler.senses import settled
from tractatus_core.rules.compiler.tokens import Token, any_has, any_says, things_among


@dataclass(eq=False)
class Clause:
    joiner: str = "."  # what parts it from the clause before
    main: list[Token] = field(default_factory=list)
    # before, after, if, unless, except, without, rejected, preferred, reason
    parts: dict[str, list[Token]] = field(default_factory=lambda: defaultdict(list))

    @property
    def tokens(self) -> list[Token]:
        return [*self.main, *(token for name, part in self.parts.items() if name != "reason" for token in part)]


def clauses_of(tokens: Sequence[Token]) -> list[Clause]:
    return [_parted(joiner, list(settled(piece))) for joiner, piece in pieces(tokens) if piece]


def _parted(joiner: str, tokens: Sequence[Token]) -> Clause:
    """Each token goes to its part, with the preposition that governs it."""
    clause, start = Clause(joiner), opening(tokens)
    front = len(tokens) - len(start) + front_end(start) if any_has(start[:1], "link", "prep") else -1
    name, prep, outer = "", "", ("", "")
    for at, token in enumerate(tokens):
        if at == front or _resumes(clause, name, token):
            name, prep = "", ""
        if token.is_mark and token.text == "(":
            is_particle = any_has(tokens[at - 1 : at], "prep")  # "switch it off (`a`, `b`)"
            outer, prep = (name, prep), "example" if is_particle else prep or "example"
        elif token.is_mark and token.text == ")":
            name, prep = outer
        elif (link := _link(tokens, at, clause, name)) == "example":
            prep = link
        elif link:
            name, prep = link, ""
            clause.parts[name] += [token] if any_says([token], "until", "till") else []
        else:
            part = clause.parts[name] if name else clause.main
            prep = "" if _is_the_verb(tokens[at : at + 2], part) else _governor(token, prep)
            part.append(replace(token, prep=prep) if prep else token)
    return clause


def _is_the_verb(pair: Sequence[Token], before: Sequence[Token]) -> bool:
    """In "it is wrong to use X" and "no using X" there is no purpose and no means: nothing else is being done."""
    is_infinitive = (
        any_says(pair[:1], "to")
        and any_has(pair[1:], "form:base")
        and not any_has(pair[1:], "files", "noun:secret", "job")
    )
    is_infinitive = is_infinitive or (any_says(pair[:1], "from") and any_has(pair[1:], "form:ing"))
    is_doing = any(
        token.shape or (token.has("verb", "act") and not token.has("cue", "verdict", "sign:wish")) for token in before
    )
    return (
        (is_infinitive or any_says(pair[:1], "using"))
        and not is_doing
        and (is_infinitive or not any(t.is_unknown for t in before))
    )


def _governor(token: Token, prep: str) -> str:
    """A preposition governs until the next one, or until a verb."""
    if token.has("prep"):
        return token.meanings("prep")[0]
    is_verb = token.has("verb", "act") and not (prep and token.has("noun", *THING_TAGS)) and prep not in ("to", "for")
    return "" if is_verb or token.has("cue", "verdict", "noun:copula") else prep


def _resumes(clause: Clause, name: str, token: Token) -> bool:
    """The main part goes on after a phrase within its subject: "Anything outside `src/` is off limits"."""
    is_negated_subject = any_says(clause.main[:1], "no", "nothing", "nobody") and not any_has(clause.main, "verb")
    has_predicate = any_has(clause.main[is_negated_subject:], "cue", "verdict", "noun:copula") or is_order(clause.main)
    is_predicate = token.has("verdict") or (token.has("cue") and name == "except")
    is_predicate = is_predicate or (is_negated_subject and token.has("form:s") and not token.has("files", "noun:file"))
    return name in ("except", "without") and is_predicate and bool(clause.main) and not has_predicate


def _link(tokens: Sequence[Token], at: int, clause: Clause, name: str) -> str:
    token, before, after = tokens[at], tokens[at - 1 : at], tokens[at + 1 :]
    is_gate = any_has(clause.main, "act", "noun:message", "noun:pr")
    if any_says([token], "that") and is_gate and any_says(after[:2], "not", "do not", "does not"):
        return "without"  # "never push code that has not passed X"
    if any_says([token], "to avoid") and not any_has(clause.main, "cue", "form:base") and not things_among(clause.main):
        return ""  # "Things to avoid"
    if any_says([token], "over"):
        is_choice = any_has(clause.main, "cue:prefer", "verb:use", "mark:hedge") or bool(things_among(before))
        is_choice = is_choice and not any_has(clause.main, "cue:forbid")
        return "rejected" if is_choice and not any(other.shape == "number" for other in after[:1]) else ""
    if any_says([token], "where") and (name in ("except", "unless") or not at):
        return "reason" if at else ""  # "except in tests, where it is needed"; "Where things go"
    is_after_thing = any(t.is_mark or t.shape or t.has("joiner:and", "contrary", "construct") for t in before)
    is_verb_next = any_has(after[:1], "form:s", "form:ed", "noun:copula")
    if is_after_thing and is_contrast(tokens[at:]) and not is_verb_next:
        return "rejected" if any(not other.is_mark for other in clause.main) else ""
    return token.meanings("link")[0] if token.has("link") else ""
