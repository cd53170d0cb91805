"""From an instruction file to its directives.

The stages: `document` finds passages, `tokens` their words and quoted things, `clauses` their parts, `moods` what each
clause wants, `reading` what its surroundings add, `scope` where it holds, `building` the checks that follow, and
`trust` which of them to believe.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.compiler.backreferences import refer_back
from tractatus_core.rules.compiler.building import checks_of
from tractatus_core.rules.compiler.document import Passage, passages
from tractatus_core.rules.compiler.reading import link_passage, read_sentence
from tractatus_core.rules.compiler.reconciling import reconciled
from tractatus_core.rules.compiler.signs import Candidate, Mentions
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import any_has, tokens_of
from tractatus_core.rules.compiler.trust import is_trusted

LONGEST_SENTENCE_READ = 1_500
_LONGEST_TITLE = 8
_NEAREST = 12  # how many sentences of a passage, or items of a list, bear on one another


@dataclass(frozen=True)
class Directive:
    text: str
    line: int
    checks: tuple[Check, ...] = ()  # with none, it is a reminder
    hedged: bool = False
    unless_asked: bool = False


@dataclass
class _Sentence:
    text: str
    line: int
    passage: Passage
    statements: list[Statement] = field(default_factory=list)


def read_directives(markdown: str, is_typed: bool = False) -> list[Directive]:
    """The instructions in a file or a sentence, checkable or not. If it `is_typed` as a rule, all of it counts."""
    sentences = list(_sentences(passages(markdown)))
    trusted: dict[Statement, list[Check]] = defaultdict(list)
    for candidate in _candidates(sentences):
        if is_trusted(candidate, is_typed):
            trusted[candidate.statement].append(candidate.check)
    directives = []
    for sentence in sentences:
        enforced = [(statement, trusted[statement]) for statement in sentence.statements if statement in trusted]
        firm = [pair for pair in enforced if not pair[0].hedged] or enforced
        checks = [check for _, checks in firm for check in checks]
        if checks or is_typed or _is_directive(sentence):
            speaking = [statement for statement, _ in firm] or sentence.statements
            hedged = bool(speaking) and all(
                statement.hedged for statement in speaking if statement.mood != "none" or firm
            )
            hedged = hedged and any(statement.hedged for statement in speaking)
            unless_asked = any(statement.unless_asked for statement in speaking)
            directives.append(
                Directive(_quotable(sentence), sentence.line, tuple(dict.fromkeys(checks)), hedged, unless_asked)
            )
    return directives


def read_candidates(markdown: str) -> list[Candidate]:
    """Every check that a file may mean, trusted or not."""
    return _candidates(list(_sentences(passages(markdown))))


def _candidates(sentences: Sequence[_Sentence]) -> list[Candidate]:
    passage_of = {statement: sentence.passage for sentence in sentences for statement in sentence.statements}
    settled = reconciled([(statement, checks_of(statement)) for statement in passage_of])
    mentions = Mentions(passage_of)
    return [
        Candidate(check, statement, passage, mentions)
        for (statement, passage), checks in zip(passage_of.items(), settled, strict=True)
        for check in checks
    ]


def _sentences(found: Sequence[Passage]) -> Iterator[_Sentence]:
    parents = {parent for passage in found for parent in passage.under}
    read: dict[Passage, list[_Sentence]] = {}
    lists: dict[tuple[Passage, ...], list[list[Statement]]] = defaultdict(list)
    block: list[list[Statement]] = []  # the items or lines just read
    question: list[Statement] = []  # a paragraph that the next may answer
    for passage in found:
        frames = [frame for parent in passage.under for frame in _frames(read[parent])]
        read[passage] = sentences = [_Sentence(text, line, passage) for text, line in passage.sentences()]
        statements: list[Statement] = []
        for sentence in sentences:
            if len(sentence.text) <= LONGEST_SENTENCE_READ:
                is_label = (
                    passage.kind == "heading"
                    or sentence.text.endswith(":")
                    or (passage in parents and sentence is sentences[-1] and _leads(sentence))
                )
                is_after_list = passage.kind == "paragraph" and passage.under in lists
                inherits = not statements and passage.kind != "heading" and not is_after_list
                sentence.statements = read_sentence(
                    sentence.text, frames, statements or question, inherits=inherits, is_label=is_label
                )
                statements += sentence.statements
                for statement in sentence.statements[-1:]:
                    is_whole = passage.kind == "item" and "`" in sentence.text and not sentence.text.endswith(":")
                    statement.is_lead_in = is_label and passage in parents and not is_whole
        for statement in statements[:1] if passage.kind == "paragraph" else ():
            refer_back(statement, block)
        block = [*block[-_NEAREST:], statements] if passage.kind in ("item", "sample") else []
        is_question = passage.kind == "paragraph" and passage.text.endswith("?") and passage not in parents
        question = statements if is_question else []
        for start in range(0, len(statements), 2 * _NEAREST):
            link_passage(statements[start : start + 2 * _NEAREST])
        lists[passage.under].append(statements)
        parent = [s for sentence in read[passage.under[-1]] for s in sentence.statements] if passage.under else []
        _link_neighbours(statements, parent, lists[passage.under][-_NEAREST:-1], passage)
    return (sentence for sentences in read.values() for sentence in sentences)


def _frames(parent: Sequence[_Sentence]) -> list[Statement]:
    """A parent speaks through its last sentence, if that is a title or leads up to what follows."""
    if parent and not _leads(parent[-1]):
        return []
    return [statement for sentence in parent[-1:] for statement in sentence.statements if not statement.is_contrast][
        -3:
    ]


def _leads(sentence: _Sentence) -> bool:
    is_pointing = any(
        t.text.lower() in ("these", "the following", "below") for s in sentence.statements for t in s.tokens
    )
    is_pointing = is_pointing or any(s.bans and s.says("them") and not s.leans_on for s in sentence.statements)
    is_title = len(sentence.text.split()) <= _LONGEST_TITLE and not sentence.text.endswith(".")
    return sentence.passage.kind == "heading" or sentence.text.endswith(":") or is_title or is_pointing


def _link_neighbours(
    statements: Sequence[Statement],
    parent: Sequence[Statement],
    before: Sequence[Sequence[Statement]],
    passage: Passage,
) -> None:
    """An exception bears on the bans just before it, and a good example on the bad ones around it."""
    earlier = [statement for sibling in before for statement in sibling]
    last = before[-1] if before else ()
    for statement in statements[: 2 * _NEAREST]:
        statement.is_sample = passage.kind == "sample" and not (statement.leans_on and _is_lone_path(passage))
        if passage.kind != "paragraph":
            statement.siblings += earlier
            for sibling in earlier:
                sibling.siblings.append(statement)
        is_sole_place = statement.joiner == "(" and statement.has("cue:only") and not statement.says("that")
        is_sole_place = is_sole_place and bool(statement.things("path"))
        if statement.mood == "allow" or is_sole_place or (not statement.main and statement.part("except")):
            is_marked = statement.has("label:allow", "sign:exempt", "verdict:allow") or not statement.main
            is_plain = is_marked or is_sole_place or len(statement.unknown()) < 2
            for other in (*statement.beside, *parent, *(last if is_marked else ())) if is_plain else ():
                other.allowed += [statement] * _may_except(statement, other)
        if passage.kind == "item" and (
            any_has(statement.main[:3], "act:commit", "act:push", "act:pull_request")
            or any(t.text.startswith(("git commit", "git push", "gh pr create")) for t in statement.main[:2])
        ):
            for step in earlier if passage.is_numbered and not statement.bans and not statement.part("before") else ():
                step.followed_by.append(statement)
        if passage.kind == "sample":
            for bad, good in ((a, b) for other in earlier for a, b in ((statement, other), (other, statement))):
                if bad.bans and good.demands and good.things("command", "code"):
                    bad.recommended, bad.is_contrast = [*bad.recommended, *good.things("command", "code")], True
        if statement.demands and passage.kind == "item":
            for other in parent:
                other.recommended = other.recommended or statement.things("command", "code", "name")


def _is_lone_path(passage: Passage) -> bool:
    return [token.shape for token in tokens_of(passage.text)] == ["path"]


def _may_except(exception: Statement, ban: Statement) -> bool:
    """Leave to edit one folder is no exception to a ban on another."""
    allowed, banned = ([token.text for token in one.things("path")] for one in (exception, ban))
    are_folders = allowed and banned and all(path.endswith("/") for path in (*allowed, *banned))
    is_apart = are_folders and not any(inner.startswith(outer) for inner in allowed for outer in banned)
    return not (is_apart and exception.has("verb:edit") and not exception.has("label:allow"))


def _is_directive(sentence: _Sentence) -> bool:
    is_title = sentence.passage.kind in ("heading", "sample") or sentence.text.endswith(":")
    return not is_title and any(
        statement.bans or statement.demands or any_has(statement.words[:1], "sign:negation")  # "Never assume ..."
        for statement in sentence.statements
        if not sentence.text.endswith("?")
    )


def _quotable(sentence: _Sentence) -> str:
    """With the words that it leans on: a bare bullet's lead-in, or the sentence that names its "it"."""
    leaned_on = dict.fromkeys(source for statement in sentence.statements for source in statement.leans_on)
    leads = [
        source if source[-1] in ".:!?" else f"{source}:" for source in leaned_on if source and source != sentence.text
    ]
    return " ".join([*leads, sentence.text])
