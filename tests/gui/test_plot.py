"""The drawing kit, on figures made for the purpose."""

import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pyqtgraph as pg
import pytest
from PySide6.QtCore import QBuffer, QLineF, QRect, QRectF
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgGenerator, QSvgRenderer

from finetti.gui.plot import Axis, Figure, fixed_ticks
from finetti.gui.plot.figure_item import windowless_item
from finetti.gui.plot.strokes import broken_at
from finetti.gui.theme import DARK, LIGHT, tint

pytestmark = pytest.mark.usefixtures("qapp")
SIZE = (400, 300)
INK = "#FF00FF"
# Each covers (0.7, 0.2), and leaves (0.2, 0.7) clear.
MARKS = {
    "line": lambda layer: layer.line([0.1, 0.1, 0.9, 0.9], [0.9, 0.2, 0.2, 0.9], INK, width=6),
    "rule": lambda layer: layer.hline(0.2, INK, width=6, dash="solid"),
    "segments": lambda layer: layer.segments([0.7, np.nan], 0, 0.7, 0.4, INK, width=6),
    "dot": lambda layer: layer.dots(0.7, 0.2, INK),
    "box": lambda layer: layer.boxes(0.6, -np.inf, 0.8, 0.3, INK),
    "band": lambda layer: layer.band([0.6, 0.8], 0.1, 0.3, INK, alpha=1),
    "image": lambda layer: layer.image([[0, 1], [0, 0]], (0, 1), (0, 1), INK, smooth=False),
}


def one_plot(zoom=(0, 1, 0, 1), y=None):
    figure = Figure(LIGHT, *SIZE, {"only": zoom})
    (plot,) = figure.layout("only")
    plot.axes("Title", Axis("x", 0, 1), y or Axis("y", 0, 1))
    figure.arrange()
    return figure, plot


def image_of(paint, scale=1):
    image = QImage(SIZE[0] * scale, SIZE[1] * scale, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        painter.scale(scale, scale)
        painter.setBrush(tint(INK))
        paint(painter)
    return image


def svg_of(figure):
    svg, buffer = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11), QBuffer()
    svg.setOutputDevice(buffer)
    svg.setViewBox(QRect(0, 0, *SIZE))
    # Unlike any screen's.
    svg.setResolution(300)
    with QPainter(svg) as painter:
        figure.paint(painter)
    return buffer.data()


def inked(image, plot, x, y, scale=1):
    return image.pixelColor((plot.frame.point(x, y) * scale).toPoint()) == tint(INK)


@pytest.mark.parametrize("zoom", [(0, 1, 0, 1), (0.1, 0.8, 0.15, 0.9)])
@pytest.mark.parametrize("mark", MARKS)
def test_a_mark_lands_on_its_values_on_every_device(mark, zoom):
    figure, plot = one_plot(zoom)
    MARKS[mark](plot.back)
    for image, scale in (
        (image_of(figure.paint), 1),
        (image_of(lambda painter: figure.paint(painter, keep_still=True), 2), 2),
        (image_of(QSvgRenderer(svg_of(figure)).render), 1),
    ):
        assert inked(image, plot, 0.7, 0.2, scale)
        assert not inked(image, plot, 0.2, 0.7, scale)


@pytest.mark.parametrize("keep_still", [False, True])
def test_a_revealed_layer_shows_only_so_far_and_the_front_leaves_no_trace(keep_still):
    figure, plot = one_plot()
    plot.revealed.hline(0.5, INK, width=6, dash="solid")
    for reached in (0.9, 0.4, -1):
        plot.reveal_to = reached
        plot.front.clear()
        plot.front.dots(reached, 0.2, INK)
        image = image_of(lambda painter: figure.paint(painter, keep_still=keep_still))
        assert [inked(image, plot, x, 0.5) for x in (0.3, 0.8)] == [reached > 0.3, reached > 0.8]
        assert [inked(image, plot, x, 0.2) for x in (0.4, 0.9)] == [reached == 0.4, reached == 0.9]


def test_a_rule_has_a_gap_at_each_label_in_its_way_even_where_labels_overlap():
    boxes = [QRectF(20, 0, 30, 10), QRectF(25, 2, 10, 10), QRectF(70, 20, 5, 5), QRectF(90, 0, 30, 10)]
    assert broken_at((100, 5), (0, 5), boxes) == [QLineF(0, 5, 20, 5), QLineF(50, 5, 90, 5)]
    assert broken_at((30, -10), (30, 40), boxes) == [QLineF(30, -10, 30, 0), QLineF(30, 12, 30, 40)]
    assert broken_at((0, 0), (100, 10), boxes) == [QLineF(0, 0, 100, 10)]
    assert broken_at((0, np.nan), (100, 10), boxes) == []


def test_a_label_with_a_line_separator_in_it_is_written_whole():
    figure, plot = one_plot()
    plot.back.label(0.5, 0.5, "before\N{LINE SEPARATOR}after", INK)
    assert b"before after" in svg_of(figure).data()


