"""Every route and every kind of change, taken from the schema, so that new ones are covered as they come."""

import re
import sqlite3
from contextlib import closing

import pytest
from pydantic import TypeAdapter

from tests.support.approvers import Person
from tractatus_core.all_changes import KINDS, AnyChange
from tractatus_core.authority import tokens
from tractatus_core.authority.change import Scope
from tractatus_core.pauses import Pause
from tractatus_localapi.gatekeeper import OPEN_PATHS

# What the access token may write: what agents report, and questions put to a person.
REPORTED = ("session", "observation", "question")


class Schema:
    def __init__(self, api, folder):
        self.document = api.get("/openapi.json").json()
        self.texts = (str(folder), "sample", "x" * 40)

    def requests(self):
        for path, methods in self.document["paths"].items():
            for method, route in methods.items():
                given = {"path": {}, "query": {}, "header": {}}
                for parameter in filter(lambda parameter: parameter["required"], route.get("parameters", [])):
                    given[parameter["in"]][parameter["name"]] = self.sample(parameter["schema"])
                body = route.get("requestBody", {}).get("content", {}).get("application/json", {}).get("schema")
                url = path.format(**{name: str(value).replace("/", "") for name, value in given["path"].items()})
                yield {"method": method, "url": url, "params": given["query"], "json": body and self.sample(body)}

    def changes(self):
        change = self.document["components"]["schemas"]["ChangeRequest"]["properties"]["change"]
        return [{**self.sample({"$ref": to}), "kind": kind} for kind, to in change["discriminator"]["mapping"].items()]

    def sample(self, schema):
        if "$ref" in schema:
            return self.sample(self.document["components"]["schemas"][schema["$ref"].rpartition("/")[2]])
        if choices := schema.get("oneOf") or schema.get("anyOf"):
            return self.sample(choices[0])
        if "const" in schema or "enum" in schema:
            return schema.get("enum", [schema.get("const")])[0]
        match schema.get("type"):
            case "object":
                fields = schema.get("properties", {})
                wanted = [name for name in fields if name in schema.get("required", []) or "const" in fields[name]]
                return {name: self.sample(fields[name]) for name in wanted}
            case "array":
                return [self.sample(schema.get("items", {}))] * schema.get("minItems", 0)
            case "integer" | "number":
                return schema.get("minimum", 1)
            case "boolean":
                return True
        if schema.get("format") == "date-time":
            return "2027-01-01T00:00:00Z"
        return next(text for text in self.texts if re.search(schema.get("pattern", ""), text))


@pytest.fixture
def schema(api, project):
    return Schema(api, project)


@pytest.fixture(params=["nobody enrolled", "enrolled"])
def unchanged(request, server, home, monkeypatch):
    """Fails the test if any change was applied, or any record written but those that agents report."""
    server.core.referrals.desk.attended = False
    if request.param == "enrolled":
        Person(server.core, "dev")
    applied = []
    for kind in KINDS:
        monkeypatch.setattr(kind, "apply", lambda change, core: applied.append(change))

    def records():
        with closing(sqlite3.connect(home.database)) as store:
            return [row for row in store.execute("SELECT kind, id, body FROM document") if row[0] not in REPORTED]

    before = records()
    yield
    assert (applied, records()) == ([], before)


def bad_tokens(server, api, change, monkeypatch):
    issue, approvers = server.core.authority.tokens.issue, ("dev",)
    yield ""
    yield api.headers["Authorization"].split()[1]
    for scope in set(Scope) - {change.scope}:
        with monkeypatch.context() as patch:
            patch.setattr(type(change), "scope", scope)
            wrong_scope = issue(change, approvers)
        yield wrong_scope
    with monkeypatch.context() as patch:
        patch.setattr(tokens, "LIFETIME_SECONDS", 0)
        expired = issue(change, approvers)
    yield expired


def test_every_route_needs_the_access_token(api, schema, unchanged):
    for request in schema.requests():
        for wrong in ("", "Bearer wrong"):
            status = api.request(**request, headers={"Authorization": wrong}).status_code
            assert status == (200 if request["url"] in OPEN_PATHS else 401), request


def test_no_route_changes_anything_with_a_bad_change_token(api, server, schema, unchanged, monkeypatch):
    requests = list(schema.requests())
    change = Pause()
    for token in bad_tokens(server, api, change, monkeypatch):
        for request in requests:
            body = {"change": change.model_dump()} if "change" in (request["json"] or {}) else request["json"]
            reply = api.request(**{**request, "json": body}, headers={"X-Change-Token": token})
            assert reply.status_code != 500, request
            assert request["url"] != "/v1/tokens" or request["method"] != "post" or reply.status_code == 403


def test_no_kind_of_change_is_made_with_a_bad_token(api, server, schema, unchanged, monkeypatch):
    assert len(schema.changes()) == len(KINDS)
    for fields in schema.changes():
        change = TypeAdapter(AnyChange).validate_python(fields)
        for token in bad_tokens(server, api, change, monkeypatch):
            reply = api.post("/v1/changes", json={"change": fields}, headers={"X-Change-Token": token})
            assert reply.status_code == 403, fields
        if not change.trusted_at_first or server.core.authority.roster.approvers:
            assert 400 <= api.post("/v1/tokens", json={"change": fields}).status_code < 500, fields
