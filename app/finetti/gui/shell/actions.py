"""Every command of the window, as a table: its menu, its words, its keys and when it applies."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from finetti.document.scene import MAX_SCENES
from finetti.files.lessons import LESSONS
from finetti.studies.catalogue import SECTIONS

if TYPE_CHECKING:
    from finetti.gui.shell.window import Window


@dataclass(frozen=True)
class Action:
    text: str
    run: Callable[[], object]
    # The first is shown in the menu. A key with no Ctrl or Alt yields to whichever control has the focus.
    keys: tuple[str, ...] = ()
    enabled: Callable[[], bool] = lambda: True
    checked: Callable[[], bool] | None = None
    icon: str = ""


# None draws a line, and RECENT stands for the menu of recent files.
RECENT = "recent"
Menus = dict[str, list[Action | str | None]]


def menus(window: Window) -> Menus:
    document, file_commands, pane, export_commands = (
        window.document,
        window.file_commands,
        window.pane,
        window.export_commands,
    )
    clock, theme_choice = pane.clock, window.theme_choice

    def animated() -> bool:
        return clock.steps > 0

    def drawn() -> bool:
        return pane.live.result is not None

    def has_scene(offset: int) -> bool:
        return 0 <= document.lecture.current + offset < len(document.lecture.scenes)

    def go(offset: int) -> None:
        document.go_to(document.lecture.current + offset)

    def move(offset: int) -> None:
        document.edit(document.lecture.moved(document.lecture.current, document.lecture.current + offset))

    return {
        "&File": [
            Action("&New", file_commands.new, ("Ctrl+N",)),
            Action("&Open…", file_commands.choose_and_open, ("Ctrl+O",)),
            RECENT,
            Action("&Save", file_commands.save, ("Ctrl+S",)),
            Action("Save &as…", file_commands.save_as, ("Ctrl+Shift+S",)),
            None,
            Action("Open &data…", window.data_commands.open, ("Ctrl+D",)),
            Action("&Type data…", window.data_commands.type_values),
            None,
            Action("&Export this view…", export_commands.export_view, ("Ctrl+E",), drawn),
            Action("Export all scenes as a &handout…", export_commands.export_handout, ("Ctrl+Shift+E",)),
            Action(
                "Export the evidence &report…",
                export_commands.export_report,
                (),
                lambda: drawn() and document.scene.uses_data,
            ),
            None,
            Action("&Quit", window.close, ("Ctrl+Q",)),
        ],
        "&Edit": [
            Action("&Undo", document.undo, ("Ctrl+Z",), lambda: document.can_undo),
            Action("&Redo", document.redo, ("Ctrl+Shift+Z", "Ctrl+Y"), lambda: document.can_redo),
            None,
            Action("&Copy the figure", export_commands.copy_figure, ("Ctrl+C",), drawn),
            Action("&Paste data…", window.data_commands.paste, ("Ctrl+V",)),
            None,
            Action("Reset this view’s &settings", document.reset_view, ("Ctrl+R",)),
        ],
        "&View": [
            *(
                Action(section, partial(window.sidebar.open_section, index), (f"Ctrl+{index + 1}",))
                for index, section in enumerate(SECTIONS)
            ),
            Action("&Next tab", partial(pane.turn_tab, 1), ("Ctrl+Tab",)),
            Action("P&revious tab", partial(pane.turn_tab, -1), ("Ctrl+Shift+Tab",)),
            None,
            Action("Zoom &in", partial(pane.figure.zooming.zoom_by, 1 / 1.5), ("+", "Shift++", "="), drawn),
            Action("Zoom &out", partial(pane.figure.zooming.zoom_by, 1.5), ("-",), drawn),
            Action("Reset the &zoom", partial(pane.zoom, {}), ("0",), lambda: bool(document.scene.zoom)),
            None,
            *(
                Action(text, partial(theme_choice.choose, name), checked=partial(theme_choice.is_chosen, name))
                for name, text in (("system", "Follow the s&ystem"), ("light", "&Light"), ("dark", "&Dark"))
            ),
            None,
            Action("&Projector mode", window.toggle_projector, ("F5", "F11"), checked=lambda: pane.presenting),
        ],
        "&Play": [
            Action("&Play or pause", clock.toggle, ("Space",), animated),
            Action("Step &forward", partial(clock.nudge, 1), ("Right",), animated),
            Action("Step &back", partial(clock.nudge, -1), ("Left",), animated),
            Action("To the &start", partial(clock.seek, 0), ("Home",), animated),
            Action("To the &end", lambda: clock.seek(clock.steps), ("End",), animated),
            None,
            Action("F&aster", lambda: clock.set_speed(clock.speed + 1), ("]",), animated),
            Action("S&lower", lambda: clock.set_speed(clock.speed - 1), ("[",), animated),
            None,
            Action("&New draws", pane.new_draws, ("N",), lambda: pane.has_draws),
            Action("S&top the work", pane.live.cancel, ("Ctrl+.",), lambda: pane.live.running),
        ],
        "&Scenes": [
            Action("&Show scenes and notes", window.toggle_scenes, ("Ctrl+L",), checked=lambda: window.scenes_open),
            None,
            Action(
                "&Add a scene",
                window.add_scene,
                ("Ctrl+M",),
                lambda: len(document.lecture.scenes) < MAX_SCENES,
                icon="add",
            ),
            Action("&Rename this scene", window.rename_scene, ("F2",)),
            Action("Move it &up", partial(move, -1), ("Ctrl+Shift+Up",), partial(has_scene, -1), icon="up"),
            Action("Move it &down", partial(move, 1), ("Ctrl+Shift+Down",), partial(has_scene, 1), icon="down"),
            Action(
                "De&lete this scene",
                lambda: document.edit(document.lecture.without_scene()),
                enabled=lambda: len(document.lecture.scenes) > 1,
                icon="delete",
            ),
            None,
            Action("&Next scene", partial(go, 1), ("PgDown",), partial(has_scene, 1)),
            Action("&Previous scene", partial(go, -1), ("PgUp",), partial(has_scene, -1)),
        ],
        "&Lessons": [Action(title, partial(file_commands.open_lesson, title, path)) for title, path in LESSONS.items()],
        "&Help": [
            Action("&What am I looking at?", window.explain_view, ("F1",)),
            Action("&Keys", window.list_keys, ("Ctrl+/",)),
            Action("&About Finetti", window.tell_about),
        ],
    }
