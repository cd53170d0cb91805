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
