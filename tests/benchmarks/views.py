"""Times the main window and replay, on the store in the present HOME. `run` starts it."""

import sys

from PySide6.QtWidgets import QApplication

from tests.benchmarks.bench import read_commands
from tests.benchmarks.timing import report, time_one
from tests.support.app import running_desktop
from tests.support.transcripts import bash, write_past_session
from tests.support.window import settle
from tractatus_core.home import Home
from tractatus_core.replay.replay import Replay
from tractatus_desktop.window.activity import ActivityView
from tractatus_desktop.window.home import OverviewView
from tractatus_desktop.window.insights import InsightsView
from tractatus_desktop.window.rules import RulesView
from tractatus_desktop.window.search import SearchView
from tractatus_desktop.window.settings.view import SettingsView
from tractatus_localapi.past_transcripts import past_transcripts


def time_views(window):
    window.open()
    settle(window.view)
    for kind in (RulesView, ActivityView, SearchView, InsightsView, SettingsView, OverviewView):
        report(f"open {kind.title}", f"{time_one(lambda kind=kind: settle(window.go_to(kind))):.0f} ms")
    for kind in (SearchView, ActivityView, RulesView):
        view, times = settle(window.go_to(kind)), []
        for text in ("git", "co", "test", "git commit fix", "legacy", "zzzz"):
            view.words.blockSignals(True)
            view.words.setText(text)
            times.append(time_one(lambda view=view: view.refresh() or settle(view)))
        report(f"search in {kind.title}, slowest of 6", f"{max(times):.0f} ms")


def time_replay(core, project, commands):
    user_home = core.basics.home.user_home
    edits = [
        ("Edit", {"file_path": f"{project}/a{n}.ts", "old_string": "a", "new_string": f"b({n})"}) for n in range(975)
    ]
    reads = [("Read", {"file_path": f"{project}/a{n}.ts"}) for n in range(975)]
    shell = list(map(bash, commands[:1_950]))
    mixed = [call for four in zip(shell[::2], edits, shell[1::2], reads, strict=False) for call in four]
    for name, calls in (("half shell", mixed), ("all shell", shell)):
        write_past_session(user_home, name, calls, cwd=project, at=core.basics.clock.now())
        transcripts = [one for one in past_transcripts(user_home) if one.path.stem == name]
        milliseconds = time_one(list, Replay(core, 30).run(transcripts))
        report(f"replay, {name}", f"{len(calls) / milliseconds * 1000:.0f} calls a second")


def main(project, traffic):
    _app = QApplication([])
    with running_desktop(Home.from_environment()) as desktop:
        desktop.server.core.rules.in_force(project)  # as an agent's first call would
        time_views(desktop.window)
        time_replay(desktop.server.core, project, read_commands(traffic))


if __name__ == "__main__":
    main(*sys.argv[1:])
