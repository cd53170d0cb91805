"""Running the person's own command when a question arrives.

The command line is the person's alone. What an agent wrote reaches it only as data: on stdin, and in variables.
"""

import json
import logging
import os
import shlex
import subprocess
import threading

from tractatus_core.deliberation.question import Question
from tractatus_core.errors import TractatusError
from tractatus_core.processes import finish
from tractatus_core.redaction import redact
from tractatus_core.text import visible

TIMEOUT_SECONDS = 30

log = logging.getLogger(__name__)


def notify(command: str, question: Question) -> None:
    if words := shlex.split(command):
        threading.Thread(target=_run, args=(words, question), name="notify", daemon=True).start()


def _run(words: list[str], question: Question) -> None:
    facts = {
        "id": question.id,
        "text": visible(redact(question.headline)),
        "project": visible(question.project),
        "agent": visible(question.agent),
    }
    variables = {f"TRACTATUS_QUESTION_{name.upper()}": value for name, value in facts.items()}
    try:
        process = subprocess.Popen(
            [os.path.expanduser(words[0]), *words[1:]],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=os.environ | variables,
        )
        finish(process, "The notify command", TIMEOUT_SECONDS, json.dumps(facts).encode())
    except (OSError, TractatusError) as error:
        log.error("The notify command failed: %s", error)
    else:
        if process.returncode:
            log.error("The notify command ended with status %s.", process.returncode)
