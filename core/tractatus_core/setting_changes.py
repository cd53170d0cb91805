from operator import attrgetter
from typing import TYPE_CHECKING, Any, Literal

from pydantic import JsonValue, ValidationError

from tractatus_core.authority.change import Applied, Change, Scope
from tractatus_core.errors import BadInput, NotFound
from tractatus_core.redaction import REDACTED, redact
from tractatus_core.settings import Settings

if TYPE_CHECKING:
    from tractatus_core.core import Core

WAYS_ROUND_A_SECRET = {
    "deliberation.notify_command": "Put the command in a script of your own, and name the script.",
    "records.otlp_endpoint": "Give it as a header, in the variable OTEL_EXPORTER_OTLP_HEADERS.",
}


class ChangeSetting(Change):
    scope = Scope.SETTINGS
    kind: Literal["change_setting"] = "change_setting"
    name: str  # dotted for a nested one
    value: JsonValue

    def describe(self, core: "Core") -> str:
        before, _ = self._outcome(core)
        return f"Change the setting {self.name} from {before} to {self.value}"

    def apply(self, core: "Core") -> Applied:
        before, settings = self._outcome(core)
        core.basics.settings.replace(settings)
        return Applied(before, self.value)

    def _outcome(self, core: "Core") -> tuple[Any, Settings]:
        data = section = before = core.basics.settings.current.model_dump(mode="json")
        for key in self.name.split("."):
            if not isinstance(before, dict) or key not in before:
                raise NotFound(f"There is no setting named {self.name}.", "`tractatus settings` lists them.")
            section, before = before, before[key]
        section[key] = self.value
        try:
            settings = Settings.model_validate(data)
        except ValidationError as error:
            raise BadInput(redact(f"{self.name} cannot be {self.value!r}: {error.errors()[0]['msg']}.")) from None
        _refuse_new_secrets(core.basics.settings.current, settings)
        return before, settings


def _refuse_new_secrets(before: Settings, after: Settings) -> None:
    """One that an earlier release stored goes on working."""
    for name, way_round in WAYS_ROUND_A_SECRET.items():
        old, new = map(attrgetter(name), (before, after))
        if new != old and REDACTED in redact(new):
            raise BadInput(f"{name} holds a secret, and Tractatus stores none.", way_round)
