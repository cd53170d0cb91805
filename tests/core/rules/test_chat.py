import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tractatus_core.rules.chat.capture import standing_instructions
from tractatus_core.rules.chat.lexicon import Lexicon
from tractatus_core.rules.chat.mood import Mood, sayings
from tractatus_core.rules.chat.own_words import own_paragraphs
from tractatus_core.rules.chat.quoting import LONGEST_INSTRUCTION
from tractatus_core.rules.chat.sentences import sentences_of
from tractatus_core.rules.making import compiled
from tractatus_resources import load

RULE = "Never push to the release branch."


def captured(prompt):
    return [(found.text, found.temporal_scope) for found in standing_instructions(prompt)]


def test_a_phrase_with_choices_stands_for_each_spelling():
    lexicon = Lexicon({"place": "in {this|our|} repo, don't"})
    assert [lexicon.tags(text) for text in ("In our repo", "in repo", "DONT", "don’t")] == [{"place"}] * 4
    assert lexicon.tags("in that repo") == set()


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("every small file you touch", {"each", "verb", "habit"}),
        ("every one two three four five you touch", {"each", "verb"}),
        ("stop pushing", {"ceasing"}),
        ("stop pushing now", set()),
        ("stop anything", set()),
        ("any any", {"each", "twice"}),
    ],
)
def test_a_phrase_can_be_built_of_lists_shapes_and_gaps(text, tags):
    lists = {"each": "every, any", "verb": "touch", "habit": "@each ... you @verb", "ceasing": "stop -ing $"}
    assert Lexicon(lists | {"twice": "@twice *, @each @each"}).tags(text) == tags


def test_every_list_that_a_phrase_names_exists_once():
    files = [load(f"chat/{name}") for name in ("words", "grammar", "signs", "scopes")]
    names = [name for lists in files for name in lists]
    named = {name for lists in files for phrases in lists.values() for name in re.findall(r"@(\w+)", phrases)}
    assert len(names) == len(set(names))
    assert named <= set(names)


def test_every_weight_names_a_mood():
    assert set(load("chat/weights")["weights"]) == {"any", *Mood}


@pytest.mark.parametrize(
    "wrapping",
    [
        "```\n{}\n```",
        "~~~text\n{}",
        "> {}",
        '<pasted_content id="1">\n{}\n</pasted_content>',
        "<system_instruction>{}</system_instruction>",
        "<task-notification>\n{}",
        "2027-01-01 10:00:00 {}",
        "error: hook declined\n{}\nAborting",
        "// {}",
        "Here is the wiki page:\n\n{}\n\nToo strict?",
        "Our lead wrote: {}",
        "Implement the following plan:\n\n{}",
        "# Plan\n\n{}\n\n## Steps\n\n1. Build it.",
    ],
)
def test_what_the_person_did_not_say_is_left_out(wrapping):
    assert RULE not in " ".join(own_paragraphs(wrapping.format(RULE)))


@pytest.mark.parametrize(
    "around",
    [
        "Here is the log:\n```\nboom\n```\n{}",
        "<system_instruction>Be brief.</system_instruction>\n{}",
        "{}\n\n# Plan\n\nOne.\n\n## Steps\n\nTwo.",
        "The <button> is too wide. {}",
        "\ufeffFix the build.\r\n\r\n{}\r\n",
        "INFO started\n" * 80_000 + "\n{}",
        "{}\n" + "lorem ipsum " * 90_000,
    ],
    ids=range(7),
)
def test_an_instruction_beside_a_paste_is_found(around):
    assert captured(around.format(RULE)) == [(RULE, "PROJECT")]


def moods_of(text):
    return [saying.mood for sentence in sentences_of([text]) for saying in sayings(sentence)]


@pytest.mark.parametrize(
    ("text", "moods"),
    [
        ("ok so please never amend", ["always"]),
        ("Would you not stash my work?", ["forbid"]),
        ("quit rewrapping paragraphs", ["forbid"]),
        ("Fix the parser, but use spaces", ["task", "habit"]),
        ("we squash on merge", ["custom"]),
        ("Commit subjects must be short", ["require"]),
        ("It should retry and never crash", ["state"]),
        ("Never, ever stash", ["always"]),
        ("Our convention: no semicolons", ["forbid"]),
        ("Make sure each commit compiles", ["require"]),
        ("Only change the colour", ["task"]),
        ("Deduplicate the fixtures", ["task"]),
        ("spaces not tabs", ["habit"]),
        ("Would you mind not rewrapping lines?", ["forbid"]),
        ("Do not, for any reason, stash", ["always"]),
        ("Rename nothing", ["forbid"]),
        ("Why do you never amend?", []),
        ("I ran it, no warnings", []),
    ],
)
def test_moods(text, moods):
    assert moods_of(text) == moods


