"""Putting one question to a model that the person has named."""

import json
import subprocess
import tempfile
import urllib.error
import urllib.request
from http.client import HTTPException
from urllib.parse import urlsplit

from tractatus_core.errors import BadInput, TractatusError
from tractatus_core.text import one_line
from tractatus_resources import load

SECONDS = 600
LONGEST_RESPONSE = 2_000_000

_LOOPBACK = ("127.0.0.1", "localhost", "::1")


def ask_agent(agent: str, model: str, request: str) -> str:
    commands = load("rules/drafting")["agents"]
    if agent not in commands:
        raise BadInput(f"{agent} is not an agent that can be asked.", f"Choose from {', '.join(commands)}.")
    command = [*commands[agent], *([f"--model={model}"] if model else [])]
    try:
        with tempfile.TemporaryDirectory(prefix="tractatus-draft-") as folder:
            done = subprocess.run(command, input=request.encode(), cwd=folder, capture_output=True, timeout=SECONDS)
    except FileNotFoundError:
        raise TractatusError(f"`{command[0]}` is not on the PATH.") from None
    except subprocess.TimeoutExpired:
        raise TractatusError(f"`{command[0]}` gave no answer in {SECONDS} seconds.") from None
    if done.returncode:
        last_words = (done.stderr or done.stdout).decode(errors="replace")[-300:]
        raise TractatusError(f"`{command[0]}` failed with status {done.returncode}: {one_line(last_words, 300)}")
    return done.stdout.decode(errors="replace")


def ask_endpoint(base_url: str, model: str, key: str, request: str) -> str:
    """`base_url` is what OpenAI-compatible servers call the base: it usually ends in /v1."""
    url = base_url.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
    if not url.startswith(("http://", "https://")):
        raise BadInput("The endpoint must start with http:// or https://.")
    if not key.isprintable():
        raise BadInput("The key holds a line break or another control character.")
    body = json.dumps({"model": model, "messages": [{"role": "user", "content": request}]}).encode()
    try:
        post = urllib.request.Request(url, body, {"Content-Type": "application/json"})
        if key:  # never passed on to wherever a redirect points
            post.add_unredirected_header("Authorization", f"Bearer {key}")
        proxies = urllib.request.ProxyHandler({} if urlsplit(url).hostname in _LOOPBACK else None)
        with urllib.request.build_opener(proxies).open(post, timeout=SECONDS) as response:
            answer = response.read(LONGEST_RESPONSE)
    except urllib.error.HTTPError as error:
        said = error.read(1_000).decode(errors="replace")
        said = said.replace(key, "…") if key else said
        raise TractatusError(f"The endpoint answered {error.code}: {one_line(said, 300)}") from None
    except (OSError, HTTPException, ValueError) as error:
        raise TractatusError(f"The endpoint cannot be reached: {getattr(error, 'reason', error)}.") from None
    try:
        return str(json.loads(answer)["choices"][0]["message"]["content"])
    except (ValueError, LookupError, TypeError):
        raise TractatusError("The endpoint's answer is not a chat completion.", "Check the address.") from None
