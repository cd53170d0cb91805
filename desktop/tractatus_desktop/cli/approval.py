"""Making a change from the command line, which a terminal alone cannot authorise."""

import sys
from typing import Any

import typer

from tractatus_core.errors import NotAllowed
from tractatus_desktop.cli.common import complain, running_client


def make_change(kind: str, **fields: Any) -> Any:
    """Returns the changed thing as it is afterwards."""
    client = running_client()
    body = {"change": {"kind": kind, **fields}}
    demand = client.post("/v1/demand", body)
    if demand["proofs"]:
        complain(demand["description"])
    elif client.get("/v1/status")["desktop"]:
        complain("Approve this in the Tractatus pop-up.")
    proofs = [_proof(demand, number) for number in range(1, demand["proofs"] + 1)]
    token = client.post("/v1/tokens", {**body, "proofs": proofs})["token"]
    return client.post("/v1/changes", body, {"X-Change-Token": token})["after"]


def ask(what: str, *, hidden: bool = True, twice: bool = False) -> str:
    """From the terminal, or else the next line of standard input. Never from an argument, which others can see."""
    if sys.stdin.isatty():
        return str(typer.prompt(what, hide_input=hidden, confirmation_prompt=twice, err=True))
    if line := sys.stdin.buffer.readline().decode("utf-8-sig", errors="replace").rstrip("\r\n"):
        return line
    raise NotAllowed(f"{what} is needed, and standard input has none.", "A person can run this in a terminal.")


def _proof(demand: dict[str, Any], number: int) -> dict[str, str]:
    methods = {name.casefold(): method for name, method in demand["approvers"].items()}
    if len(methods) == 1:
        name = next(iter(demand["approvers"]))
    else:
        name = ask(f"Approver {number} of {demand['proofs']} ({', '.join(demand['approvers'])})", hidden=False).strip()
        if name.casefold() not in methods:
            raise NotAllowed("No approver has that name.", f"They are {', '.join(demand['approvers'])}.")
    kind = "Authenticator code" if methods[name.casefold()] == "totp" else "Passphrase"
    return {"approver": name, "secret": ask(f"{kind} or recovery code of {name}")}
