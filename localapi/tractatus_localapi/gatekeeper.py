"""The checks that every request passes before any route sees it."""

import hmac

from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tractatus_core.errors import TooLarge
from tractatus_localapi.relay import LARGEST_BODY

OPEN_PATHS = ("/v1/health", "/openapi.json")
_LOCAL_HOSTS = (b"127.0.0.1", b"localhost")
_MARK = (b"x-tractatus", b"1")  # lets the relay tell this server from a stranger on the same port


class Gatekeeper:
    def __init__(self, app: ASGIApp, access_token: str) -> None:
        self._app = app
        self._authorization = f"Bearer {access_token}".encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [_MARK, *message["headers"]]
            await send(message)

        if refusal := self._refusal(scope):
            await refusal(scope, receive, marked)
        else:
            await self._app(scope, _limited(receive), marked)

    def _refusal(self, scope: Scope) -> JSONResponse | None:
        headers = dict(scope["headers"])
        # Loopback alone does not keep web pages out: they can post to it, or point a name of their own at it.
        if b"origin" in headers:
            return JSONResponse({"detail": "Requests from web pages are not accepted."}, 403)
        if headers.get(b"host", b"").partition(b":")[0] not in _LOCAL_HOSTS:
            return JSONResponse({"detail": "The Host header must be 127.0.0.1 or localhost."}, 403)
        if scope["path"] in OPEN_PATHS or hmac.compare_digest(headers.get(b"authorization", b""), self._authorization):
            return None
        detail = "The access token is missing or wrong. `tractatus status` names the file that holds it."
        return JSONResponse({"detail": detail}, 401, {"WWW-Authenticate": "Bearer"})


def _limited(receive: Receive) -> Receive:
    size = 0

    async def receive_within_limit() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        if size <= LARGEST_BODY:
            return message
        while message.get("more_body"):  # a sender that is cut off never reads the answer
            message = await receive()
        raise TooLarge(f"The request is larger than the limit of {LARGEST_BODY // 2**20} MB.")

    return receive_within_limit
