import pytest

from tractatus_core.rules.compiler.clauses import clauses_of
from tractatus_core.rules.compiler.document import passages
from tractatus_core.rules.compiler.moods import mood_of
from tractatus_core.rules.compiler.reading import read_sentence
from tractatus_core.rules.compiler.requests import asks_for
from tractatus_core.rules.compiler.scope import scope_of
from tractatus_core.rules.compiler.shapes import shape_of
from tractatus_core.rules.compiler.tokens import tokens_of


def texts(tokens):
    return " ".join(token.text for token in tokens if not token.is_mark)


def read(sentence):
    return read_sentence(sentence, [], [], inherits=False, is_label=False)


def test_a_passage_knows_its_line_and_what_it_stands_under():
    *_, item = passages("# Git\n\nNever:\n\n- rewrite\n  - *shared* `history`\n")
    assert (item.text, item.line) == ("shared `history`", 6)
    assert [parent.text for parent in item.under] == ["Git", "Never:", "rewrite"]


def test_a_table_row_reads_as_a_sentence():
    (row,) = passages("| Avoid | Use |\n|---|---|\n| `sed` | `sd` |\n")
    assert row.text == "Avoid: `sed`; Use: `sd`"


def test_a_sentence_does_not_end_inside_code_or_at_an_abbreviation():
    (passage,) = passages("Use tools, e.g. `a. B`. Then\nstop.")
    assert list(passage.sentences()) == [("Use tools, e.g. `a. B`.", 1), ("Then stop.", 1)]


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        ("helm upgrade --wait", "command"),
        ("--locked", "option"),
        ("CI=1", "variable"),
        ("db/seeds/", "path"),
        ("console.log", "code"),
        ("as unknown", "code"),
        ("Repository", "name"),
        ("db.example.com", "address"),
    ],
)
def test_quoted_text_is_known_by_its_look(text, shape):
    assert shape_of(text) == shape


def test_a_command_without_code_marks_is_one_token():
    assert [token.text for token in tokens_of("never git reset --hard") if token.shape] == ["git reset --hard"]


def test_a_clause_is_split_at_its_link_words():
    (clause,) = clauses_of(tokens_of("Before pushing, run `tox` unless told otherwise"))
    assert (texts(clause.main), texts(clause.parts["before"]), texts(clause.parts["unless"])) == (
        "run tox",
        "pushing",
        "told",
    )


@pytest.mark.parametrize(
    ("sentence", "moods"),
    [
        ("`eval` is off limits", ["forbid"]),
        ("Do not hesitate to run `tox`", ["allow"]),
        ("Never assume that `tox` passes", ["none"]),
        ("The parser never throws", ["none"]),
        ("Migrations need my approval", ["ask"]),
        ("Always use `tox`, and do not use `nox`", ["require", "forbid"]),
    ],
)
def test_each_clause_has_its_own_mood(sentence, moods):
    assert [mood_of(clause) for clause in clauses_of(tokens_of(sentence))] == moods


def test_a_contrast_becomes_a_ban_that_knows_what_is_wanted():
    _, ban = read("Use `httpx` rather than `urllib`")
    assert (ban.mood, texts(ban.things("name")), texts(ban.recommended)) == ("forbid", "urllib", "httpx")


def test_a_pronoun_takes_what_the_clause_before_was_about():
    *_, ban = read("`gen/` is built from `api.yaml`; never edit it")
    assert texts(ban.things("path")) == "gen/"


def test_scope_joins_a_language_to_a_sort_and_keeps_exceptions():
    (ban,) = read("No `sleep()` in Python tests, except in `tests/slow/`")
    assert scope_of(ban) == (("@tests & @python",), ("tests/slow/",))


@pytest.mark.parametrize(
    ("prompt", "asked"),
    [
        ("Fix it and push.", True),
        ("Add push notifications", False),
        ("Push notifications are late", False),
        ("Fix it, but don't push.", False),
        ("Why did you push?", False),
        ("```\npush\n```", False),
    ],
)
def test_a_prompt_asks_only_in_its_own_plain_words(prompt, asked):
    assert asks_for(prompt, ["push"]) is asked
