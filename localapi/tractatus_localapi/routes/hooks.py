"""The route that agents' hooks call."""

import asyncio

from fastapi import APIRouter, Request
from fastapi.responses import JSONResponse

from tractatus_core.deliberation.referrals import Referral
from tractatus_core.errors import BadInput
from tractatus_core.events import Event
from tractatus_core.verdicts import Verdict
from tractatus_localapi.agents import adapter_named
from tractatus_localapi.serving import Serving, serving_of, wait_unless_hung_up

router = APIRouter(tags=["hooks"])

_PREPARE_AFTER_SECONDS = 0.001  # once the reply is out


@router.post("/v1/hooks/{agent}")
async def hook(agent: str, request: Request) -> JSONResponse:
    """Takes an agent's own hook payload and answers in its own form.

    A payload that cannot be read is refused with status 200, since agents run the tool after an error status.
    The `event` query parameter names the hook for that case; without it, a tool call is assumed.
    """
    serving, adapter = await serving_of(request), adapter_named(agent)
    loop = asyncio.get_running_loop()
    try:
        name, event = adapter.read(await request.body())
    except BadInput as error:
        name, event = request.query_params.get("event", adapter.gate_event), None
        verdict = Verdict()
        if adapter.is_gate(name):
            refuse = serving.core.governor.refuse_unread
            verdict = await loop.run_in_executor(serving.hook_threads, refuse, agent, str(error))
    else:
        verdict = await _judge(serving, request, event) if event else Verdict()
    loop.call_later(_PREPARE_AFTER_SECONDS, serving.hook_threads.submit, serving.core.basics.shell_parser.prepare)
    # Claude Code does not retry when a reused connection drops, and then runs the tool.
    return JSONResponse(adapter.reply(name, verdict, event), headers={"Connection": "close"})


async def _judge(serving: Serving, request: Request, event: Event) -> Verdict:
    core, loop = serving.core, asyncio.get_running_loop()
    decision = await loop.run_in_executor(serving.hook_threads, core.governor.judge, event)
    if not isinstance(decision, Referral):
        return decision
    await wait_unless_hung_up(request, decision.settled)
    core.referrals.desk.withdraw(decision.question.id)
    return await loop.run_in_executor(serving.hook_threads, core.governor.conclude, decision)
