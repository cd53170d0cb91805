import json
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.support.installation import decision_in, tool_call, wait_for

HOOK = "/v1/hooks/claude-code"


def test_ordinary_work_gets_no_opinion(api, project):
    assert api.post(HOOK, json=tool_call(project, "Bash", command="ls")).json() == {}


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b'{"hook_event_name": ', "not valid JSON"),
        (b"", "not valid JSON"),
        (b"[" * 100_000, "not valid JSON"),
        (b"null", "not an object"),
        (
            b'{"hook_event_name": "PreToolUse", "cwd": "/", "tool_name": "Bash", "tool_input": {"command": 1}}',
            "command",
        ),
        (b"x" * 50_000_000, "larger than the limit"),
    ],
    ids=["cut off", "empty", "nested", "null", "wrong type", "50 MB"],
)
def test_an_unreadable_call_is_refused_with_its_cause(api, body, cause):
    reply = api.post(HOOK, content=body)
    decision, reason = decision_in(reply.json())
    assert (reply.status_code, decision) == (200, "deny")
    assert reason.startswith("Tractatus could not judge this call")
    assert cause in reason
    assert api.get("/v1/log").json()[0]["reason"] == reason


def test_an_unreadable_prompt_is_not_blocked(api):
    assert api.post(f"{HOOK}?event=UserPromptSubmit", content=b"{").json() == {}


def test_unknown_tools_and_events_get_no_opinion(api, project):
    assert api.post(HOOK, json=tool_call(project, "Teleport", to="Mars")).json() == {}
    assert api.post(HOOK, json={"hook_event_name": "Sneezed"}).json() == {}


def test_an_unknown_agent_is_named(api):
    reply = api.post("/v1/hooks/clippy", json={})
    assert reply.status_code == 404
    assert "clippy" in reply.json()["detail"]


def test_a_lone_surrogate_is_judged_like_any_text(api, project):
    call = tool_call(project, "Bash", command="echo \ud83d; mongosh --port 27017")
    decision, reason = decision_in(api.post(HOOK, content=json.dumps(call)).json())
    assert decision == "deny"
    assert "CLAUDE.md line 3" in reason


def test_a_held_call_delays_no_other_and_ends_with_the_answer(api, server, project):
    with ThreadPoolExecutor() as pool:
        held = pool.submit(api.post, HOOK, json=tool_call(project, "Bash", command="git push"))
        (question,) = wait_for(server.core.referrals.desk.waiting)
        assert api.post(HOOK, json=tool_call(project, "Bash", command="ls")).json() == {}
        server.core.referrals.answer(question.id, approve=True)
        assert decision_in(held.result().json())[0] == "allow"


def test_the_question_is_withdrawn_when_the_agent_hangs_up(api, server, project):
    with pytest.raises(httpx.ReadTimeout):
        api.post(HOOK, json=tool_call(project, "Bash", command="git push"), timeout=1)
    (entry,) = wait_for(lambda: api.get("/v1/log").json())
    assert "withdrawn" in entry["reason"]
    assert server.core.referrals.desk.open_questions() == []
