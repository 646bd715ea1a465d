"""A typeset formula, and the lines into which it breaks where it has little room."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPainterPath, QTransform

# The size at which outlines are made. ziamath rounds its coordinates to three decimals.
EM = 100
# A formula shrinks to this before it breaks, and a fraction or a list of cases to this.
_SHRINK_BEFORE_BREAKING, _SHRINK_BEFORE_OPENING = 0.88, 0.78
_INDENT, _COLUMN_GAP, _LINE_GAP = 1.0 * EM, 1.2 * EM, 0.22 * EM
# The height above the baseline, and the thickness, of a fraction's rule.
_AXIS, _RULE = 0.26 * EM, 0.065 * EM
_COST_OF_A_LINE, _COST_OF_OVERFLOW = 6, 1000


@dataclass(frozen=True, eq=False)
class Shape:
    """At size `EM`, with the baseline at y = 0. The box may have room at its sides."""

    outlines: tuple[QPainterPath, ...]
    box: QRectF

    def mapped(self, transform: QTransform) -> "Shape":
        return Shape(tuple(transform.map(outline) for outline in self.outlines), transform.mapRect(self.box))

    def at(self, left: float, down: float = 0) -> "Shape":
        return self.mapped(QTransform.fromTranslate(left - self.box.left(), down))

    def within(self, width: float) -> "Shape":
        scale = width / max(self.box.width(), width)
        return self.mapped(QTransform.fromScale(scale, scale))

    def paint(self, painter: QPainter, start: QPointF, scale: float) -> None:
        """In the pen's colour, from `start` on the baseline."""
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(start.x() - scale * self.box.left(), start.y())
        painter.scale(scale, scale)
        for outline in self.outlines:
            painter.fillPath(outline, painter.pen().color())
        painter.restore()


@dataclass(frozen=True, eq=False)
class Piece:
    """What lies between two places at which a line may break."""

    shape: Shape
    # How bad a break before it is.
    cost: float
    # What it can be opened into: a numerator and a denominator, or the cells of a list of cases and their brace.
    inner: tuple["Run", ...] = ()
    brace: Shape | None = None
    # The comma or full stop that ends it.
    stop: Shape | None = None


Run = Sequence[Piece]


@dataclass(frozen=True, eq=False)
class Formula:
    # Each row's cells, which are aligned right and left in turn.
    rows: Sequence[Sequence[Run]]
    # Set large, to stand centred on lines of its own.
    display: bool

    def lines(self, width: float) -> list[Shape]:
        """None is wider than `width`. A display's are equally wide, so that they line up when centred."""
        if not self.display:
            return [line for row in self.rows for line in _broken(_in_one(row), width)]
        table = _table(self.rows)
        if table[0].box.width() * _SHRINK_BEFORE_BREAKING <= width:
            return [line.within(width) for line in table]
        return _equally_wide([line for row in self.rows for line in _hanging(_in_one(row), width, not row[0])])


def shape_of(outlines: Iterable[QPainterPath]) -> Shape:
    return joined(Shape((outline,), outline.boundingRect()) for outline in outlines)


def joined(shapes: Iterable[Shape]) -> Shape:
    outlines: list[QPainterPath] = []
    box = QRectF()
    for shape in shapes:
        outlines += shape.outlines
        box |= shape.box
    return Shape(tuple(outlines), box)


def _whole(run: Run) -> Shape:
    return joined(piece.shape for piece in run)


def _in_one(row: Sequence[Run]) -> Run:
    return [piece for cell in row for piece in cell]


def _equally_wide(lines: Sequence[Shape]) -> list[Shape]:
    whole = joined(lines).box
    return [replace(line, box=QRectF(whole.left(), line.box.top(), whole.width(), line.box.height())) for line in lines]


