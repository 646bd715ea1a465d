"""Turns the table of actions into menus and keys."""

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from finetti.gui.shell.actions import RECENT, Action, Menus
from finetti.gui.shell.file_commands import FileCommands
from finetti.gui.theme import Theme
from finetti.gui.theme.icons import icon


def _yields(key: str) -> bool:
    """Sliders, lists and fields use these keys too, so they reach the window only if nothing else wants them."""
    return not key.startswith(("Ctrl", "Alt", "Pg", "F"))


class MenuBar(QObject):
    def __init__(self, window: QMainWindow, table: Menus, file_commands: FileCommands) -> None:
        super().__init__(window)
        self._file_commands = file_commands
        self.actions: dict[Action, QAction] = {}
        self._recent = QMenu("Open &recent", window)
        self._recent.aboutToShow.connect(self._list_recent)
        for title, items in table.items():
            menu = window.menuBar().addMenu(title)
            menu.aboutToShow.connect(self.refresh)
            for item in items:
                if isinstance(item, Action):
                    menu.addAction(self._make(item, window))
                elif item == RECENT:
                    menu.addMenu(self._recent)
                else:
                    menu.addSeparator()

    def _make(self, action: Action, window: QMainWindow) -> QAction:
        made = self.actions[action] = QAction(action.text, window, checkable=action.checked is not None)
        made.setIconVisibleInMenu(False)
        made.triggered.connect(lambda: self._run(action))
        if action.keys and _yields(action.keys[0]):
            made.setText(f"{action.text}\t{action.keys[0]}")
        else:
            made.setShortcuts([QKeySequence(key) for key in action.keys])
        # On the window too, so that its keys work while the menu bar is hidden.
        window.addAction(made)
        return made

    def _run(self, action: Action) -> None:
        if action.enabled():
            action.run()
        self.refresh()

    def press(self, key: str) -> bool:
        """Run the action for a key that no control wanted."""
        action = next((action for action in self.actions if key in action.keys and _yields(key)), None)
        if action:
            self._run(action)
        return action is not None

    def refresh(self) -> None:
        for action, made in self.actions.items():
            made.setEnabled(action.enabled())
            if action.checked:
                made.setChecked(action.checked())

    def set_theme(self, theme: Theme) -> None:
        for action, made in self.actions.items():
            if action.icon:
                made.setIcon(icon(action.icon, theme.ink))

    def key_list(self) -> list[tuple[str, str]]:
        native = QKeySequence.SequenceFormat.NativeText
        return [
            (QKeySequence(action.keys[0]).toString(native), action.text.replace("&", "").removesuffix("…"))
            for action in self.actions
            if action.keys
        ]

    def _list_recent(self) -> None:
        self._recent.clear()
        for path in self._file_commands.recent:
            text = f"{path.stem}  ({path.parent})".replace("&", "&&")
            self._recent.addAction(text).triggered.connect(partial(self._file_commands.open, path))
        if self._recent.isEmpty():
            self._recent.addAction("No recent files").setEnabled(False)
