"""A scene's figure without the window, laid out for print and painted onto any device."""

import math
from functools import partial

from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from finetti.core.errors import BadInput
from finetti.core.wording import either, percent, quoted
from finetti.document.scene import Scene
from finetti.gui.export.formats import Options, Size
from finetti.gui.export.settings_line import settings_line
from finetti.gui.plot import Figure
from finetti.gui.plot.labels import write
from finetti.gui.text.sentence import paint_sentence, sentence_height
from finetti.gui.text.text_block import TextBlock, plain_block
from finetti.gui.theme import DARK, LIGHT, tint
from finetti.gui.views.view import Drawing
from finetti.studies.study import Result

# A figure is laid out in about this much room and then scaled, so that more pixels make it sharper and not its
# text smaller. Across a page of 190 mm, labels come out at 8 points.
_ROOM = (880, 550)
_CAPTION_HEIGHT = 46
_CAPTION_MARGIN = 16
_CAPTION_SIZE = 15
_NOTICE_HEIGHT = 26
_SETTINGS_SIZE, _UNDER_SETTINGS = 11, 8


def shown_step(scene: Scene, result: Result) -> int:
    return result.steps if scene.step is None else min(scene.step, result.steps)


class Picture:
    def __init__(
        self, scene: Scene, result: Result, size: Size, options: Options, scale: float = 0, only: str = ""
    ) -> None:
        """`scale` sets the size of its text outright. `only` is as `options.plot`, but gives way if there is none."""
        self.size = size
        self.scale = scale or min(size[0] / _ROOM[0], size[1] / _ROOM[1]) * options.text_scale
        self.theme = DARK if options.dark else LIGHT
        self.heading = scene.heading
        self.step, self.steps = shown_step(scene, result), result.steps
        self._scene, self._result, self._show_settings = scene, result, options.show_settings
        self._building = False
        # In whole pixels, or the figure's edge would show as a seam.
        caption = round(sentence_height(self.sentence, _CAPTION_HEIGHT) * self.scale) if options.caption else 0
        stated = round((self._settings_height() + _UNDER_SETTINGS) * self.scale) if options.show_settings else 0
        self._top = round(_NOTICE_HEIGHT * self.scale) if result.progress < 1 else 0
        width, height = size[0] / self.scale, (size[1] - self._top - caption - stated) / self.scale
        self._caption = QRectF(_CAPTION_MARGIN, height, width - 2 * _CAPTION_MARGIN, caption / self.scale)
        self._draw = partial(
            Drawing, scene.view, result, self.theme, (width, height), scene.zoom, only=options.plot or only
        )
        self._drawing = self._draw()
        if options.plot and options.plot not in self.figure.plot_names:
            names = either([quoted(name) for name in self.figure.plot_names if name] or ["none"], "and")
            raise BadInput(f"This picture has no plot {quoted(options.plot)}. It has {names}.")
        self._drawing.move_to(self.step)

    @property
    def figure(self) -> Figure:
        return self._drawing.figure

    @property
    def sentence(self) -> str:
        return self._result.sentence(self.step)

    def move_to(self, position: float) -> None:
        self.step = math.ceil(position)
        self._drawing.move_to(position)

    def show_first(self, plots: int | None) -> None:
        """Until all are there, which None asks for, the sentence about them waits too."""
        if self._building:
            self._drawing = self._draw()
        self._building = plots is not None
        if plots is not None:
            self.figure.show_first(plots)

    def paint(self, painter: QPainter, *, keep_still: bool = False) -> None:
        """Over (0, 0) to `size`. An animation keeps its still parts, to save repainting them."""
        page = QRectF(0, 0, *self.size)
        painter.save()
        painter.fillRect(page, tint(self.theme.paper))
        painter.translate(0, self._top)
        painter.scale(self.scale, self.scale)
        self.figure.paint(painter, keep_still=keep_still)
        if self._top:
            painter.setPen(tint(self.theme.alert))
            notice = f"Partial: stopped at {percent(min(self._result.progress, 0.99))}"
            write(painter, _CAPTION_MARGIN, -0.4 * _NOTICE_HEIGHT, notice, bold=True)
        if not (self._caption.isEmpty() or self._building):
            paint_sentence(painter, self.sentence, self._caption, self.theme, _CAPTION_SIZE)
        if self._show_settings:
            self._settings(self.step).paint(painter, _CAPTION_MARGIN, self._caption.bottom())
        painter.restore()

    def image(self, *, keep_still: bool = False) -> QImage:
        image = QImage(*self.size, QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            self.paint(painter, keep_still=keep_still)
        return image

    def _settings(self, step: int) -> TextBlock:
        width = self.size[0] / self.scale - 2 * _CAPTION_MARGIN
        return plain_block(settings_line(self._scene, self._result, step), self.theme.muted, width, _SETTINGS_SIZE)

    def _settings_height(self) -> float:
        """The same at every step, so that an animation's plots stand still."""
        return max(self._settings(step).height for step in (0, self.step, self.steps))
