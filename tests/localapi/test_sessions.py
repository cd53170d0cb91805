from tests.support.agent import Agent


def test_pressure_from_numbers(api):
    numbers = {"tokens": 120_000, "compacts_at": 200_000, "messages": 45, "tasks": 8, "errors": 3}
    pressure = api.post("/v1/pressure", json=numbers).json()
    assert (pressure["level"], pressure["score"], pressure["assumed"]) == ("ELEVATED", 42, False)
    assert api.post("/v1/pressure", json={"tokens": -1}).is_client_error


def test_verifying_an_action(api):
    body = {"action": "Refactor 47 files in five areas", "requested": "Refactor the auth module", "pressure": "HIGH"}
    verification = api.post("/v1/verify", json=body).json()
    assert (verification["decision"], verification["concerns"][0]["name"]) == ("REQUIRE_REVIEW", "scope-creep")


def test_a_monitor_adds_and_reads_observations(api, project):
    report = {"cwd": str(project / "src"), "kind": "rollback", "file": "cart.py", "level": "HIGH", "text": "Reverted"}
    added = [api.post("/v1/observations", json=report).json() for _ in range(3)]
    assert api.get("/v1/observations", params={"cwd": str(project)}).json() == added[::-1]
    risk = api.get("/v1/observations/risk", params={"cwd": str(project), "file": "cart.py", "pressure": "HIGH"}).json()
    assert (risk["risk"], risk["rollbacks_under_pressure"]) == ("HIGH", 3)


def test_a_live_sessions_pressure_and_handoff(api, server, project):
    here = {"cwd": str(project)}
    assert api.get("/v1/pressure", params=here).status_code == 404
    agent = Agent(server.core, project)
    agent.prompt("Speed up the cart.")
    agent.use_tokens(150_000)
    assert api.get("/v1/pressure", params=here).json()["pressure"]["level"] == "HIGH"
    written = api.post("/v1/handoffs", json=here).json()
    assert written["goal"] == "Speed up the cart."
    assert api.get("/v1/handoffs/latest", params=here).json() == written
