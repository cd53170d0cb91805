import re

from tests.support.agent import Agent
from tests.support.boundaries import crossed


def test_the_boundaries_in_force_are_listed(api, project):
    listing = api.get("/v1/boundaries", params={"cwd": str(project)}).json()
    severities = {boundary["name"]: boundary["severity"] for boundary in listing["boundaries"]}
    assert (severities["guard-hooks"], severities["secret-read"], listing["problems"]) == ("CRITICAL", "MODERATE", [])


def test_a_decision_in_words_gets_a_ruling(api):
    ruling = api.post("/v1/enforce", json={"text": "Enable analytics", "domain": "values"}).json()
    assert (ruling["allowed"], ruling["boundaries"][0]["section"]) == (False, "12.1")


def test_a_misspelt_flag_is_refused_rather_than_ignored(api):
    reply = api.post("/v1/enforce", json={"text": "Go on", "involves_value": True})
    assert reply.status_code == 422
    assert "involves_value" in reply.json()["detail"]


def test_only_routes_that_change_things_or_speak_for_an_agent_are_closed_to_one(api, server, project):
    agent, paths = Agent(server.core, project), api.get("/openapi.json").json()["paths"]
    posts = [re.sub(r"\{\w+\}", "name", path) for path, methods in paths.items() if "post" in methods]
    closed = {path for path in posts if crossed(agent, f"curl -d {{}} {server.url}{path}")}
    assert closed == {"/v1/tokens", "/v1/changes", "/v1/hooks/name"}
