"""Spoiled input never causes an internal error, which would refuse the call. FUZZ_ROUNDS asks for a longer run."""

import os
import random

import pytest

from tests.fuzz.families import FAMILIES, Fuzzer
from tests.support.agent import Agent
from tests.support.boundaries import busy_project


@pytest.mark.parametrize("family", FAMILIES)
def test_spoiled_input_is_judged(core, user_home, family):
    fuzzer = Fuzzer(Agent(core, busy_project(user_home / "shop")), random.Random(1))
    for _ in range(int(os.environ.get("FUZZ_ROUNDS", "25"))):
        family(fuzzer)