def _table(rows: Sequence[Sequence[Run]]) -> list[Shape]:
    """Rows with no tab are centred."""
    if all(len(row) == 1 for row in rows):
        return _equally_wide([shape.at(-shape.box.width() / 2) for shape in (_whole(row[0]) for row in rows)])
    placed: list[list[Shape]] = [[] for _ in rows]
    left = 0.0
    for column in range(0, max(map(len, rows)), 2):
        pairs = [_about_its_tab(*row[column : column + 2]) for row in rows]
        extent = joined(pairs).box
        for shapes, pair in zip(placed, pairs, strict=True):
            shapes.append(pair.at(left + pair.box.left() - extent.left()))
        left += extent.width() + _COLUMN_GAP
    return _equally_wide([joined(shapes) for shapes in placed])


def _about_its_tab(before: Run = (), after: Run = ()) -> Shape:
    """With x = 0 where what follows the tab starts."""
    whole = _whole([*before, *after])
    return whole.at(whole.box.left() - (_whole(after).box.left() if after else whole.box.right()))


def _hanging(run: Run, width: float, goes_on: bool) -> Iterator[Shape]:
    """Lines after the first are indented, and so is a row that goes on from the one before."""
    for index, line in enumerate(_broken(run, width - _INDENT / 2)):
        yield line.at(min(_INDENT, width - line.box.width()) if index or goes_on else 0)


def _broken(run: Run, width: float) -> list[Shape]:
    """The breaks that cost least in all, where a short line costs a little too."""
    room = width / _SHRINK_BEFORE_BREAKING
    best = [(0.0, 0)]
    for end in range(1, len(run) + 1):
        choices, right = [], run[end - 1].shape.box.right()
        for start in range(end - 1, -1, -1):
            filled = (right - run[start].shape.box.left()) / room
            if filled > 1 and start < end - 1:
                break
            fit = _COST_OF_OVERFLOW if filled > 1 else 2 * (1 - filled) ** 2
            choices.append((best[start][0] + _COST_OF_A_LINE + fit + (run[start].cost if start else 0), start))
        best.append(min(choices))
    lines, end = [], len(run)
    while end:
        start = best[end][1]
        lines.append(_fitted(run[start:end], width))
        end = start
    return lines[::-1]


def _fitted(line: Run, width: float) -> Shape:
    whole, piece = _whole(line), line[0]
    if whole.box.width() * _SHRINK_BEFORE_OPENING > width and piece.inner:
        whole = _opened_cases(piece, piece.brace, width) if piece.brace else _opened_fraction(piece, width)
        whole = joined([whole, piece.stop.at(whole.box.right() + _LINE_GAP)]) if piece.stop else whole
    return whole.within(width)


def _stacked(lines: Iterable[Shape]) -> Shape:
    """From y = 0 down."""
    placed, top = [], 0.0
    for line in lines:
        placed.append(line.at(line.box.left(), top - line.box.top()))
        top += line.box.height() + _LINE_GAP
    return joined(placed)


def _opened_fraction(fraction: Piece, width: float) -> Shape:
    over, under = (_stacked(line.at(-line.box.width() / 2) for line in _broken(run, width)) for run in fraction.inner)
    across = (over.box | under.box).width()
    rule = QPainterPath()
    rule.addRect(-across / 2, -_AXIS - _RULE / 2, across, _RULE)
    over = over.at(over.box.left(), -_AXIS - _LINE_GAP - over.box.height())
    return joined([over, shape_of([rule]), under.at(under.box.left(), _LINE_GAP - _AXIS)])


def _opened_cases(cases: Piece, brace: Shape, width: float) -> Shape:
    """Each condition goes under its value."""
    left = brace.box.width() + _LINE_GAP
    lines = _stacked(
        line.at(left + index % 2 * _INDENT)
        for index, cell in enumerate(cases.inner)
        for line in _broken(cell, width - left - index % 2 * _INDENT)
    )
    tall = brace.mapped(QTransform.fromScale(1, lines.box.height() / brace.box.height()))
    whole = joined([tall.at(0, -tall.box.top()), lines])
    return whole.at(0, -_AXIS - whole.box.height() / 2)
