import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.agent import Agent
from tests.support.projects import make_project, write_files
from tests.support.rules import NO_DEPLOY, NO_RELEASE, listed, refuses, rule_named
from tractatus_core.errors import BadInput
from tractatus_core.rules.changes import ImportRules, RetireRule
from tractatus_core.rules.exporting import export

HISTORY = {
    "version": "3.0",
    "stats": {"total": 4, "by_quadrant": {"PRIVACY": 1}},
    "instructions": [
        {"id": "inst_001", "text": NO_DEPLOY, "quadrant": "RULES", "source": "framework", "owner": {"team": None}},
        {"id": "inst_002", "text": NO_RELEASE, "active": False, "verification_required": "RECOMMENDED"},
        {"id": "inst_002", "text": "Respect privacy.", "quadrant": "PRIVACY", "temporal_scope": "TEMPORARY"},
        {"id": 4, "text": "Stop.", "temporal_scope": "IMMEDIATE", "timestamp": "2025-10-06T14:00:00Z", "notes": "é"},
    ],
}
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=3),
    max_leaves=6,
)


@pytest.fixture
def project(user_home):
    return make_project(user_home / "shop", {"README.md": ""})


def bring_in(core, project, document):
    return core.admin.apply_clicked(ImportRules(project=str(project), content=json.dumps(document))).after


def exported(core, project, *limit):
    return export(core.rules, str(project), *limit).document


def test_an_import_holds_and_comes_back_whole_however_often_it_is_made(core, start_core, project):
    bring_in(core, project, HISTORY)
    assert bring_in(core, project, HISTORY) == {"imported": 4, "in_force": 2, "enforced": 1}
    core = start_core()
    assert exported(core, project) == HISTORY
    assert refuses(Agent(core, project), "make deploy")
    assert [labels.quadrant for labels in listed(core, project, "classification")] == ["OPERATIONAL", "STRATEGIC"]


@given(unknown=JSON)
def test_unknown_fields_survive(core, project, unknown):
    document = {"x": unknown, "instructions": [{"id": "a", "text": NO_DEPLOY, "x": unknown}]}
    bring_in(core, project, document)
    assert exported(core, project) == document


def test_the_projects_own_file_goes_out_as_it_is_but_for_what_a_person_changed(core, project):
    write_files(project, {".claude/instruction-history.json": json.dumps(HISTORY)})
    assert exported(core, project) == HISTORY
    core.admin.apply_clicked(RetireRule(rule_id=rule_named(core, project, NO_DEPLOY).id))
    assert exported(core, project)["instructions"][0] == HISTORY["instructions"][0] | {"active": False}


@pytest.mark.parametrize("bad", [{"id": "b"}, {"id": "b", "text": "x", "active": "maybe"}, {"id": "b", "text": 3}])
def test_a_bad_record_is_named_and_nothing_is_imported(core, project, bad):
    with pytest.raises(BadInput, match=r"Record 2 \(b\) is bad.*Nothing was imported"):
        bring_in(core, project, {"instructions": [{"text": NO_DEPLOY}, bad]})
    assert listed(core, project) == []


def test_rules_from_files_mean_the_same_after_a_trip_to_another_project(core, project, user_home):
    files = {
        "CLAUDE.md": "## Never run\n\n- `make deploy`\n",
        ".claude/rules/a.md": f"---\npaths: a/**\n---\n{NO_RELEASE}",
    }
    first = make_project(user_home / "first", files)
    bring_in(core, project, exported(core, first))
    for field in ("text", "checks", "paths", "persistence"):
        assert listed(core, project, field) == listed(core, first, field) != []


def test_the_classification_limits_what_goes_out_and_a_secret_never_does(core, project):
    token = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"
    write_files(project, {"CLAUDE.md": f"{NO_DEPLOY}\n\nAlways use the token {token} for the registry."})
    bring_in(core, project, [{"text": NO_RELEASE, "security_classification": "CONFIDENTIAL"}])
    result = export(core.rules, str(project))
    assert [record["text"] for record in result.document["instructions"]] == [NO_DEPLOY]
    assert result.withheld == {"CONFIDENTIAL": 1, "SECRET": 1}
    everything = exported(core, project, "SECRET")
    assert len(everything["instructions"]) == 3
    assert token not in json.dumps(everything)
