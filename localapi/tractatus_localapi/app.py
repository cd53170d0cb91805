"""The FastAPI application."""

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.telemetry import TelemetryConfig
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp

from tractatus_core import errors
from tractatus_localapi.agents.adapter import first_problem
from tractatus_localapi.gatekeeper import Gatekeeper
from tractatus_localapi.routes import boundaries, changes, check, hooks, log, questions, replay, rules, sessions, status
from tractatus_localapi.serving import Serving

# Routes are tried in order, so hooks come first.
_SUBJECTS = (hooks, status, check, rules, boundaries, sessions, questions, changes, log, replay)
_NO_TELEMETRY = TelemetryConfig(auto_configure=False, tracing=False, metrics=False, logs=False)
_STATUSES = {
    errors.TooLarge: 413,
    errors.BadInput: 400,
    errors.NotAllowed: 403,
    errors.NotFound: 404,
    errors.Conflict: 409,
}


def create_app(serving: Serving, access_token: str) -> ASGIApp:
    app = FastAPI(title="Tractatus", version=status.VERSION, docs_url=None, redoc_url=None, telemetry=_NO_TELEMETRY)
    app.state.serving = serving
    for subject in _SUBJECTS:
        app.include_router(subject.router)
    for kind in (errors.TractatusError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, _explain)
    return Gatekeeper(app, access_token)


async def _explain(_request: Request, error: Exception) -> JSONResponse:
    """Every error is {"detail": one sentence or two}."""
    if isinstance(error.__cause__, errors.TooLarge):  # FastAPI wraps whatever reading a body raises
        error = error.__cause__
    match error:
        case errors.TractatusError():
            code = next((code for kind, code in _STATUSES.items() if isinstance(error, kind)), 503)
            return JSONResponse({"detail": str(error).encode(errors="replace").decode()}, code)
        case RequestValidationError():
            return JSONResponse({"detail": first_problem(error.errors())}, 422)
        case HTTPException():
            return JSONResponse({"detail": error.detail}, error.status_code, error.headers)
    return JSONResponse({"detail": f"An internal error ({type(error).__name__}). The server's log has more."}, 500)
