import json

import pytest

from tractatus_core import events
from tractatus_core.errors import BadInput
from tractatus_core.sessions.changes import ImportConfig
from tractatus_core.sessions.tuning import CONFIG_FILE, read_config
from tractatus_core.setting_changes import ChangeSetting

CONFIG = json.dumps(
    {
        "components": {"CrossReferenceValidator": {"enabled": False}},
        "verbosity": {"level": "SUMMARY"},
        "thresholds": {"pressure": {"high": 0.25, "dangerous": 0.99}, "verifier": {"min_confidence": 0.5}},
        "storage": {"anything": "else"},
    }
)


def configure(project, text):
    (project / ".claude").mkdir(exist_ok=True)
    (project / CONFIG_FILE).write_text(text)


def summary(core, project):
    held = core.sessions.tuning.of(str(project), str(project))
    return held.services.validator, held.verbosity, held.pressure.high, held.pressure.dangerous, held.verifier.caution


def test_a_projects_file_only_tightens_until_a_person_imports_it(agent, core, project, start_core):
    configure(project, CONFIG)
    assert summary(core, project) == (True, "summary", 25, 85, 0.6)
    assert "tractatus import-config" in agent.send(events.SessionStarted).to_person
    assert agent.write("db.js", "mongodb://localhost:27017").outcome == "refuse"

    core.admin.apply_clicked(ImportConfig(folder=str(project), config=CONFIG))
    assert agent.write("db.js", "mongodb://localhost:27017/").outcome == "pass"
    assert summary(start_core(), project) == (False, "summary", 25, 99, 0.5)


@pytest.mark.parametrize("text", ["{", "[]", '{"pressure": {"high": "soon"}}', '{"verbosity": [1]}'])
def test_a_broken_file_is_reported_and_changes_nothing(agent, core, project, text):
    configure(project, text)
    assert "Tractatus ignored" in agent.send(events.SessionStarted).to_person
    assert summary(core, project) == (True, "quiet", 50, 85, 0.6)
    with pytest.raises(BadInput):
        read_config(text)


@pytest.mark.parametrize(("verbosity", "told"), [("quiet", 0), ("summary", 3), ("detailed", 4)])
def test_verbosity_sets_how_often_pressure_is_mentioned(agent, core, verbosity, told):
    core.admin.apply_clicked(ChangeSetting(name="sessions.verbosity", value=verbosity))
    agent.bash("ls")
    said = []
    for tokens in range(10_000, 155_000, 10_000):
        agent.use_tokens(tokens)
        core.governor.tick()
        said.append(agent.bash("ls").to_person)
    assert len(list(filter(None, said))) == told


def test_a_service_can_be_switched_off(agent, core):
    core.admin.apply_clicked(ChangeSetting(name="sessions.services.claims", value=False))
    assert agent.send(events.TurnEnded, "All tests pass.").outcome == "pass"