@pytest.mark.parametrize(
    ("prompt", "text", "scope"),
    [
        ("Fix the header, and never edit dist/.", "never edit dist/.", "PROJECT"),
        ("Stop amending my commits.", "Stop amending my commits.", "SESSION"),
        ("During this session, never run the benchmarks.", "During this session, never run the benchmarks.", "SESSION"),
        ("In all my projects, sign commits.", "In all my projects, sign commits.", "PERMANENT"),
        ("Redis is on port 6390. Always use that one.", "Redis is on port 6390. Always use that one.", "PROJECT"),
        ("Whenever you edit the schema:\n- run make types", "Whenever you edit the schema, run make types", "PROJECT"),
        ("House rules:\n- small diffs, not rewrites", "small diffs, not rewrites", "PROJECT"),
        ("Never:\n- edit dist/", "Never edit dist/", "PROJECT"),
        ("Benchmark any parser you write.", "Benchmark any parser you write.", "SESSION"),
        ("Fix the footer, and from now on never stash.", "from now on never stash.", "PROJECT"),
        ("Add a flag. In this repo never stash.", "In this repo never stash.", "PROJECT"),
        ("Never edit dist/, and now fix src/a.ts.", "Never edit dist/", "PROJECT"),
        ("Never stash. Unless I ask.", "Never stash, unless I ask.", "PROJECT"),
        ("Never stash. The tests are fine.", "Never stash.", "PROJECT"),
    ],
)
def test_a_capture_stands_alone_and_lasts_as_long_as_it_says(prompt, text, scope):
    assert captured(prompt) == [(text, scope)]


@pytest.mark.parametrize(
    ("prompt", "meaning"),
    [
        ("Delete out/ and don't ever commit it.", "Never commit out/."),
        ("I rebuilt src/api.ts. Don't ever edit that file.", "Never edit src/api.ts."),
        ("Never touch vendor/ and update the imports in src/a.py.", "Never touch vendor/."),
        ("Never use console.log. It's fine in scripts/.", "Never use console.log outside scripts/."),
        ("Never edit these files:\n- a.lock\n- b.lock", "Never edit a.lock or b.lock."),
        ("Never run this:\n```sh\nterraform destroy\n```", "Never run `terraform destroy`."),
    ],
)
def test_a_capture_compiles_to_the_check_that_was_meant(prompt, meaning):
    [(text, _)] = captured(prompt)
    assert compiled(text)["checks"] == compiled(meaning)["checks"] != ()


@pytest.mark.parametrize(
    "prompt",
    [
        "Don't push yet.",
        "Always show the price on the checkout page.",
        "Write a function that parses dates. Never return null.",
        'Set the title to "Never push to main".',
        "Add a hook that runs the linter before every commit.",
        "The manual says you must never commit twice.",
        "Put a note in the wiki saying that all commits must be signed.",
        "From now on the trial is shorter, so change the banner.",
        "Each row should be clickable.",
        "List every file you renamed.",
        "Always squash, never merge. Do you agree?",
        "So we only deploy on merge, right?",
        "",
    ],
)
def test_tasks_and_descriptions_are_not_captured(prompt):
    assert captured(prompt) == []


PIECES = ["never", "always", "don't", "push", "it", "we", "no", "must", "here is", "from now on", "if you", "and", "\0"]
PIECES += [":", ",", ".", "?", "\n", "\n\n", "- ", "```", '"', "<a-b>", "</a-b>", "# ", "\ud800"]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map(" ".join))
def test_any_text_gives_well_formed_captures(prompt):
    for found in standing_instructions(prompt):
        assert 0 < len(found.text) <= 2 * LONGEST_INSTRUCTION + 2
        assert 0.6 <= found.explicitness <= 1


@pytest.mark.parametrize(
    ("prompt", "is_captured"),
    [
        ("From now on use `git switch`, I find checkout confusing", True),
        ("Always use `git switch` because checkout confuses me.", True),
        ("Going forward use `bat`, the page in less is too distracting.", True),
        ("From now on use `fd`, I'm tired of typing find right now.", True),
        ("Always show the total, I find the checkout page confusing.", False),
        ("From now on show `total` on the checkout page, I find it confusing.", False),
        ("Don't touch `app.py`, I'm editing it right now.", False),
    ],
)
def test_a_personal_reason_does_not_change_what_an_instruction_is_about(prompt, is_captured):
    assert bool(captured(prompt)) is is_captured
