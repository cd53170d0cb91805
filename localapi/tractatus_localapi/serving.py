"""What routes have to work with."""

import asyncio
import os
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from fastapi import Depends, Request
from pydantic import AfterValidator, Field

from tractatus_core.core import Core

Screen = Literal["window", "pending"]


@dataclass(frozen=True)
class Serving:
    core: Core
    url: str
    has_desktop: bool
    screens_wanted: deque[Screen] = field(default_factory=deque)  # the desktop takes them from here
    # Hooks have threads of their own, so that a slow query never keeps an agent waiting.
    hook_threads: ThreadPoolExecutor = field(default_factory=lambda: ThreadPoolExecutor(32, "hook"))


async def serving_of(request: Request) -> Serving:
    serving: Serving = request.app.state.serving
    return serving


async def _core_of(request: Request) -> Core:
    return (await serving_of(request)).core


TheServing = Annotated[Serving, Depends(serving_of)]
TheCore = Annotated[Core, Depends(_core_of)]
Folder = Annotated[str, Field(pattern=r"^(/|[A-Za-z]:)[^\x00]*$", max_length=4096), AfterValidator(os.path.normpath)]


async def wait_unless_hung_up(request: Request, settled: Future[Any]) -> None:
    """Return when the future is settled or the caller has gone. The request's body must have been read."""
    hung_up = asyncio.ensure_future(request.receive())
    await asyncio.wait([asyncio.wrap_future(settled), hung_up], return_when=asyncio.FIRST_COMPLETED)
    hung_up.cancel()
