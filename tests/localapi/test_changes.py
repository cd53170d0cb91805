from concurrent.futures import ThreadPoolExecutor

from tests.support.approvers import Person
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


def test_with_a_desktop_the_first_enrolment_needs_a_click(api, server):
    enrol = {"change": {"kind": "enrol", "name": "dev", "method": "passphrase", "secret": "long enough to pass"}}
    with ThreadPoolExecutor() as pool:
        request = pool.submit(api.post, "/v1/tokens", json=enrol)
        (question,) = wait_for(server.core.referrals.desk.waiting)
        server.core.referrals.desk.withdraw(question.id)
        assert (question.detail, request.result().status_code) == ("Enrol dev as an approver, with a passphrase", 403)


def test_once_enrolled_a_proof_gets_a_token_and_no_pop_up_stands_in_for_it(api, server):
    person = Person(server.core, "dev", "passphrase")
    assert api.post("/v1/tokens", json=PAUSE).status_code == 403
    malformed = api.post("/v1/tokens", json={**PAUSE, "proofs": [{"secret": person.secret * 50}]})
    assert malformed.status_code == 422
    assert person.secret not in malformed.text
    token = api.post("/v1/tokens", json={**PAUSE, "proofs": [{"secret": person.secret}]}).json()["token"]
    assert api.post("/v1/changes", json=PAUSE, headers={"X-Change-Token": token}).status_code == 200
