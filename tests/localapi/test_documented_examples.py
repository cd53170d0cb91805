"""The examples in docs/api.md, run as they stand."""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.support.installation import PROGRAM, wait_for

INSTRUCTIONS = ["Use MongoDB on port 27027."]


@pytest.fixture
def examples(server, monkeypatch):
    monkeypatch.setenv("PATH", f"{PROGRAM.parent}{os.pathsep}{os.environ['PATH']}")
    names = {}
    for block in re.findall(r"```python\n(.*?)```", (Path(__file__).parents[2] / "docs/api.md").read_text(), re.DOTALL):
        exec(block, names)
    return names


def answered(server, approve, function, *arguments):
    with ThreadPoolExecutor() as pool:
        result = pool.submit(function, *arguments)
        (question,) = wait_for(server.core.referrals.desk.open_questions, 10)
        server.core.referrals.answer(question.id, approve=approve)
        return result.result()


def test_moderation_removes_spam_and_leaves_judgment_to_a_person(examples, server):
    assert examples["should_remove"]("Cheap watches", "spam", 0.99)
    assert not answered(server, False, examples["should_remove"], "A sharp review", "abuse", 0.99)


def test_configuration_keeps_instructions_and_asks_about_system_settings(examples, server):
    config, update = {}, examples["update_config"]
    with pytest.raises(ValueError, match="27027"):
        update(config, "mongodb_port", 27017, INSTRUCTIONS)
    update(config, "theme", "dark", INSTRUCTIONS)
    answered(server, True, update, config, "redis_port", 6390, INSTRUCTIONS)
    assert config == {"theme": "dark", "redis_port": 6390}
