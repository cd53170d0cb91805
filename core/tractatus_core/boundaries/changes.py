from typing import TYPE_CHECKING, Literal

from pydantic import Field

from tractatus_core.authority.change import Applied, Change, Scope
from tractatus_core.boundaries.examples import failed_examples
from tractatus_core.boundaries.settings import Severity
from tractatus_core.boundaries.shelf import PROJECT_PACK, built_in, read_pack
from tractatus_core.errors import BadInput, Conflict, NotFound
from tractatus_core.secrecy import refuse_secrets
from tractatus_core.setting_changes import ChangeSetting

if TYPE_CHECKING:
    from tractatus_core.core import Core

_SEE_LIST = "`tractatus boundaries` lists them."


class SetSeverity(Change):
    scope = Scope.SETTINGS
    kind: Literal["set_severity"] = "set_severity"
    name: str  # of a pack, or of one entry
    severity: Severity | None  # None for the usual one

    def describe(self, core: "Core") -> str:
        listed = core.boundaries.in_force(str(core.basics.home.folder)).boundaries
        is_known = any(self.name in (boundary.name, boundary.pack) for boundary in listed)
        if not is_known and self.name.partition(".")[0] != PROJECT_PACK:
            raise NotFound(f"There is no pack or boundary named {self.name}.", _SEE_LIST)
        if self.severity is Severity.OFF:
            return f"Turn off the boundary {self.name}"
        return f"Set the boundary {self.name} to {self.severity or 'its usual severity'}"

    def apply(self, core: "Core") -> Applied:
        before = core.basics.settings.current.boundaries.severities
        after = {name: severity for name, severity in {**before, self.name: self.severity}.items() if severity}
        ChangeSetting.model_validate({"name": "boundaries.severities", "value": after}).apply(core)
        return Applied({self.name: before.get(self.name)}, {self.name: self.severity})


class AddPack(Change):
    scope = Scope.SETTINGS
    kind: Literal["add_pack"] = "add_pack"
    name: str = Field(pattern=r"^[a-z][a-z0-9-]{0,39}$")
    text: str  # TOML

    def describe(self, core: "Core") -> str:
        if self.name in (*built_in().packs, *built_in().boundaries, PROJECT_PACK):
            raise Conflict(f"The name {self.name} is taken.", "Choose another.")
        refuse_secrets(self.text, "The pack")
        catalogue = read_pack(self.name, self.text)
        if failure := next(failed_examples(catalogue, core.basics.analyser), None):
            raise BadInput(failure)
        verb = "Replace" if self.name in core.boundaries.shelf.own else "Add"
        lines = [f"{b.entry.severity}: {b.entry.statement}" for b in catalogue.boundaries.values()]
        lines += [f"At least {floor}: {name}" for name, floor in catalogue.packs[self.name].severities.items()]
        return "\n".join([f"{verb} the boundary pack {self.name}", *lines])

    def apply(self, core: "Core") -> Applied:
        before = core.boundaries.shelf.own.get(self.name)
        core.boundaries.shelf.add(self.name, self.text)
        return Applied(before, self.text)


class RemovePack(Change):
    scope = Scope.SETTINGS
    kind: Literal["remove_pack"] = "remove_pack"
    name: str

    def describe(self, core: "Core") -> str:
        if self.name not in core.boundaries.shelf.own:
            raise NotFound(f"You have added no pack named {self.name}.", _SEE_LIST)
        return f"Remove the boundary pack {self.name}"

    def apply(self, core: "Core") -> Applied:
        before = core.boundaries.shelf.own[self.name]
        core.boundaries.shelf.remove(self.name)
        return Applied(before, None)


CHANGES = (SetSeverity, AddPack, RemovePack)
