from concurrent.futures import ThreadPoolExecutor

from tests.support.deliberation import decide
from tests.support.installation import wait_for


def test_a_program_submits_a_decision_then_polls_or_waits(api, server):
    submitted = api.post("/v1/decisions", json={"text": "Refund order 7?", "program": "Billing"}).json()
    address = f"/v1/decisions/{submitted['id']}"
    assert api.get(address, params={"wait": 0.01}).json()["status"] == "pending"
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(api.get, address, params={"wait": 20})
        decide(server.core, server.core.referrals.desk.find(submitted["id"]), "keep", reason="It shipped")
        assert waiting.result().json() == {**submitted, "status": "refused", "choice": "Refuse", "reason": "It shipped"}
    assert api.get("/v1/outcomes").json()[0]["decision"] == "Refuse"
    assert api.get(f"/v1/outcomes/{submitted['id']}/markdown").text.startswith("# Refund order 7?")


def test_whoever_waits_when_the_server_stops_is_told_that_it_is_pending(api, server):
    submitted = api.post("/v1/decisions", json={"text": "Refund order 7?"}).json()
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(api.get, f"/v1/decisions/{submitted['id']}", params={"wait": 20})
        wait_for(lambda: server.core.referrals.desk._watchers)
        server.stop()
        assert waiting.result().json() == submitted


def test_bad_requests_are_named(api):
    assert "No question has the id" in api.get("/v1/decisions/none").json()["detail"]
    assert api.post("/v1/decisions", json={"text": " "}).is_client_error
    assert "recommendation" in api.post("/v1/decisions", json={"text": "A?", "options": ["I suggest yes"]}).text
    assert api.get("/v1/pending").json() == []
