"""Commands about who may change things."""

import getpass
from typing import Annotated

import typer

from tractatus_core.authority.credentials import new_recovery_codes
from tractatus_core.errors import Conflict
from tractatus_desktop.cli.approval import ask, make_change
from tractatus_desktop.cli.common import AsJson, complain, running_client, say, say_json

commands = typer.Typer()
authority = typer.Typer(help="Say who may change rules and settings, and how they prove it.", no_args_is_help=True)
commands.add_typer(authority, name="authority")


@authority.command()
def status(as_json: AsJson = False) -> None:
    """Show the tier and the approvers."""
    state = running_client().get("/v1/authority")
    if as_json:
        say_json(state)
        return
    if not state["approvers"]:
        say("Nobody is enrolled: a click in the app approves a change. `tractatus authority enrol` sets a passphrase.")
        return
    say(f"{state['tier']}: a change needs {state['quorum']} of these approvers.")
    for approver in state["approvers"]:
        say(f"  {approver['name']}  {approver['method']}  {approver['recovery_codes_left']} recovery codes left")


@authority.command()
def enrol(
    name: Annotated[str, typer.Argument(help="Default: your login name.")] = "",
    totp: Annotated[bool, typer.Option("--totp", help="Use an authenticator app, not a passphrase.")] = False,
) -> None:
    """Add an approver, or give one a new passphrase or authenticator and new recovery codes."""
    name = name or getpass.getuser()
    fields = (
        _new_authenticator(name) if totp else {"method": "passphrase", "secret": ask("A new passphrase", twice=True)}
    )
    codes = new_recovery_codes()
    make_change("enrol", name=name, recovery_codes=codes, **fields)
    say(f"{name} is enrolled. Keep these recovery codes away from this machine; each works once.")
    say("\n".join(f"  {code}" for code in codes))


@authority.command()
def remove(name: str) -> None:
    """Remove an approver."""
    make_change("remove_approver", name=name)
    say(f"{name} is no longer an approver.")


@authority.command()
def tier(level: Annotated[str, typer.Argument(help="0 to 4, or TIER_0 to TIER_4.")]) -> None:
    """Set how many approvers a change needs: one at tier 0, and one more at each tier above."""
    say(f"The tier is now {make_change('set_tier', tier='TIER_' + level.upper().removeprefix('TIER_'))}.")


def _new_authenticator(name: str) -> dict[str, str]:
    import pyotp

    if not (keyring := running_client().get("/v1/keyring"))["usable"]:
        raise Conflict(
            f"An authenticator's secret is kept in the keyring, but {keyring['problem']}.", "Use a passphrase."
        )
    secret = pyotp.random_base32()
    complain(f"Add this key to your authenticator: {secret}")
    complain(pyotp.TOTP(secret).provisioning_uri(name, issuer_name="Tractatus"))
    return {"method": "totp", "secret": secret, "code": ask("The code that it shows")}
