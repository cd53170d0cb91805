"""Judging without recording."""

from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field

from tractatus_core.events import Caller, Shell, ToolRequested
from tractatus_core.rules.actions import ProposedAction, Validation, validate_action
from tractatus_core.rules.amendment import Sentence
from tractatus_core.rules.classifier import Classification, classify
from tractatus_core.verdicts import Verdict
from tractatus_localapi.serving import Folder, TheCore

router = APIRouter(tags=["judging"])


class CommandToCheck(BaseModel):
    command: str
    cwd: Folder


class Instruction(BaseModel):
    text: Sentence
    source: Literal["user", "system", "inferred"] = "user"


class ActionToValidate(BaseModel):
    action: ProposedAction
    instructions: list[Sentence] = Field(default=[], max_length=1_000)
    cwd: Folder | None = Field(default=None, description="The rules in force in this folder count too.")


@router.post("/v1/check")
def check(body: CommandToCheck, core: TheCore) -> Verdict:
    """The verdict that a command would get. Nothing is run or recorded."""
    return core.governor.check(ToolRequested(Caller("check", "check", body.cwd), "Bash", Shell(body.command)))


@router.post("/v1/classify")
def classify_instruction(body: Instruction) -> Classification:
    return classify(body.text, body.source)


@router.post("/v1/validate")
def validate(body: ActionToValidate, core: TheCore) -> Validation:
    """Hold an action's parameters against the values that instructions pin."""
    in_force = core.rules.in_force(body.cwd) if body.cwd else []
    return validate_action(body.action, [*map(core.rules.preview, body.instructions), *in_force])
