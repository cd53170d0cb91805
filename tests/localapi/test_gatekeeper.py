import pytest


@pytest.mark.parametrize(
    ("headers", "status", "cause"),
    [
        ({"Authorization": "Bearer wrong"}, 401, "access token"),
        ({"Origin": "http://localhost"}, 403, "web pages"),
        ({"Host": "localhost.example.com"}, 403, "Host"),
    ],
)
def test_strangers_are_turned_away(api, headers, status, cause):
    reply = api.post("/v1/hooks/claude-code", json={}, headers=headers)
    assert reply.status_code == status
    assert cause in reply.json()["detail"]


def test_only_health_and_the_schema_need_no_token(api):
    del api.headers["Authorization"]
    paths = api.get("/openapi.json").json()["paths"]
    answered = {path for path in paths for method in paths[path] if api.request(method, path).status_code != 401}
    assert answered == {"/v1/health"}


@pytest.mark.parametrize(
    ("body", "status"),
    [(b"x" * 17_000_000, 413), (b"{", 422), (b'{"command": "ls", "cwd": "relative"}', 422)],
    ids=["large", "cut off", "relative"],
)
def test_bad_input_gets_one_sentence(api, body, status):
    reply = api.post("/v1/check", content=body, headers={"Content-Type": "application/json"})
    assert reply.status_code == status
    assert isinstance(reply.json()["detail"], str)
