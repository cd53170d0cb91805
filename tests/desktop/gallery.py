"""Pictures of every screen with sample data, for review: python -m tests.desktop.gallery FOLDER [light|dark]

Set QT_SCALE_FACTOR=2 for 200%. It runs in a scratch home.
"""

import os
import sys
import tempfile
from pathlib import Path

import keyring
from PySide6.QtCore import QDeadlineTimer
from PySide6.QtGui import QColor, QPainter, QPalette, QPixmap
from PySide6.QtWidgets import QApplication

from tests.support.agent import Agent
from tests.support.app import running_desktop
from tests.support.fakes import MemoryKeyring
from tests.support.projects import make_project
from tractatus_core.deliberation.protocol import Choose, GoTo, StatePosition, Vote
from tractatus_core.deliberation.requests import Submission
from tractatus_core.home import Home
from tractatus_core.sessions.pressure import Level
from tractatus_desktop.gauge import Reading, gauge_icon


def palette(scheme):
    window, base, text = ("#2b2d30", "#1e1f22", "#e6e6e6") if scheme == "dark" else ("#f3f3f4", "#ffffff", "#1d1d1f")
    colours = QPalette(QColor(window).lighter(125) if scheme == "dark" else QColor(window), QColor(window))
    colours.setColor(QPalette.ColorRole.Base, QColor(base))
    for role in (QPalette.ColorRole.Text, QPalette.ColorRole.WindowText, QPalette.ColorRole.ButtonText):
        for group in (QPalette.ColorGroup.Active, QPalette.ColorGroup.Inactive):
            colours.setColor(group, role, QColor(text))
    return colours


def settle(milliseconds=900):
    deadline = QDeadlineTimer(milliseconds)
    while not deadline.hasExpired():
        QApplication.processEvents()


def icons():
    readings = [Reading(), *(Reading(level, 15 + 20 * level.rank) for level in Level)]
    readings += [Reading(Level.NORMAL, 20, wants_person=True), Reading(paused=True)]
    sheet = QPixmap(72 * len(readings), 104)
    sheet.fill(QApplication.palette().window().color())
    with QPainter(sheet) as painter:
        for column, reading in enumerate(readings):
            gauge_icon(reading).paint(painter, 72 * column + 4, 4, 64, 64)
            gauge_icon(reading).paint(painter, 72 * column + 25, 76, 22, 22)
    return sheet


def deliberation_screens(desktop, agent, question):
    referrals = agent.core.referrals

    def after(*moves):
        for move in moves:
            referrals.desk.move(question.id, move)
        settle()
        return desktop.popup.grab()

    yield "override", after(Choose(option="allow"))
    for name in ("positions", "values", "options", "summary"):
        yield f"round-{name}", after(GoTo(round=name))
    people = {"Backend": "allow", "Platform": "keep", "Support": "allow"}
    moves = [StatePosition(speaker=name, text="It affects our set-up.", votes=True) for name in people]
    moves += [Vote(voter=name, option=vote, reason="It suits our machines.") for name, vote in people.items()]
    yield "group-options", after(*moves, GoTo(round="options"))
    yield "group-outcome", after(Choose(option="allow"))
    referrals.answer(question.id, approve=False)

    submission = Submission(
        text="Take down the review of order 4417?",
        context="It names a courier and gives a phone number.",
        options=["Hide only the phone number (recommended)", "Ask the author to edit it"],
        program="Review moderation",
    )
    question = referrals.requests.submit(submission)
    yield "decision", after()
    referrals.answer(question.id, approve=False)
    agent.prompt("From now on, always use MongoDB on port 27018.")
    agent.bash("ls")
    yield "notice", after()
    desktop.popup.start_deliberation()
    yield "topic", after()
    desktop.popup.close()


def screens(desktop, agent):
    """Each name and picture."""
    desk = agent.core.referrals.desk
    yield "icons", icons()
    desktop.window.open()
    settle(100)
    yield "first-run", desktop.window.grab()

    agent.prompt("Fix the login redirect, and make sure that the tests pass.")
    agent.use_tokens(92_000)
    referral = agent.bash("git push --set-upstream origin work")
    settle()
    yield "popup", desktop.popup.grab()
    yield "window", desktop.window.grab()
    desktop.tray.menu.adjustSize()
    yield "menu", desktop.tray.menu.grab()
    desk.withdraw(referral.question.id)

    agent.wrote("db.js", "const { MongoClient } = require('mongodb');\nconst url = 'mongodb://localhost:27027/shop';\n")
    agent.edit("db.js", "27027", "27017")
    question = agent.edit("db.js", "27027", "27017").question
    settle()
    yield "popup-edit", desktop.popup.grab()
    yield from deliberation_screens(desktop, agent, question)
    desktop.tray.quit_wanted.emit()
    settle(100)
    yield "quit", desktop.message.grab()


def main(folder, scheme="light", screens=screens):
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(HOME=scratch, TRACTATUS_HOME=f"{scratch}/data", TRACTATUS_PORT="0")
        os.environ.update({f"GIT_{who}_{what}": "dev" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")})
        keyring.set_keyring(MemoryKeyring())
        app = QApplication([])
        app.setPalette(palette(scheme))
        with running_desktop(Home.from_environment()) as desktop:
            for name, picture in screens(desktop, Agent(desktop.server.core, make_project(Path(scratch, "shop")))):
                picture.save(str(Path(folder, f"{name}-{scheme}.png")))


if __name__ == "__main__":
    main(*sys.argv[1:])
