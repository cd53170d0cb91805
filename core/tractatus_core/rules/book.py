"""Which rules are in force where."""

import hashlib
import os
from functools import lru_cache

from tractatus_core.basics import Basics
from tractatus_core.context import Context, Service
from tractatus_core.errors import NotFound
from tractatus_core.files import read_text
from tractatus_core.rules.compiler.compile import read_directives
from tractatus_core.rules.rule import Rule
from tractatus_core.sessions.tracker import SessionTracker

LARGEST_INSTRUCTION_FILE = 1_000_000
_FILE_NAME = "CLAUDE.md"


class RuleBook(Service):
    def __init__(self, basics: Basics, sessions: SessionTracker) -> None:
        self._documents = basics.documents("rule", Rule)
        self._stored = {rule.id: rule for rule in self._documents.all()}

    def rules_for(self, context: Context) -> tuple[Rule, ...]:
        """The rules that bear on an event."""
        return tuple(self.in_force(context.root, context.project))

    def in_force(self, worktree: str, project: str) -> list[Rule]:
        text = read_text(os.path.join(worktree, _FILE_NAME), LARGEST_INSTRUCTION_FILE) or ""
        stored = [rule for rule in list(self._stored.values()) if rule.project in ("", project)]
        return [*_file_rules(text, project), *stored]

    def stored(self, rule_id: str) -> Rule:
        if rule_id not in self._stored:
            raise NotFound(f"No added rule has the id {rule_id}.", "To retire a file's rule, edit the file.")
        return self._stored[rule_id]

    def add(self, text: str, project: str) -> Rule:
        rule = _rule(text, "a rule that the user added", project)
        self._documents.save(rule.id, rule, project=project)
        self._stored[rule.id] = rule
        return rule

    def retire(self, rule_id: str) -> None:
        self._documents.remove(rule_id)
        del self._stored[rule_id]


@lru_cache(maxsize=256)
def _file_rules(markdown: str, project: str) -> list[Rule]:
    return [_rule(found.text, f"{_FILE_NAME} line {found.line}", project) for found in read_directives(markdown)]


def _rule(text: str, source: str, project: str) -> Rule:
    rule_id = hashlib.sha256(f"{project}\n{source.partition(' ')[0]}\n{text}".encode()).hexdigest()[:8]
    return Rule(
        id=rule_id,
        text=text,
        source=source,
        project=project,
        checks=tuple(check for found in read_directives(text) for check in found.checks),
    )
