"""Every example in every built-in pack, in a repository with work in progress."""

import subprocess

import pytest

from tests.support.agent import Agent
from tests.support.boundaries import busy_project, crossed
from tractatus_core.boundaries.examples import as_example
from tractatus_core.boundaries.shelf import built_in

PACKS = built_in().packs


def test_no_two_entries_share_a_name():
    names = [name for pack in PACKS.values() for name in pack.entries]
    assert len(names) == len(set(names))


@pytest.mark.parametrize("pack", PACKS)
def test_examples_are_stopped_and_passed(core, user_home, pack):
    shared = busy_project(user_home / "shop")
    wrong = []
    for name, entry in PACKS[pack].entries.items():
        for number, given in enumerate([*entry.stops, *entry.passes]):
            example = as_example(given)
            project = shared
            if example.setup:
                project = busy_project(user_home / f"{name}-{number}")
                subprocess.run(example.setup, shell=True, cwd=project, check=True, capture_output=True)
            found = crossed(Agent(core, project), example)
            if (name not in found) if number < len(entry.stops) else found:
                wrong.append(f"{name}: {given!r} gave {found}")
    assert not wrong, "\n".join(wrong)
