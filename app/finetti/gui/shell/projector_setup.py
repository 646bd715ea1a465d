"""The part of the scenes panel that says how a scene goes in projector mode."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QCheckBox, QLabel, QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from finetti.core.errors import BadInput
from finetti.document.pin import full_label
from finetti.document.scene import LONGEST_NOTES, MAX_SLIDERS, Scene
from finetti.document.stops import read_stops, usual_stops, write_stops
from finetti.gui.controls.choice import DropDown
from finetti.gui.controls.text import Field
from finetti.gui.controls.widgets import configured
from finetti.gui.plot import Figure
from finetti.gui.projector.sliders import offered
from finetti.gui.shell.notes_editor import NotesEditor
from finetti.gui.shell.open_document import OpenDocument
from finetti.gui.views.view import view_named
from finetti.studies.stories import vocabulary

_NAME = Qt.ItemDataRole.UserRole
_TICKED, _UNTICKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


def _stops_in_force(scene: Scene) -> tuple[int, ...]:
    if scene.stops is not None:
        return scene.stops
    return () if scene.step is None else usual_stops(scene.step)


class _TickList(QListWidget):
    """A click anywhere in a row ticks it."""

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        item = self.itemAt(event.position().toPoint())
        before = item and item.checkState()
        super().mouseReleaseEvent(event)
        if item and item is self.currentItem() and item.checkState() == before:
            item.setCheckState(_UNTICKED if before == _TICKED else _TICKED)


class ProjectorSetup(QWidget):
    def __init__(self, document: OpenDocument) -> None:
        super().__init__()
        self._document = document
        self._typed: tuple[object, tuple[int, ...]] | None = None
        self._has_steps = True
        self._titles: dict[str, str] = {}
        self.plots = DropDown("Plots on the screen", {})
        self.text_only, self.one_at_a_time = QCheckBox("Text only, with no picture"), QCheckBox()
        self.stepping = QCheckBox()
        self.stops = configured(Field(), accessibleName="Steps at which clicks stop")
        self.stops.setPlaceholderText("Such as 1-3, 10, end")
        self.stops.setToolTip("Each click plays on to the next of these, counted from the start.")
        self.message = configured(QLabel(wordWrap=True, textFormat=Qt.TextFormat.PlainText), objectName="alert")
        self._sliders_heading = configured(QLabel(f"Sliders on the screen, up to {MAX_SLIDERS}"), objectName="heading")
        self.sliders = configured(_TickList(), accessibleName="Sliders on the screen", minimumHeight=56)
        self.sliders.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.private_notes = NotesEditor("Private notes", "Only you see these, on your own screen.")
        self.private_notes.setMinimumHeight(44)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 4, 0, 0)
        for widget in (self.text_only, self.plots, self.one_at_a_time, self.stepping, self.stops, self.message):
            column.addWidget(widget)
        column.addWidget(self._sliders_heading)
        column.addWidget(self.sliders, stretch=3)
        column.addWidget(configured(QLabel("Private notes"), objectName="heading"))
        column.addWidget(self.private_notes, stretch=2)
        self.message.hide()
        self.text_only.clicked.connect(lambda on: self._edit(text_only=on))
        self.one_at_a_time.clicked.connect(lambda on: self._edit(one_at_a_time=on, only_plot=""))
        self.plots.activated.connect(lambda: self._edit(only_plot=self.plots.currentData(), one_at_a_time=False))
        self.stepping.clicked.connect(self._toggle_stops)
        self.stops.textEdited.connect(self._stops_typed)
        self.sliders.itemChanged.connect(self._picked)
        self.private_notes.textChanged.connect(self._rewritten)
        document.changed.connect(self.display)

    def offer(self, figure: Figure, *, has_steps: bool) -> None:
        """What the scene's picture has to choose from."""
        titles = {plot.name: f"Only “{plot.words.label(plot.title) or plot.name}”" for plot in figure.plots}
        if (titles, has_steps) != (self._titles, self._has_steps):
            self._titles, self._has_steps = titles, has_steps
            self.plots.clear()
            for name, title in {"": "All the plots", **titles}.items():
                self.plots.addItem(title, name)
            self.display()

    def showEvent(self, _: object) -> None:
        self.display()

    def display(self) -> None:
        if not self.isVisible():
            return
        scene = self._document.lecture.scene
        stops, pictured = _stops_in_force(scene), not scene.text_only
        typing = self._typed == (scene.identity, stops)
        self.text_only.setChecked(scene.text_only)
        self.one_at_a_time.setText(f"{'Plots' if pictured else 'Paragraphs'} appear one at a time")
        self.one_at_a_time.setChecked(scene.one_at_a_time)
        several, alone = len(self._titles) > 1, scene.only_plot in self._titles
        self.one_at_a_time.setVisible(not pictured or (several and not alone))
        self.plots.setVisible(pictured and several)
        self.plots.select(scene.only_plot if alone else "")
        unit = vocabulary(scene.settings()).label(view_named(scene.view).unit).replace("&", "&&")
        unit = "animation" if unit == "steps" else unit
        self.stepping.setText(f"Clicks step through the {unit}{', to:' * bool(stops)}")
        self.stepping.setChecked(bool(stops) or typing)
        self.stepping.setVisible(pictured and self._has_steps)
        self.stops.setVisible(self.stepping.isVisibleTo(self) and self.stepping.isChecked())
        if not typing:
            self._typed = None
            self.stops.setText(write_stops(stops))
            self.message.hide()
        for widget in (self._sliders_heading, self.sliders):
            widget.setVisible(pictured)
        self._list_sliders(scene)
        self.private_notes.display(scene.private_notes)

    def _list_sliders(self, scene: Scene) -> None:
        settings = scene.settings()
        parameters = offered(settings)
        full = sum(each.name in scene.sliders for each in parameters) >= MAX_SLIDERS
        with QSignalBlocker(self.sliders):
            while self.sliders.count() > len(parameters):
                self.sliders.takeItem(len(parameters))
            for row, parameter in enumerate(parameters):
                item = self.sliders.item(row) or QListWidgetItem(self.sliders)
                picked = parameter.name in scene.sliders
                item.setText(full_label(parameter, settings))
                item.setData(_NAME, parameter.name)
                item.setCheckState(_TICKED if picked else _UNTICKED)
                enabled = Qt.ItemFlag.ItemIsEnabled if picked or not full else Qt.ItemFlag.NoItemFlags
                item.setFlags(Qt.ItemFlag.ItemIsUserCheckable | Qt.ItemFlag.ItemIsSelectable | enabled)

    def _edit(self, gesture: object = None, **fields: Any) -> None:
        lecture = self._document.lecture
        self._document.edit(lecture.with_scene(replace(lecture.scene, **fields)), gesture)
        self.display()

    def _toggle_stops(self, stepping: bool) -> None:
        self._typed, start = None, self._document.lecture.scene.step or 0
        self._edit(stops=usual_stops(start) if stepping else ())

    def _stops_typed(self, text: str) -> None:
        """Each key goes straight to the document. What cannot be read stays in the field, with the reason."""
        scene = self._document.lecture.scene
        try:
            stops = read_stops(text)
        except BadInput as error:
            stops = _stops_in_force(scene)
            self.message.setText(f"{error} Clicks still stop at {write_stops(stops) or 'no step'}.")
            self.message.show()
        else:
            self.message.hide()
        self._typed = scene.identity, stops
        self.stops.in_force = text
        self._edit("stops", stops=stops)

    def _picked(self) -> None:
        items = (self.sliders.item(row) for row in range(self.sliders.count()))
        self._edit(sliders=tuple(item.data(_NAME) for item in items if item.checkState() == _TICKED)[:MAX_SLIDERS])

    def _rewritten(self) -> None:
        notes = self.private_notes.toPlainText()
        if len(notes) > LONGEST_NOTES:
            self.display()
            raise BadInput(f"Private notes can hold {LONGEST_NOTES:,} characters, not {len(notes):,}.")
        self._edit(("private notes", notes.count("\n")), private_notes=notes)
