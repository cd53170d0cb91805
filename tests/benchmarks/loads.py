"""Large inputs, made from a seed."""

import json
import random
from datetime import UTC, datetime, timedelta

from sqlmodel import insert

from tractatus_core.basics import Basics
from tractatus_core.clock import Clock
from tractatus_core.store import chain
from tractatus_core.store.tables import AuditRow

_RULES = (
    "Never call `legacy{n}()` in TypeScript files.",
    "Do not run `make target{n}`.",
    "Never edit `generated/area{n}/`.",
    "Don't import `oldlib{n}`; use `newlib{n}` instead.",
    "Ask before running `deploy{n} --live`.",
    "The service{n} service runs on port {port}.",
    "Never run `git alias{n}`.",
    "Keep module {n} small and easy to read.",
)


def rules_file(count):
    return "".join(f"- {_RULES[n % len(_RULES)].format(n=n, port=20_000 + n)}\n" for n in range(count))


def source_file(size):
    chance, lines, length = random.Random(2), [], 0
    while length < size:
        lines.append(f"export const item{len(lines)} = compute('{chance.getrandbits(40):x}', {chance.random():.4f});\n")
        length += len(lines[-1])
    return "".join(lines)


def write_transcript(path, size):
    with path.open("w") as file:
        number = 0
        while file.tell() < size:
            number += 1
            message = {"id": f"m{number}", "content": [{"type": "text", "text": "word " * 1_000}]}
            usage = {"input_tokens": 20_000 + number % 50_000}
            print(json.dumps({"type": "assistant", "message": {**message, "usage": usage}}), file=file)


def fill_log(home, commands, count):
    """A valid chain over the last 90 days, written in bulk."""
    basics, chance = Basics(home, Clock()), random.Random(3)
    head, start, rows = basics.audit.head, datetime.now(UTC) - timedelta(days=90), []
    for number in range(count):
        row = {**chain.ERASED, "event": "ToolRequested", "outcome": "pass", "agent": "claude-code", "tool": "Bash"}
        row |= {"id": head.id + 1, "salt": "0" * 16, "summary": chance.choice(commands)[:300], "milliseconds": 1.0}
        row |= {"at": (start + timedelta(days=90 * number / count)).isoformat(timespec="milliseconds")}
        row |= {"project": f"/projects/project{chance.randrange(20)}", "session_id": f"session{number // 300}"}
        if chance.random() < 0.01:
            rule_id = f"rule{chance.randrange(200)}"
            row |= {"outcome": "refuse", "service": "validator", "rule_id": rule_id, "reason": "It breaks a rule."}
        row["digest"] = chain.digest_of(row)
        row["link"] = chain.link_of(head.link, row)
        head = chain.Head(row["id"], row["link"])
        rows.append(row)
        if len(rows) == 20_000 or number == count - 1:
            with basics.database.writing() as connection:
                connection.execute(insert(AuditRow), rows)
            rows.clear()
    basics.close()
    home.audit_head.write_bytes(chain.head_text(head))
