"""Which branches a sentence names, and how new ones are to be named."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tractatus_core.rules.checks.branch import BranchName
from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.compiler.builders.firmness import label_of
from tractatus_core.rules.compiler.builders.name_styles import styles_of
from tractatus_core.rules.compiler.builders.terms import says, strange
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has
from tractatus_resources import load

_NAMING = load("vocabulary/naming")
DEFAULT_BRANCHES: tuple[str, ...] = tuple(_NAMING["default_branches"])

_UNMISTAKABLE = _NAMING["branches"][:4]
_FORM = re.compile(r"\S*[/-]\S*|\S*<.*>")
_SLOT = re.compile(r"[<{*]|[/-]$|description|name|slug|type|NNN|XXX|\.\.\.")
_TICKET = re.compile(r"[A-Z]+-(?:\d+|[XN]+)")


def branches_in(tokens: Sequence[Token], is_expected: bool = False) -> list[str]:
    """With `is_expected`, the sentence shows that any quoted name is a branch."""
    found: list[str] = []
    for token, after in zip(tokens, [*tokens[1:], Token("?")], strict=False):
        name = token.text.removeprefix("origin/") if token.quoted else token.text.lower()
        is_called_one = after.has("noun:branch")
        is_spelled = token.quoted and token.shape != "option" and re.fullmatch(r"[\w./*<>-]+", name)
        if token.has("noun:main") or name in ("main branch", "master branch"):
            found += DEFAULT_BRANCHES
        elif name in _NAMING["branches"] and (
            is_called_one or token.quoted or (name in _UNMISTAKABLE and not after.is_unknown)
        ):
            found.append(f"{name}*" if name == "release" and not token.quoted else name)
        elif is_spelled and (
            is_called_one
            or re.match(r"(?:release|hotfix|stable)[/-]", name)
            or (is_expected and token.shape in ("name", "number", "code"))
        ):
            found.append(re.sub(r"<.*?>|(?<=/)$", "*", name))
    return list(dict.fromkeys(found))


def names(statement: Statement) -> Iterator[Check]:
    heading = statement.frames[-1].main if statement.frames else []
    words = [*statement.main, *heading, *label_of(statement), *statement.part("if")]
    is_naming = statement.has("verb:name", "verb:begin", "noun:type") or says(words, "naming", "prefix")
    is_stated = any_has(statement.words[1:2], "noun:copula") and any(map(_is_template, statement.words[2:3]))
    is_naming = is_naming or statement.says("called") or is_stated
    if not any_has(words, "noun:branch", "act:new_branch") or len(statement.unknown()) > 4:
        return
    is_naming = is_naming or _is_entry(statement)
    if statement.has("verb:name") and statement.part("after"):  # "name it after the ticket"
        statement = replace(statement, main=[*statement.main, *statement.part("after")])
    limits = [int(token.text) for token in statement.things("number") if token.text.isdigit()]
    if is_naming and len(limits) == 1 and statement.has("noun:length"):
        yield BranchName(longest=limits[0])
    elif statement.bans:
        yield from _banned(statement) if is_naming and not (statement.is_contrast or statement.part("except")) else ()
    elif (is_naming or statement.demands) and (formats := _formats(statement, is_naming)):
        yield BranchName(formats=tuple(dict.fromkeys(formats)))
        is_lowercase = bool(set(styles_of(statement.main)) & {"kebab-case", "lowercase"}) and "/" in formats[0]
        yield from [BranchName(formats=("<lowercase>",))] * (
            is_lowercase and all(form.endswith("/") for form in formats)
        )


def start(statement: Statement) -> Iterator[Check]:
    """ "Always branch from `develop`"."""
    sources = branches_in(statement.under("from", *["on"] * statement.has("verb:target")))
    is_branching = statement.has("act:new_branch", "job:new_branch", "noun:branch") and not statement.has(
        "act:merge", "act:rebase"
    )
    is_general = statement.demands or says(statement.main, "every") or bool(statement.part("rejected"))
    is_general = is_general or statement.says("new branches")
    is_plain = not (strange(statement.main, "side_branch", "branching") or statement.part("if", "unless", "except"))
    others = [other for other in (*statement.beside, *statement.siblings) if not other.bans]
    has_rival = any(branches_in(other.under("from")) not in ([], sources) for other in others)
    if statement.bans:
        is_made = statement.has("verb:create", "act:new_branch") or says(statement.main, "branching")
        is_told = is_made and is_branching and not statement.part("if", "unless", "except")
        yield from (BranchName(start=source, forbidden=True) for source in sources if is_told)
    elif len(sources) == 1 and is_branching and is_general and is_plain and not (has_rival or statement.has("noun:pr")):
        yield BranchName(start=sources[0])


def _is_entry(statement: Statement) -> bool:
    """ "Branches: `fix/<topic>`"."""
    label = label_of(statement)
    is_of_branches = any_has(label, "noun:branch") and not strange(label, "side_branch") and not branches_in(label)
    forms = [token for other in (statement, *statement.siblings) for token in other.main if _is_form(token)]
    is_whole = len(forms) > 1 or not says(label, "side_branch")
    return is_of_branches and is_whole and any(map(_is_template, statement.words[:1]))


def _banned(statement: Statement) -> Iterator[Check]:
    texts = [token.text for token in statement.main if token.quoted and token.prep != "example"]
    texts = [text for text in texts if re.fullmatch(r"[\w/-]+", text)]
    if says(statement.main, "slash") or texts == ["/"]:
        yield BranchName(formats=("<no-slash>",))
    elif statement.has("trait:capital") or statement.says("uppercase", "capitals"):
        yield BranchName(formats=("<lowercase>",))
    elif texts and not strange(statement.main, "naming", "prefix"):
        is_prefix = statement.has("verb:begin", "noun:type") or all(text.endswith("/") for text in texts)
        yield BranchName(formats=tuple(f"{text}*" for text in texts) if is_prefix else _holding(texts), forbidden=True)


def _holding(texts: Sequence[str]) -> tuple[str, ...]:
    return tuple(shape.format(text) for text in texts for shape in ("{}", "{}*", "*{}", "*{}*"))


def _formats(statement: Statement, is_naming: bool) -> list[str]:
    others = [other for other in (statement, *statement.beside, *statement.siblings) if not other.bans]
    others = [other for other in others if other is statement or other.has("noun:branch") or not other.verbs]
    forms = [token.text for other in others for token in other.main if _is_form(token)]
    if not any(map(_is_form, statement.main)):
        return _described(statement) if is_naming and not forms else []
    are_examples = all(token.prep == "example" for token in statement.main if _is_form(token))
    if are_examples and not (statement.has("verb:name", "verb:begin", "noun:type", "style") or statement.joiner == ":"):
        return _described(statement) if is_naming else []
    is_open = statement.says("etc", "etc.") or (are_examples and not statement.has("cue:only"))
    if is_open and all(re.match(r"[a-z]+/", form) for form in forms) and len(forms) > 1:
        return ["<prefix>/*"]
    templates = [form for form in forms if _SLOT.search(form)]
    samples = [form for form in forms if form not in templates]
    if templates:
        is_open = templates[0][0] in "<{" or templates[0].startswith("type")
        return [*templates, *(form.partition("/")[0] + "/" for form in samples if "/" in form and not is_open)]
    if statement.has("verb:begin") and not (statement.has("trait:ticket") or says(statement.main, "own_name")):
        return [form.partition("/")[0] + "/" if "/" in form else f"{form}*" for form in samples]
    return [_generalised(form) for form in samples if "/" in form or _TICKET.search(form)] if is_naming else []


def _is_form(token: Token) -> bool:
    is_source = token.prep == "from" or token.text.startswith("origin/") or token.text in _NAMING["branches"]
    is_marked = token.quoted or "NNN" in token.text
    is_spelled = is_marked and token.shape != "option" and any(map(str.isalpha, token.text))
    return is_spelled and not is_source and bool(_FORM.fullmatch(token.text))


def _is_template(token: Token) -> bool:
    return _is_form(token) and bool(_SLOT.search(token.text))


def _generalised(sample: str) -> str:
    """`jd/ABC-12-title` stands for any prefix, ticket and title."""
    prefix, _, rest = sample.rpartition("/")
    return "<prefix>/" * bool(prefix) + ("<ticket>*" if _TICKET.match(rest) else "*")


def _described(statement: Statement) -> list[str]:
    words = [token.text for token in statement.things("name", "text", preps=("",)) if token.text.isalpha()]
    if words and statement.has("verb:include") and statement.demands:
        return list(_holding(words))
    if statement.has("trait:ticket"):
        return ["<ticket>*", "<ticket>", *(() if statement.has("verb:begin") else ("*<ticket>*", "*<ticket>"))]
    return [f"<{style}>" for style in styles_of(statement.main) if style in ("kebab-case", "lowercase")]
