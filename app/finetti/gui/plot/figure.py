"""A figure: a grid of plots, as a view describes it. A `FigureItem` shows it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from finetti.core.vocabulary import PLAIN
from finetti.document.scene import WHOLE, Edit, Zoom
from finetti.gui.plot import strokes
from finetti.gui.plot.axis import Axis
from finetti.gui.plot.figure_item import FigureItem, windowless_item
from finetti.gui.plot.hidden_numbers import numbers_hidden
from finetti.gui.plot.margins import Margins
from finetti.gui.plot.plot import Plot
from finetti.gui.plot.shared_axes import Place, SharedAxes
from finetti.gui.theme import Theme

Command = Callable[[], Edit | None]
_BORDER = 8
_ROW_GAP = 6


@dataclass(frozen=True)
class Button:
    text: str
    command: Command
    key: str
    enabled: bool


@dataclass(frozen=True)
class _Cell:
    plot: Plot
    rows: range
    columns: range


class Figure:
    def __init__(self, theme: Theme, width: float, height: float, zoom: Mapping[str, Zoom]) -> None:
        self.theme, self.width, self.height = theme, width, height
        # Pixels of the page to each of its units.
        self.scale = 1.0
        # These three are set before a view draws: its top left within a larger figure, the axes that its own must
        # cover, and the name of a plot that is to have all the room.
        self.corner = QPointF()
        self.shared_axes = SharedAxes({})
        self.only = ""
        # One short line on what can be dragged, clicked or pressed. The window shows it; exports do not.
        self.hint = ""
        # What the figure answers. The window shows it above the figure.
        self.question = ""
        # Set before a view draws.
        self.words = PLAIN
        self.numbers_hidden = False
        self.buttons: list[Button] = []
        # By the key's name, such as "Up", "Shift+Left" or "R".
        self.keys: dict[str, Command] = {}
        self._zoom = zoom
        self._cells: list[_Cell] = []
        self._widths: Sequence[float] = ()
        self._heights: Sequence[float] = ()
        self._margins: list[Margins] = []

    @property
    def plots(self) -> list[Plot]:
        return [cell.plot for cell in self._cells]

    @property
    def plot_names(self) -> list[str]:
        return list(dict.fromkeys(plot.name for plot in self.plots))

    @property
    def shown_plots(self) -> list[Plot]:
        return [margins.plot for margins in self._margins]

    @property
    def axes(self) -> dict[Place, Axis]:
        both = (((plot.name, side), axis) for plot in self.plots for side, axis in (("x", plot.x), ("y", plot.y)))
        return {place: axis for place, axis in both if axis}

    @property
    def ranges(self) -> dict[Place, tuple[float, float]]:
        return {place: (axis.low, axis.high) for place, axis in self.axes.items()}

    def layout(self, *rows: str, widths: Sequence[float] = (), heights: Sequence[float] = ()) -> list[Plot]:
        """Plots in order of first mention. A repeated name spans cells: `layout("a b c", "d d d")`."""
        grid = [row.split() for row in rows]
        self._widths, self._heights = widths or [1] * len(grid[0]), heights or [1] * len(grid)
        for name in dict.fromkeys(name for row in grid for name in row):
            places = [(r, c) for r, row in enumerate(grid) for c, other in enumerate(row) if other == name]
            (top, left), (bottom, right) = places[0], places[-1]
            plot = Plot(name, self._zoom.get(name, WHOLE), self.arrange, self.shared_axes)
            plot.words = self.words
            self._cells.append(_Cell(plot, range(top, bottom + 1), range(left, right + 1)))
        return self.plots

    def button(self, text: str, command: Command, key: str = "", *, enabled: bool = True) -> None:
        """A button above the figure. The command returns the settings to change."""
        self.buttons.append(Button(self.words.label(text), command, key, enabled))
        if key and enabled:
            self.keys[key] = command

    def arrange(self) -> None:
        """Give each plot its rectangle, so that the plots of a row or column line up."""
        self._arrange(self._cells, self._widths, self._heights)
        if alone := [_Cell(plot, range(1), range(1)) for plot in self.plots if plot.name == self.only]:
            self._arrange(alone, [1], [1])

    def _arrange(self, cells: Sequence[_Cell], widths: Sequence[float], heights: Sequence[float]) -> None:
        self._margins = [
            Margins(
                cell.plot,
                numbers_x=not any(
                    other.plot.x is cell.plot.x and other.columns == cell.columns and other.rows[0] > cell.rows[0]
                    for other in cells
                ),
                numbers_y=not any(
                    other.plot.y is cell.plot.y and other.rows == cell.rows and other.columns[0] < cell.columns[0]
                    for other in cells
                ),
            )
            for cell in cells
        ]
        rows = _tracks(
            self.height, heights, [cell.rows for cell in cells], [m.vertical() for m in self._margins], _ROW_GAP
        )
        sides = [margins.horizontal(bottom - top) for margins, (top, bottom) in zip(self._margins, rows, strict=True)]
        columns = _tracks(self.width, widths, [cell.columns for cell in cells], sides)
        for cell, (left, right), (top, bottom) in zip(cells, columns, rows, strict=True):
            width, height = right - left, bottom - top
            if cell.plot.square:
                side = min(width, height)
                left, top, width, height = left + (width - side) // 2, top + (height - side) // 2, side, side
            cell.plot.rect = QRectF(left, top, width, height).translated(self.corner)

    def include(self, part: "Figure") -> None:
        """Take in the plots of an arranged figure, where they are."""
        self._cells += part._cells
        self._margins = [*self._margins, *part._margins]

    def decorate(self, box: QRectF, paint: Callable[[QPainter], None]) -> None:
        """Something still, outside every plot of an arranged figure."""
        plot = Plot("", WHOLE, self.arrange, self.shared_axes)
        plot.rect = box
        plot.back.custom(lambda painter, _: paint(painter))
        self._margins = [*self._margins, Margins(plot, numbers_x=False, numbers_y=False)]

    def show_first(self, count: int) -> None:
        """The later plots leave their room empty."""
        hidden = self.plot_names[count:]
        self._margins = [margins for margins in self._margins if margins.plot.name not in hidden]

    def show_in(self, item: FigureItem) -> None:
        item.lay_out(self._margins, self.theme, QRectF(0, 0, self.width, self.height))

    def paint(self, painter: QPainter, *, keep_still: bool = False) -> None:
        """From (0, 0), on the GUI thread. An animation keeps its still parts from frame to frame."""
        painter.save()
        painter.scale(self.scale, self.scale)
        item = windowless_item()
        self.show_in(item)
        with numbers_hidden(self.numbers_hidden):
            item.prepare(painter.deviceTransform().m11() if strokes.on_pixels(painter) else None, keep_still=keep_still)
            item.render(painter)
        painter.restore()


def notice_figure(theme: Theme, size: tuple[float, float], notice: str) -> Figure:
    """Words in the middle of an empty page."""
    figure = Figure(theme, *size, {})
    (plot,) = figure.layout("notice")
    width, height = plot.canvas()
    plot.back.label(width / 2, height / 2, notice, theme.muted, size=16, fixed=True)
    return figure


def _tracks(
    length: float,
    weights: Sequence[float],
    spans: Sequence[range],
    margins: Sequence[tuple[float, float]],
    gap: float = 0,
) -> list[tuple[float, float]]:
    """Each span's start and end, where the tracks share by weight whatever their margins leave."""
    before, after = [0.0] * len(weights), [0.0] * len(weights)
    for span, (leading, trailing) in zip(spans, margins, strict=True):
        before[span[0]], after[span[-1]] = max(before[span[0]], leading), max(after[span[-1]], trailing)
    free = length - 2 * _BORDER - sum(before) - sum(after) - gap * (len(weights) - 1)
    starts, ends, position = [], [], float(_BORDER)
    for weight, leading, trailing in zip(weights, before, after, strict=True):
        # Half pixels keep one-pixel lines along the edges sharp.
        starts.append(int(position + leading) + 0.5)
        ends.append(starts[-1] + max(10, int(free * weight / sum(weights))))
        position = ends[-1] + trailing + gap
    return [(starts[span[0]], ends[span[-1]]) for span in spans]
