"""The Tractatus Framework's `instruction-history.json`. Records are kept as they came, and read into rules."""

import json
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import Annotated, Any, NoReturn, get_args

from pydantic import BaseModel, BeforeValidator, Field, TypeAdapter, ValidationError

from tractatus_core.errors import BadInput
from tractatus_core.rules.amendment import Amendment, Edit
from tractatus_core.rules.classifier import Classification, Persistence, Security, classify
from tractatus_core.rules.making import typed_rule
from tractatus_core.rules.rule import Rule
from tractatus_core.rules.wording import why_invalid
from tractatus_core.text import one_line
from tractatus_resources import load

LONGEST_RECORD = 20_000
SHORT_RULE_LASTS = timedelta(days=1)  # a record does not say when its session or task ended

Json = dict[str, Any]

_MOMENT = TypeAdapter(datetime)


def _label(field: str) -> BeforeValidator:
    def ours(value: Any) -> Any:
        label = value.strip().upper() or None if isinstance(value, str) else value
        return load("rules/history").get(field, {}).get(label, label) if isinstance(label, str) else label

    return BeforeValidator(ours)


class Record(BaseModel):
    """The fields that mean something here."""

    id: str | int | None = None
    text: str = Field(pattern=r"\S", max_length=LONGEST_RECORD)
    active: bool = True
    timestamp: Any = None
    quadrant: Annotated[str | None, _label("quadrant")] = None
    persistence: Annotated[Persistence | None, _label("persistence")] = None
    temporal_scope: Annotated[str | None, _label("temporal_scope")] = None
    verification_required: Annotated[str | bool | None, _label("verification_required")] = None
    security_classification: Annotated[Security | None, _label("security_classification")] = None
    explicitness: float | None = Field(default=None, ge=0, le=1)
    tractatus: Edit = Edit()  # what our own exports add

    def rule(self, source: str, **fields: Any) -> Rule:
        classification = self._classification()
        added_at = self._added_at()
        is_short = classification.temporal_scope in ("SESSION", "TASK")
        rule = typed_rule(
            self.text,
            source if self.id is None else f"{source} ({self.id})",
            classification=classification,
            persistence=classification.persistence,
            paths=self.tractatus.paths or (),
            retired=not self.active,
            added_at=added_at,
            expires_at=added_at + SHORT_RULE_LASTS if is_short and added_at else None,
            **fields,
        )
        return Amendment(**dict(self.tractatus)).applied_to(rule)

    def _classification(self) -> Classification:
        """The record's own labels, where they are among ours."""
        labels = {
            name: value
            for name, field in Classification.model_fields.items()
            if (value := getattr(self, name, None)) is not None and value in (get_args(field.annotation) or [value])
        }
        return classify(self.text).model_copy(update=labels)

    def _added_at(self) -> datetime | None:
        with suppress(ValidationError, OverflowError):
            moment = _MOMENT.validate_python(self.timestamp)
            return min(moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC), datetime(9999, 1, 1, tzinfo=UTC))
        return None


class History(BaseModel):
    """A whole file."""

    envelope: Json = {}  # everything beside `instructions`
    records: list[Any] = []

    @classmethod
    def parse(cls, text: str) -> "History":
        try:
            content = json.loads(text.removeprefix("\ufeff"), parse_constant=_refuse)
            json.dumps(content, ensure_ascii=False, allow_nan=False).encode()
        except (ValueError, RecursionError) as error:
            raise BadInput(f"It is not valid JSON: {error}.") from None
        match content:
            case {"instructions": list(records), **envelope}:
                return cls.model_validate({"envelope": envelope, "records": records})
            case list(records):
                return cls(records=records)
        raise BadInput('It has no list named "instructions".')

    def problems(self) -> Iterator[str]:
        for number, record in enumerate(self.records, 1):
            try:
                Record.model_validate(record)
            except ValidationError as error:
                name = f" ({one_line(str(record['id']), 60)})" if isinstance(record, dict) and "id" in record else ""
                yield f"Record {number}{name} is bad: {why_invalid(error)}."

    def rules(self, source: str, **fields: Any) -> Iterator[tuple[Json, Rule]]:
        """Each good record with its rule. An inactive record's rule is retired."""
        for record in self.records:
            with suppress(ValidationError):
                yield record, Record.model_validate(record).rule(source, **fields)

    def merged_with(self, newer: "History") -> "History":
        """A record takes the place of an earlier one with the same id and text. Ids alone repeat between files."""
        replaced = set(map(_identity, newer.records))
        kept = [record for record in self.records if _identity(record) not in replaced]
        return History(envelope=self.envelope | newer.envelope, records=[*kept, *newer.records])


@lru_cache(maxsize=64)
def read_history(text: str, project: str, path: str, name: str) -> tuple[tuple[Rule, ...], tuple[str, ...]]:
    """The active rules of a project's own file, and what is wrong with its other records."""
    history = History.parse(text)
    rules = (rule for _, rule in history.rules(name, origin="file", project=project, file=path) if not rule.retired)
    return tuple(rules), tuple(f"{problem} It is left out." for problem in history.problems())


def _identity(record: Any) -> str:
    return repr((record.get("id"), record.get("text")) if isinstance(record, dict) else record)


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not a JSON value")
