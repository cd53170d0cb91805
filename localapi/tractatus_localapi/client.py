"""A client of the local API. It uses http.client, which is quick to import and ignores proxy variables."""

import http.client
import json
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO
from urllib.parse import urlencode

from tractatus_core.errors import TractatusError
from tractatus_core.files import read_text
from tractatus_core.home import Home
from tractatus_localapi.instance import HOST, RunMode, launch, read_access_token, read_endpoint, read_run_mode

START_SECONDS = 20
ALREADY_RUNNING_STATUS = 75  # how a server exits when another has the data folder
_STATUS_SECONDS = 3
_REPLY_SECONDS = 960  # longer than a person may think


class NotRunning(TractatusError):
    pass


class Client:
    def __init__(self, home: Home) -> None:
        self._home = home

    def status(self) -> dict[str, Any] | None:
        """None if the server is not up."""
        try:
            return dict(self._json("GET", "/v1/status", None, {}, _STATUS_SECONDS))
        except NotRunning:
            return None

    def start(self, program: Path) -> None:
        """Return once the server is up, starting it the way that it last ran."""
        if self.status():
            return
        if (mode := read_run_mode(self._home)) is RunMode.STOPPED:
            raise NotRunning("Tractatus was told to stop guarding.", "Start it again with `tractatus`.")
        process = launch(self._home, program, mode)
        deadline = time.monotonic() + START_SECONDS
        while not self.status():
            if process.poll() not in (None, 0, ALREADY_RUNNING_STATUS):
                raise NotRunning(f"Tractatus did not start. {self._last_words()}")
            if time.monotonic() > deadline:
                raise NotRunning(f"Tractatus did not start in {START_SECONDS} seconds.")
            time.sleep(0.03)

    def get(self, path: str, **query: Any) -> Any:
        return self._json("GET", f"{path}?{urlencode(query)}", None, {})

    def post(self, path: str, body: Any = None, headers: dict[str, str] | None = None) -> Any:
        return self._json("POST", path, json.dumps(body).encode(), headers or {})

    def post_for_lines(self, path: str, body: Any) -> Iterator[Any]:
        """An answer in JSON Lines, as it arrives."""
        with self._response("POST", path, json.dumps(body).encode(), {}, _REPLY_SECONDS) as response:
            yield from map(json.loads, response)

    def download(self, path: str, target: BinaryIO) -> None:
        with self._response("GET", path, None, {}, _REPLY_SECONDS) as response:
            shutil.copyfileobj(response, target)

    def send(
        self, method: str, path: str, body: bytes | None, headers: dict[str, str], timeout: float = _REPLY_SECONDS
    ) -> bytes:
        with self._response(method, path, body, headers, timeout) as response:
            return response.read()

    @contextmanager
    def _response(
        self, method: str, path: str, body: bytes | None, headers: dict[str, str], timeout: float
    ) -> Iterator[http.client.HTTPResponse]:
        endpoint = read_endpoint(self._home)
        if endpoint is None or not _is_ours(endpoint.pid):
            raise NotRunning("Tractatus is not running.", "Start it with `tractatus`.")
        credentials = {"Authorization": f"Bearer {read_access_token(self._home)}"}
        link = http.client.HTTPConnection(HOST, endpoint.port, timeout=timeout)
        try:
            link.request(method, path, body, {"Content-Type": "application/json", **credentials, **headers})
            response = link.getresponse()
            if not response.getheader("x-tractatus"):
                raise NotRunning(f"Another program answers on port {endpoint.port}.")
            if response.status >= 300:
                raise TractatusError(json.load(response)["detail"])
            yield response
        except (ConnectionError, TimeoutError, http.client.HTTPException) as error:
            raise NotRunning(f"Tractatus did not answer ({error}).", "`tractatus doctor` says more.") from None
        finally:
            link.close()

    def _json(
        self, method: str, path: str, body: bytes | None, headers: dict[str, str], timeout: float = _REPLY_SECONDS
    ) -> Any:
        return json.loads(self.send(method, path, body, headers, timeout))

    def _last_words(self) -> str:
        lines = (read_text(self._home.server_log, 100_000_000) or "").strip().splitlines()
        return lines[-1] if lines else ""


def _is_ours(pid: int) -> bool:
    """After a crash anyone may take the port, and must not be sent the token."""
    if os.name == "nt":  # there, signal 0 would end the process
        return True
    try:
        os.kill(pid, 0)
    except OSError:
        return False
    return True
