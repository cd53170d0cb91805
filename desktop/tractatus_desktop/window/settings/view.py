"""Settings, in tabs."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QTabBar, QWidget

from tractatus_core.boundaries.changes import SetSeverity
from tractatus_core.boundaries.enforcer import BoundaryInForce
from tractatus_core.boundaries.settings import Severity
from tractatus_core.setting_changes import ChangeSetting
from tractatus_core.settings import Settings
from tractatus_desktop.autostart import autostart_for
from tractatus_desktop.bridge import Bridge
from tractatus_desktop.widgets import PlainLabel
from tractatus_desktop.window.agents import agent_rows, agents_health
from tractatus_desktop.window.panels import Choice, Column, heading, project_name
from tractatus_desktop.window.rows import Row
from tractatus_desktop.window.settings.authority import authority_rows
from tractatus_desktop.window.settings.form import Switch, setting_rows
from tractatus_desktop.window.view import View
from tractatus_localapi.health import Health


@dataclass(frozen=True)
class _State:
    settings: Settings
    agents: dict[str, Health]
    starts_at_login: bool
    projects: list[str]
    boundaries: list[BoundaryInForce]


class SettingsView(View):
    title = "Settings"

    def __init__(self, bridge: Bridge, program: Path) -> None:
        super().__init__(bridge)
        self._program = program
        self._autostart = autostart_for(self.core.basics.home, program)
        self._pages: dict[str, Callable[[_State], Iterable[QWidget]]] = {
            "General": self._general,
            "Rules": partial(self._section, "rules"),
            "Boundaries": self._boundaries,
            "Deliberation": partial(self._section, "deliberation"),
            "Sessions": partial(self._section, "sessions"),
            "Records": partial(self._section, "records"),
            "Authority": lambda state: [*authority_rows(self), *self._section("authority", state)],
        }
        self.tabs = QTabBar(documentMode=True, expanding=False, drawBase=False)
        self.tabs.setAccessibleName("Groups of settings")
        for name in self._pages:
            self.tabs.addTab(name)
        self.tabs.currentChanged.connect(lambda _: self.refresh())
        self._column = Column("Settings")
        self._open_pack = ""
        self.body.addWidget(self.tabs)
        self.body.addWidget(self._column, 1)
        # A control runs ahead of its change, and must go back if that is refused.
        bridge.failed.connect(lambda _: self.refresh())
        bridge.abandoned.connect(self.refresh)

    def select(self, tab: str) -> None:
        self.tabs.setCurrentIndex(list(self._pages).index(tab))

    def refresh(self) -> None:
        self.load(self._read, self._show)

    def _read(self) -> _State:
        core, home = self.core, self.core.basics.home
        settings = core.basics.settings.current
        return _State(
            settings=settings,
            agents=agents_health(home),
            starts_at_login=self._autostart.is_on(),
            projects=sorted({*core.rules.projects(), *settings.observed_projects}),
            boundaries=list(core.boundaries.in_force(str(home.folder)).boundaries),
        )

    def _show(self, state: _State) -> None:
        with self._column.rebuilding():
            self._column.add(*self._pages[self.tabs.tabText(self.tabs.currentIndex())](state))

    def _section(self, name: str, state: _State) -> Iterator[QWidget]:
        return setting_rows(self, getattr(state.settings, name), name)

    def _general(self, state: _State) -> Iterator[QWidget]:
        row = Row("Start at login", "Otherwise, the first hook starts Tractatus.")
        row.add_control(
            Switch(state.starts_at_login, lambda on: self.bridge.work(partial(self._autostart.turn, on=on)))
        )
        yield row
        yield heading("Agents")
        yield from agent_rows(self, self._program, state.agents, offer_disconnect=True)
        yield heading("Projects")
        if not state.projects:
            yield PlainLabel("Projects appear here once an agent has worked in them.", muted=True)
        for project in state.projects:
            observed = set(state.settings.observed_projects)
            mode = Choice("", [("Enforce", False), ("Observe: only log", True)])
            mode.pick(project in observed)
            mode.activated.connect(partial(self._observe, observed, project))
            row = Row(project_name(project), project)
            row.add_control(mode)
            yield row

    def _observe(self, observed: set[str], project: str, on: int) -> None:
        projects = observed | {project} if on else observed - {project}
        self.apply(ChangeSetting(name="observed_projects", value=[*sorted(projects)]))

    def _boundaries(self, state: _State) -> Iterator[QWidget]:
        yield PlainLabel("Moderate asks you, high opens a deliberation, and critical is always blocked.", muted=True)
        for pack in dict.fromkeys(boundary.pack for boundary in state.boundaries):
            entries = [boundary for boundary in state.boundaries if boundary.pack == pack]
            row = Row(
                pack.replace("-", " ").capitalize(),
                f"{len(entries)} {'boundary' if len(entries) == 1 else 'boundaries'}",
            )
            row.add_button("Hide" if pack == self._open_pack else "Show", partial(self._toggle_pack, pack))
            row.add_control(self._severity(pack, state))
            yield row
            for boundary in entries if pack == self._open_pack else ():
                row = Row(f"{boundary.name}: {boundary.severity.lower()}", boundary.statement, indented=True)
                row.add_control(self._severity(boundary.name, state))
                yield row

    def _toggle_pack(self, pack: str) -> None:
        self._open_pack = "" if pack == self._open_pack else pack
        self.refresh()

    def _severity(self, name: str, state: _State) -> Choice:
        def picked() -> None:
            self.apply(SetSeverity(name=name, severity=choice.currentData() or None))

        choice = Choice("", [("As usual", ""), *((level.capitalize(), level.value) for level in Severity)], picked)
        choice.pick(str(state.settings.boundaries.severities.get(name, "")))
        return choice
