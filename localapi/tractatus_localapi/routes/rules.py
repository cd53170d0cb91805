"""Reading the rules. They are changed through /v1/changes."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from tractatus_core.core import Core
from tractatus_core.rules import drafting, exporting
from tractatus_core.rules.amendment import Sentence
from tractatus_core.rules.classifier import Security
from tractatus_core.rules.explaining import Explanation, explain
from tractatus_core.rules.lint import Lint, lint
from tractatus_core.rules.rule import Rule
from tractatus_core.rules.sources.place import Problem
from tractatus_localapi.responses import WithoutSecrets
from tractatus_localapi.serving import Folder, TheCore

router = APIRouter(tags=["rules"])


class Files(BaseModel):
    read: list[str]
    problems: list[Problem]
    unaccepted: dict[str, str]  # by digest, in words


class Preview(BaseModel):
    text: Sentence


class DraftScope(BaseModel):
    cwd: Folder
    rule_ids: list[str] = []  # empty for every reminder
    up_to: Security = exporting.EXPORTED_UP_TO


class DraftRequests(BaseModel):
    requests: list[str]
    rules: int
    withheld: int


class DraftReply(DraftScope):
    reply: str = Field(max_length=drafting.LONGEST_REPLY)


@router.get("/v1/rules", response_class=WithoutSecrets)
def rules(cwd: Folder, core: TheCore, everything: bool = False) -> list[Rule]:
    """The rules in force in a folder. `everything` adds those of the folders below, and those that do not hold now."""
    return core.rules.known(cwd) if everything else core.rules.in_force(cwd)


@router.get("/v1/rules/everywhere", response_class=WithoutSecrets)
def rules_everywhere(core: TheCore) -> list[Rule]:
    """The rules of every known project."""
    return core.rules.everywhere()


@router.get("/v1/rules/files", response_class=WithoutSecrets)
def files(cwd: Folder, core: TheCore, below: bool = False) -> Files:
    """The instruction files that bear on a folder, and what is wrong with them."""
    edition = core.rules.edition(cwd, below=below)
    return Files(
        read=list(dict.fromkeys(file.name for file in edition.files if file.readable)),
        problems=list(edition.problems),
        unaccepted={table.digest: table.describe() for table in edition.unaccepted},
    )


@router.get("/v1/rules/explain", response_class=WithoutSecrets)
def explanations(cwd: Folder, core: TheCore, rule_id: str = "") -> list[Explanation]:
    """One rule, or every rule of a folder and those below it, with what each stops and passes."""
    found = _named(core, cwd, [rule_id]) if rule_id else core.rules.in_force(cwd, below=True)
    return [explain(rule) for rule in found]


@router.post("/v1/rules/preview")
def preview(body: Preview, core: TheCore) -> Explanation:
    """What a sentence would stop and pass. Nothing is saved."""
    return explain(core.rules.preview(body.text))


@router.get("/v1/rules/lint", response_class=WithoutSecrets)
def lints(cwd: Folder, core: TheCore) -> list[Lint]:
    return lint(core, cwd)


@router.get("/v1/rules/export")
def export(cwd: Folder, core: TheCore, up_to: Security = exporting.EXPORTED_UP_TO) -> exporting.Export:
    return exporting.export(core.rules, cwd, up_to)


@router.post("/v1/rules/draft/requests")
def draft_requests(body: DraftScope, core: TheCore) -> DraftRequests:
    """What to ask a model. The server itself never calls one."""
    wanted = _to_draft(core, body)
    sent = [rule for rule in wanted if exporting.is_within_limit(exporting.security_of(rule), body.up_to)]
    return DraftRequests(requests=drafting.requests_for(sent), rules=len(sent), withheld=len(wanted) - len(sent))


@router.post("/v1/rules/draft/proposals")
def draft_proposals(body: DraftReply, core: TheCore) -> list[drafting.Tried]:
    """Try the proposals in a model's reply. Nothing is saved."""
    return drafting.try_reply(body.reply, _to_draft(core, body), core.basics.analyser)


def _to_draft(core: Core, scope: DraftScope) -> list[Rule]:
    if scope.rule_ids:
        return _named(core, scope.cwd, scope.rule_ids)
    return [rule for rule in core.rules.in_force(scope.cwd, below=True) if not rule.enforced]


def _named(core: Core, cwd: str, rule_ids: list[str]) -> list[Rule]:
    here = {rule.id: rule for rule in core.rules.known(cwd)}
    return [here.get(rule_id) or core.rules.find(rule_id) for rule_id in rule_ids]
