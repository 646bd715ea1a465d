"""A scene's words for an audience: over the picture, beside it, or in its place."""

from dataclasses import replace
from enum import Enum, auto
from functools import partial

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from finetti.document.marking import live_texts, setting_texts
from finetti.document.notes import live_names, read_notes, spans_in
from finetti.document.scene import Scene
from finetti.gui.projector.text_layout import Paragraph, Screen, paragraphs_of, screens
from finetti.gui.projector.text_on_slide import fits_over_picture, paint_screen
from finetti.gui.shell.notes_result import NotesResult
from finetti.gui.tasks import TaskRunner
from finetti.gui.text.formulas import Formulas, typesetting
from finetti.gui.text.notes_text import Substitutions
from finetti.gui.text.text_block import TextBlock
from finetti.gui.text.titles import title_block, title_spans
from finetti.gui.theme import LIGHT, Theme, tint
from finetti.studies.study import Result


class Place(Enum):
    ABOVE = auto()
    BESIDE = auto()
    ALONE = auto()


# Lengths are in the units of a slide of this size, which is scaled to the screen.
_SLIDE = (1024, 540)
_SIZES = {Place.ABOVE: (18, 17, 16), Place.BESIDE: (19, 18, 17, 16), Place.ALONE: (28, 26, 24, 22, 20)}
_TITLE_SIZES, _LONE_TITLE_SIZES = (38, 32, 26, 20), (52, 42, 32, 24)
# Left, top, right and bottom.
_MARGINS = {Place.ABOVE: (18, 0, 18, 6), Place.BESIDE: (18, 14, 12, 8), Place.ALONE: (84, 44, 84, 20)}
_COLUMN_WIDTH, _TALLEST_BAND = 292, 130
_UNDER_TITLE = 44


def _place_for(scene: Scene, paragraphs: list[Paragraph]) -> Place:
    if scene.text_only:
        return Place.ALONE
    return Place.ABOVE if fits_over_picture(paragraphs, pinned=scene.pin is not None) else Place.BESIDE


