"""A rule that follows the list or code block that it is about: "Never edit the files above"."""

from collections.abc import Sequence

from tractatus_core.rules.compiler.statements import Statement, is_referent

LONGEST_BLOCK = 8


def refer_back(statement: Statement, block: Sequence[Sequence[Statement]]) -> None:
    """`block` has the statements of each entry just above."""
    is_pointing = statement.has("hint:backward") and not any(map(is_referent, statement.under("", "of")))
    is_rule = statement.bans or (statement.demands and statement.part("before", "after"))
    is_narrowed = not all(token.has("hint:backward") for token in statement.unknown())
    if not (is_pointing and is_rule) or is_narrowed or statement.is_lead_in or len(block) > LONGEST_BLOCK:
        return
    heads = [entry[0] for entry in block if entry and entry[0].mood == "none" and len(entry[0].words) == 1]
    things = [token for head in heads for token in head.things("command", "path")]
    if len(things) == len(block) and (len(block) == 1 or not statement.says("this", "that", "it")):
        statement.main = [*(token for token in statement.under("") if not token.is_unknown), *things]
        statement.leans_on += [head.sentence for head in heads]
