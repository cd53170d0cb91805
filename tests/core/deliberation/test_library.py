from typing import get_args

import pytest
import re2

from tractatus_core.deliberation.library import FACTS, library
from tractatus_core.deliberation.safeguards import imbalances, without_recommendations
from tractatus_core.rules.checks.kinds import Check
from tractatus_resources import load_all

ALL_FACTS = dict.fromkeys(FACTS, "something")


@pytest.mark.parametrize("name", library())
def test_a_pattern_is_even_handed_and_offers_both_values_and_a_compromise(name):
    pattern = library()[name]
    options = [way.option(key, ALL_FACTS, ()) for key, way in pattern.ways.items()]
    assert len(options) >= 2
    assert imbalances([str(option) for option in options]) == imbalances([pattern.concern]) == []
    for text in (pattern.concern, *(option.label for option in options)):
        assert without_recommendations(text) == text
    assert all(re2.compile(condition) for condition in (pattern.evidence, pattern.about, pattern.call))


def test_no_pattern_hides_another_of_the_same_name():
    assert sum(map(len, load_all("options/patterns").values())) == len(library())


def test_every_kind_of_check_and_every_boundary_that_asks_has_a_pattern():
    topics = {topic for pattern in library().values() for topic in pattern.topics}
    named = {rule for pattern in library().values() for rule in pattern.rules}
    kinds = {kind.model_fields["kind"].default for kind in get_args(get_args(Check)[0])}
    entries = [(pack, *entry) for pack, data in load_all("boundaries").items() for entry in data["entries"].items()]
    asking = [(pack, name) for pack, name, entry in entries if entry["severity"] != "CRITICAL"]
    assert kinds - topics == set()
    assert [name for pack, name in asking if pack not in topics and name not in named] == []


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("Use v1.2 (Recommended)", "Use v1.2"),
        ("It names a courier. I'd strongly recommend approving! It is public.", "It names a courier. It is public."),
        ("Two ways.\nOption A is clearly the best choice\nB is slower", "Two ways.\nB is slower"),
        ("Remove the recommendations widget", "Remove the recommendations widget"),
    ],
)
def test_recommendations_are_stripped_and_nothing_else(text, left):
    assert without_recommendations(text) == left


def test_loaded_words_and_uneven_lengths_are_found():
    assert imbalances(["The prudent way", "A risky shortcut"]) == ["It uses loaded words: prudent, risky, shortcut."]
    assert "greater length" in imbalances(["No", "Yes, " * 40])[0]
