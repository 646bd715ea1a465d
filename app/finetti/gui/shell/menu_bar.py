"""What an action is, and how a table of them becomes menus and keys."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from finetti.gui.shell.field_shortcuts import FieldShortcuts
from finetti.gui.theme import Theme
from finetti.gui.theme.icons import icon

Mode = Literal["editing", "presenting"]


@dataclass(frozen=True)
class Action:
    text: str
    run: Callable[[], object]
    # The first is shown in the menu. A key with no Ctrl or Alt yields to whichever control has the focus.
    keys: tuple[str, ...] = ()
    enabled: Callable[[], bool] = lambda: True
    checked: Callable[[], bool] | None = None
    # An action with an icon has a button above the list of scenes, or if it is for presenting, on the screen.
    icon: str = ""
    # An action with these words has a button on the bar that shows while looking around.
    scratch_button: str = ""
    # Whatever would change the lecture is for editing only.
    only_while: Mode | None = None


@dataclass(frozen=True)
class Submenu:
    """Its actions are listed afresh each time that it opens."""

    title: str
    actions: Callable[[], Sequence[Action]]


# None draws a line.
Menu = list[Action | Submenu | None]


def _yields(key: str) -> bool:
    """Sliders, lists and fields use these keys too, so they reach the window only if nothing else wants them."""
    return not key.startswith(("Ctrl", "Alt", "Pg", "F"))


class MenuBar(QObject):
    def __init__(self, window: QMainWindow, table: Mapping[str, Menu], presenting: Callable[[], bool]) -> None:
        super().__init__(window)
        self._presenting = presenting
        self.actions: dict[Action, QAction] = {}
        for title, items in table.items():
            menu = window.menuBar().addMenu(title)
            menu.aboutToShow.connect(self.refresh)
            for item in items:
                if isinstance(item, Action):
                    menu.addAction(self._make(item, window))
                elif isinstance(item, Submenu):
                    submenu = menu.addMenu(item.title)
                    submenu.aboutToShow.connect(partial(_fill, submenu, item))
                else:
                    menu.addSeparator()
        FieldShortcuts(window, [key for made in self.actions.values() for key in made.shortcuts()])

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

    def _applies(self, action: Action) -> bool:
        return action.only_while in (None, "presenting" if self._presenting() else "editing") and action.enabled()

    def _run(self, action: Action) -> None:
        if self._applies(action):
            action.run()
        self.refresh()

    def press(self, key: str, only_while: Mode | None = None) -> bool:
        """Run the action for a key that no control wanted. With `only_while`, just one that is for that mode alone."""
        keyed = (action for action in self.actions if key in action.keys and _yields(action.keys[0]))
        action = next((action for action in keyed if action.only_while == only_while), None)
        if action:
            self._run(action)
        return action is not None

    def refresh(self) -> None:
        for action, made in self.actions.items():
            made.setEnabled(self._applies(action))
            if action.checked:
                made.setChecked(action.checked())

    def set_theme(self, theme: Theme) -> None:
        for action, made in self.actions.items():
            if action.icon:
                made.setIcon(icon(action.icon, theme.muted if action.only_while == "presenting" else theme.ink))

    def key_list(self) -> list[tuple[str, str]]:
        native = QKeySequence.SequenceFormat.NativeText
        return [
            (QKeySequence(action.keys[0]).toString(native), action.text.replace("&", "").removesuffix("…"))
            for action in self.actions
            if action.keys
        ]


def _fill(menu: QMenu, submenu: Submenu) -> None:
    menu.clear()
    for action in submenu.actions():
        made = menu.addAction(action.text)
        made.setEnabled(action.enabled())
        made.triggered.connect(lambda _=False, run=action.run: run())
