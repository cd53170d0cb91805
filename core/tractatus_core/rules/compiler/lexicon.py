"""Every phrase of the vocabulary, with what it can mean."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from tractatus_resources import load

Phrase = tuple[str, ...]
Tags = frozenset[str]  # each meaning as "verb:edit", and its group as "verb"

_BRACES = re.compile(r"\{([^{}]*)\}")


@cache
def lexicon() -> dict[Phrase, Tags]:
    meanings: dict[Phrase, set[str]] = defaultdict(set)
    for phrase, tags in _entries():
        meanings[phrase].update(tags, (tag.partition(":")[0] for tag in tags))
    for found in meanings.values():
        found.update(["unknown"] * all(tag.startswith("hint") for tag in found))
    return {phrase: frozenset(tags) for phrase, tags in meanings.items()}


@cache
def longest_phrases() -> dict[str, int]:
    """By their first word."""
    return {phrase[0]: len(phrase) for phrase in sorted(lexicon(), key=len)}


def _entries() -> Iterator[tuple[Phrase, list[str]]]:
    words = load("vocabulary/words")
    for group in ("cue", "verdict", "link", "joiner", "prep", "mark", "sign", "hint"):
        for name, phrases in words[group].items():
            yield from ((phrase, [f"{group}:{name}"]) for phrase in _expanded(phrases))
    for group in ("noun", "label"):
        for name, phrases in words[group].items():
            yield from _nouns(phrases, f"{group}:{name}")
    for name, phrases in words["verb"].items():
        yield from _verbs(phrases, f"verb:{name}")
    for name, entry in load("vocabulary/activities").items():
        yield from _verbs(entry.get("verbs", ()), f"act:{name}")
    values = load("vocabulary/values")
    for group, table, key in (
        ("files", load("vocabulary/languages"), "words"),
        ("language", load("vocabulary/languages"), "words"),
        ("files", load("vocabulary/files"), "words"),
        ("job", load("vocabulary/activities"), "words"),
        ("construct", load("vocabulary/constructs"), "words"),
        ("contrary", load("vocabulary/constructs"), "contrary"),
        ("trait", load("vocabulary/messages"), "words"),
        ("lack", load("vocabulary/messages"), "contrary"),
        ("style", load("vocabulary/naming")["styles"], "words"),
        ("service", values["services"], "names"),
        ("subject", values["subjects"], "words"),
    ):
        for name, entry in table.items():
            yield from _nouns(entry.get(key, ()), f"{group}:{name}")


def _expanded(phrases: Iterable[str]) -> Iterator[Phrase]:
    for phrase in phrases:
        if match := _BRACES.search(phrase):
            yield from _expanded(phrase[: match.start()] + one + phrase[match.end() :] for one in match[1].split(","))
        elif phrase.strip():
            yield tuple(phrase.split())


def _nouns(phrases: Iterable[str], tag: str) -> Iterator[tuple[Phrase, list[str]]]:
    for *first, last in _expanded(phrases):
        yield (*first, last), [tag]
        if len(last) > 2 or last in ("pr", "id"):
            yield (*first, _with_s(last)), [tag]


def _verbs(phrases: Iterable[str], tag: str) -> Iterator[tuple[Phrase, list[str]]]:
    irregular = load("vocabulary/words")["inflections"]
    for phrase in _expanded(phrases):
        at = int(phrase[0] in ("force", "hard", "hand", "git", "type") and len(phrase) > 1 and phrase[1] in _SECOND)
        verb = phrase[at]
        stems = {verb.removesuffix("e"), verb + verb[-1]} if verb != "be" else {verb}
        forms = [(verb, "base"), (_with_s(verb), "s"), *((form, "ed") for form in irregular.get(verb, ()))]
        forms += [(stem + ending, ending) for stem in stems for ending in ("ing", "ed")]
        forms += [(verb[:-1] + "ied", "ed")] * verb.endswith("y")
        for word, form in forms:
            yield (*phrase[:at], word, *phrase[at + 1 :]), [tag, f"form:{form}"]


_SECOND = ("push", "reset", "edit", "code", "commit", "check")  # "force pushing", not "forcing push"


def _with_s(word: str) -> str:
    if re.search(r"[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "sh", "ch", "x", "go")) else "s")
