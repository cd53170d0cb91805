from concurrent.futures import ThreadPoolExecutor

from tests.support.installation import wait_for

PAUSE = {"change": {"kind": "pause", "minutes": 5}}


def request_token(api, server, *, approve):
    with ThreadPoolExecutor() as pool:
        request = pool.submit(api.post, "/v1/tokens", json=PAUSE)
        (question,) = wait_for(server.core.referrals.desk.waiting)
        assert question.detail == "Pause the guard for every agent session, for 5 minutes"
        server.core.referrals.answer(question.id, approve=approve)
        return request.result()


def test_the_access_token_changes_nothing(api):
    access_token = api.headers["Authorization"].split()[1]
    assert api.post("/v1/changes", json=PAUSE).status_code == 403
    assert api.post("/v1/changes", json=PAUSE, headers={"X-Change-Token": access_token}).status_code == 403
    assert api.get("/v1/status").json()["pauses"] == []


def test_an_approved_change_is_applied_and_logged(api, server):
    token = request_token(api, server, approve=True).json()["token"]
    assert api.post("/v1/changes", json=PAUSE, headers={"X-Change-Token": token}).status_code == 200
    assert len(api.get("/v1/status").json()["pauses"]) == 1
    assert api.get("/v1/log").json()[0]["summary"].startswith("Pause the guard")


def test_a_declined_change_gets_no_token(api, server):
    assert request_token(api, server, approve=False).status_code == 403