class SceneText(QWidget):
    laid_out = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.place = Place.BESIDE
        self.screens: list[Screen] = []
        self.substitutions = Substitutions()
        self._index = 0
        self._scene, self._theme, self._text_scale = Scene(), LIGHT, 1.0
        self._paragraphs: list[Paragraph] = []
        self._names: set[str] = set()
        self._title: TextBlock | None = None
        self._laid_out_for: object = None
        self._typesetter, self._model = TaskRunner(self), NotesResult(self)
        self._model.finished.connect(self._show_numbers)
        self.setAccessibleName("The scene’s text")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.hide()

    @property
    def busy(self) -> bool:
        return self._typesetter.busy or self._model.busy

    @property
    def index(self) -> int:
        """Which of the screens is on show."""
        return max(min(self._index, len(self.screens) - 1), 0)

    def turn_to(self, index: int) -> None:
        """One past the last stays on the last, however many there turn out to be."""
        self._index = index
        self.update()

    def set_look(self, theme: Theme, scale: float) -> None:
        self._theme, self._text_scale = theme, scale
        self._lay_out()

    def display(self, scene: Scene, pictured: Result | None, upcoming: str = "") -> None:
        """`pictured` is the scene's finished result. The formulas of the `upcoming` notes are made ready too."""
        before, self._scene = self._scene, scene
        if (scene.title, scene.notes) != (before.title, before.notes) or scene.identity is not before.identity:
            blocks = read_notes(scene.notes)
            self._paragraphs, self._names = paragraphs_of(blocks), live_names(blocks)
            live = dict.fromkeys(self._names, "…") | setting_texts(self._names, scene.settings())
            self.substitutions = replace(self.substitutions, live=live)
            self._typesetter.cancel()
            spans = [*title_spans(scene.title), *spans_in(blocks), *spans_in(read_notes(upcoming))]
            if any(span.kind in ("formula", "display") for span in spans):
                self._typesetter.start(partial(typesetting, spans), self._show_formulas)
        self.place = _place_for(scene, self._paragraphs)
        self.setVisible(scene.text_only or bool(self._paragraphs))
        if self._names:
            self._model.follow(scene, pictured, on_show=True)
        else:
            self._model.clear()
        self._show_numbers()

    def clear(self) -> None:
        if self._scene.notes or self._scene.text_only:
            self.display(Scene(), None)

    def _show_numbers(self) -> None:
        """Until the next result the words keep their last numbers."""
        model = self._model
        if model.result is not None:
            self.substitutions = replace(self.substitutions, live=live_texts(self._names, model.result))
        elif model.problem:
            self.substitutions = replace(self.substitutions, live=dict.fromkeys(self._names, "…"))
        self._lay_out()

    def _show_formulas(self, formulas: Formulas) -> None:
        self.substitutions = replace(self.substitutions, formulas=formulas)
        self._lay_out()

    @property
    def _scale(self) -> float:
        if self.place is Place.ALONE:
            return max(min(self.width() / _SLIDE[0], self.height() / _SLIDE[1]), 0.25)
        return self._text_scale

    @property
    def _room(self) -> QRectF:
        left, top, right, bottom = _MARGINS[self.place]
        width = _COLUMN_WIDTH if self.place is Place.BESIDE else max(self.width() / self._scale, _COLUMN_WIDTH)
        height = _TALLEST_BAND if self.place is Place.ABOVE else max(self.height() / self._scale, _TALLEST_BAND)
        return QRectF(left, top, width - left - right, height - top - bottom)

    def _lay_out(self) -> None:
        scene, room, alone = self._scene, self._room, self.place is Place.ALONE
        wanted = scene.title, scene.notes, scene.one_at_a_time, self.place, room, self._scale, self._theme
        if (wanted, self.substitutions) == self._laid_out_for:
            return
        self._laid_out_for = wanted, self.substitutions
        self._title = self._fitted_title(room) if alone and scene.title.strip() else None
        self.screens = screens(
            self._paragraphs,
            self.substitutions,
            self._theme.ink,
            (room.width(), room.height() - self._title_height),
            _SIZES[self.place],
            one_at_a_time=alone and scene.one_at_a_time,
        )
        fixed, free = QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored
        self.setSizePolicy(fixed if self.place is Place.BESIDE else free, fixed if self.place is Place.ABOVE else free)
        self.setAccessibleDescription(" ".join(span.text for each in self._paragraphs for span in each.spans))
        self.updateGeometry()
        self.update()
        self.laid_out.emit()

    def _fitted_title(self, room: QRectF) -> TextBlock:
        sizes, share = (_TITLE_SIZES, 0.25) if self._paragraphs else (_LONE_TITLE_SIZES, 0.6)
        titled = partial(title_block, self._scene.title, self.substitutions.formulas, self._theme.ink)
        size = next((size for size in sizes if titled(room.width(), size).height <= share * room.height()), sizes[-1])
        block = titled(room.width(), size)
        # As narrow as it can be in as many lines, so that no word is left alone on the last.
        narrower = (titled(part * room.width(), size) for part in (0.6, 0.8))
        return next((each for each in narrower if each.height <= block.height), block)

    @property
    def _title_height(self) -> float:
        return self._title.height + _UNDER_TITLE if self._title else 0

    def sizeHint(self) -> QSize:
        tallest = max((screen.page[-1].bottom for screen in self.screens if screen.page), default=0)
        _, top, _, bottom = _MARGINS[Place.ABOVE]
        return QSize(_COLUMN_WIDTH, round(top + tallest + bottom)) * self._text_scale

    def resizeEvent(self, _: QResizeEvent) -> None:
        self._lay_out()

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), tint(self._theme.paper))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(self._scale, self._scale)
            if self.screens:
                self._paint_screen(painter, self.screens[self.index])

    def _paint_screen(self, painter: QPainter, screen: Screen) -> None:
        room, theme = self._room, self._theme
        top = room.top()
        if self.place is Place.ALONE:
            # A little above the middle, and in one place however many of its paragraphs are on show.
            top += 0.38 * max(room.height() - self._title_height - (screen.page[-1].bottom if screen.page else 0), 0)
        if self._title:
            self._title.paint(painter, room.left(), top)
            painter.fillRect(QRectF(room.left(), top + self._title.height + 12, 64, 4), tint(theme.f))
            top += self._title_height
        paint_screen(painter, screen, QPointF(room.left(), top), theme)