def test_svg_clips_marks_and_no_text():
    figure, plot = one_plot()
    plot.back.dots(0.5, 0.5, INK)
    plot.back.label(0.5, 0.5, "still", INK)
    plot.front.dots(0.2, 0.2, INK)
    plot.front.label(0.2, 0.2, "moving", INK)
    drawing = ElementTree.fromstring(svg_of(figure).data())
    assert {"Title", "x", "y", "still", "moving"} <= {text.text for text in drawing.findall(".//{*}text")}
    assert not drawing.findall(".//*[@clip-path]//{*}text")
    assert len(drawing.findall(".//*[@clip-path]//{*}circle")) == 2


def test_items_are_reused_and_carry_nothing_over():
    pictures, counts = [], []
    for marks in (["dot", "line"], MARKS, ["dot", "line"], MARKS):
        figure, plot = one_plot()
        for mark in marks:
            MARKS[mark](plot.back)
        pictures.append(image_of(figure.paint))
        counts.append(len(windowless_item().scene().items()))
    assert pictures[0] == pictures[2] != pictures[1]
    assert counts[1] == counts[3]


def test_the_window_shows_pyqtgraph_plots_where_the_figure_puts_them(lab):
    for view in ("overview", "urn", "overview"):
        lab.open(view, step=3)
        items = [item for item in lab.pane.figure.scene().items() if item.isVisible()]
        boxes = [box.mapRectToScene(box.rect()) for box in items if isinstance(box, pg.ViewBox)]
        assert sorted(tuple(round(each, 9) for each in box.getRect()) for box in boxes) == sorted(
            plot.rect.getRect() for plot in lab.figure.plots
        )
        for kind in (pg.PlotItem, pg.AxisItem, pg.PlotCurveItem, pg.ScatterPlotItem):
            assert any(isinstance(item, kind) for item in items)


def test_ten_thousand_named_rows_show_only_the_names_that_fit():
    names = fixed_ticks({row: f"row {row}" for row in range(10_000)})
    for zoom, least, most in (((0, 1, 0, 1), 10, 20), ((0, 1, 0, 0.001), 10, 10)):
        figure, _ = one_plot(zoom, Axis("", 0, 9999, names))
        texts = [each.text for each in ElementTree.fromstring(svg_of(figure).data()).findall(".//{*}text")]
        assert least <= sum(text.startswith("row") for text in texts) <= most


def test_a_million_points_keep_their_one_spike():
    figure, plot = one_plot()
    heights = np.full(1_000_000, 0.1)
    heights[700_001] = 0.9
    plot.back.line(np.linspace(0, 1, len(heights)), heights, INK, width=4)
    assert inked(image_of(figure.paint), plot, 0.7, 0.8)
    assert svg_of(figure).size() < 100_000


def luminance(colour):
    channels = np.array(tint(colour).getRgbF()[:3])
    return np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4) @ [
        0.2126,
        0.7152,
        0.0722,
    ]


@pytest.mark.parametrize("theme", [LIGHT, DARK], ids=["light", "dark"])
def test_eight_series_differ_and_their_names_can_be_read(theme):
    colours = [theme.series(index) for index in range(8)]
    assert colours[:2] == [theme.f, theme.g]
    assert len(set(colours)) == len({theme.for_text(colour) for colour in colours}) == 8
    for colour in colours:
        darker, lighter = sorted(luminance(each) + 0.05 for each in (theme.paper, theme.for_text(colour)))
        assert lighter / darker >= 4.5


CLOSING = """
import gc
from PySide6.QtCore import QEvent
from PySide6.QtGui import QPainter
from finetti.engine.task import finish
from finetti.gui.platform.application import application
from finetti.gui.plot.figure_widget import FigureWidget
from finetti.studies.catalogue import CATALOGUE

app, study = application(offscreen=True), CATALOGUE["ratio"].study
result = finish(lambda workers: study.run(study.settings({}), workers))
widgets = [FigureWidget() for _ in range(4)]
for widget in widgets:
    widget.show()
    widget.display("ratio", result, {})
    widget.grab()
image = widget.grab().toImage()
with QPainter(image) as painter:
    widget.drawing.figure.paint(painter)
widgets[0].close()
widgets[1].deleteLater()
del widgets[2]
app.sendPostedEvents(None, QEvent.Type.DeferredDelete)
app.processEvents()
gc.collect()
widgets[0].show()
print(widgets[0].grab().toImage() == widget.grab().toImage())
"""


def test_a_figure_that_has_drawn_can_be_exported_closed_deleted_dropped_or_left_open():
    ended = subprocess.run([sys.executable, "-c", CLOSING], capture_output=True, text=True, timeout=120, check=False)
    assert (ended.returncode, ended.stdout) == (0, "True\n"), ended.stderr
    assert "Traceback" not in ended.stderr
