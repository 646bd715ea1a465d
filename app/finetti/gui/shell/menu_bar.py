"""What an action is, and how a table of them becomes menus and keys."""

import string
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from finetti.gui.platform import keys
from finetti.gui.plot.figure_widget import key_name
from finetti.gui.shell.field_shortcuts import FieldShortcuts
from finetti.gui.theme import Theme
from finetti.gui.theme.icons import icon

Mode = Literal["editing", "presenting"]
_SIGNS = frozenset(string.punctuation + string.digits)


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
    # A Mac moves About and Quit to the app's own menu. Given no role, Qt would guess one from the words.
    role: QAction.MenuRole = QAction.MenuRole.NoRole
    # For an action that only a Mac has: its key there, which works in all of the app's windows.
    mac_key: str = ""

    @property
    def name(self) -> str:
        return self.text.replace("&", "").removesuffix("…")

    @property
    def local_keys(self) -> tuple[str, ...]:
        return (self.mac_key,) if self.mac_key else keys.local_keys(self.keys)

    def applies(self, mode: Mode) -> bool:
        return self.only_while in (None, mode) and self.enabled()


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


def typed_key(event: QKeyEvent) -> str:
    """A sign or a digit is named by itself, whether or not this keyboard needs Shift, AltGr or Option to type it."""
    text, held = event.text(), event.modifiers()
    # Windows reports AltGr as Ctrl with Alt.
    commanding = held & Qt.KeyboardModifier.ControlModifier and not held & Qt.KeyboardModifier.AltModifier
    return text if text in _SIGNS and not commanding else key_name(event)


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
        self._enabled = [True] * len(self.actions)
        FieldShortcuts(window, [key for made in self.actions.values() for key in made.shortcuts()])

    def _make(self, action: Action, window: QMainWindow) -> QAction:
        made = self.actions[action] = QAction(action.text, window, checkable=action.checked is not None)
        made.setIconVisibleInMenu(False)
        made.triggered.connect(lambda: self._run(action))
        made.setMenuRole(action.role)
        made.setIconText(action.name)
        if local := action.local_keys:
            shown = keys.written(local[0])
            made.setToolTip(f"{action.name} ({shown})")
            if _yields(local[0]):
                # A Mac would turn what follows a tab into a real shortcut, and take that key from the controls.
                made.setText(f"{action.text} ({shown})" if keys.MAC else f"{action.text}\t{shown}")
            else:
                made.setShortcuts([QKeySequence(key) for key in local])
        if action.mac_key:
            made.setShortcutContext(Qt.ShortcutContext.ApplicationShortcut)
        # On the window too, so that its keys work while the menu bar is hidden.
        window.addAction(made)
        return made

    def _mode(self) -> Mode:
        return "presenting" if self._presenting() else "editing"

    def _run(self, action: Action) -> None:
        if action.applies(self._mode()):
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
        """It runs at every move of a slider, so Qt hears only of what has changed."""
        mode = self._mode()
        before, self._enabled = self._enabled, [action.applies(mode) for action in self.actions]
        for (action, made), enabled, was_enabled in zip(self.actions.items(), self._enabled, before, strict=True):
            if enabled != was_enabled:
                made.setEnabled(enabled)
            if action.checked:
                made.setChecked(action.checked())

    def set_theme(self, theme: Theme) -> None:
        for action, made in self.actions.items():
            if action.icon:
                made.setIcon(icon(action.icon, theme.muted if action.only_while == "presenting" else theme.ink))

    def key_list(self) -> list[tuple[str, str]]:
        return [(keys.written(action.local_keys[0]), action.name) for action in self.actions if action.local_keys]


def _fill(menu: QMenu, submenu: Submenu) -> None:
    menu.clear()
    for action in submenu.actions():
        made = menu.addAction(action.text)
        made.setEnabled(action.enabled())
        made.triggered.connect(lambda _=False, run=action.run: run())
