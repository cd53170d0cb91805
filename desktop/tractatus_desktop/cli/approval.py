"""Making a change from the command line, which a terminal alone cannot authorise."""

from typing import Any

from tractatus_desktop.cli.common import complain, running_client


def make_change(kind: str, **fields: Any) -> Any:
    """Returns the changed thing as it is afterwards."""
    client = running_client()
    body = {"change": {"kind": kind, **fields}}
    if client.get("/v1/status")["desktop"]:
        complain("Approve this in the Tractatus pop-up.")
    token = client.post("/v1/tokens", body)["token"]
    return client.post("/v1/changes", body, {"X-Change-Token": token})["after"]
