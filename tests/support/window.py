"""Using the main window as a person does."""

from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QPlainTextEdit, QWidget

from tests.support.installation import wait_for


def settle(view):
    """Until what the view has asked for is on the screen."""
    wait_for(lambda: QApplication.processEvents() or not view.is_loading(), pause=0.001)
    QApplication.processEvents()
    return view


def until(probe):
    return wait_for(lambda: QApplication.processEvents() or probe(), 10, pause=0.005)


def shown(parent, kind=QWidget):
    return [widget for widget in parent.findChildren(kind) if widget.isVisible()]


def control(parent, name):
    """By its accessible name, or a button's text."""

    def find():
        buttons = [button for button in shown(parent, QAbstractButton) if button.text() == name]
        return next(iter([widget for widget in shown(parent) if widget.accessibleName() == name] + buttons), None)

    return until(find)


def pick(choice, text):
    choice.setCurrentText(text)
    assert choice.currentText() == text
    choice.activated.emit(choice.currentIndex())


def text_of(parent):
    labels = [label.text() for label in shown(parent, QLabel)]
    return "\n".join(labels + [code.toPlainText() for code in shown(parent, QPlainTextEdit)])


def rows(items):
    return [(item.title, item.badge) for item in items.rows.items]
