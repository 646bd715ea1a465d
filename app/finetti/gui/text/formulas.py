"""LaTeX to outlines. Formulas come from strangers, so only shapes leave here, and each gets a bounded effort."""

import re
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from xml.etree.ElementTree import Element

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath

from finetti.document.notes import Span

LONGEST_FORMULA = 400
# The size at which outlines are made. ziamath rounds its coordinates to three decimals.
EM = 100
_LARGEST = 100 * EM
# An ordinary formula takes about 2,500 calls and returns a character.
_CALLS_PER_CHARACTER = 5000
_CALLS_TO_START = 300_000
_CALLS_A_TURN = 1500
# With the plain symbols (\pi, \le, …) these are all the commands allowed: none defines, links, colours or sizes.
_COMMANDS = re.compile(
    r"\\([dt]?frac|binom|sqrt|left|right|middle|[bB]igg?[lr]?|text|operatorname|math(rm|bf|it|bb|cal|sf)|boldsymbol"
    r"|hat|bar|tilde|vec|dot|wide(hat|tilde)|(over|under)(line|set|brace)|begin|end|not|q?quad|[lc]?dots|(no)?limits"
    r"|(display|text)style|log|ln|exp|min|max|sup|inf|lim|limsup|liminf|arg|det|Pr|sin|cos|tan|tanh|[lg]t|iff|implies)"
)
# ziamath reads glyphs through one shared file position.
_ONE_AT_A_TIME = threading.Lock()


@dataclass(frozen=True, eq=False)
class Formula:
    # At size `EM`, with the baseline at y = 0.
    outlines: tuple[QPainterPath, ...]
    box: QRectF
    # Set large, to stand centred on a line of its own.
    display: bool

    def paint(self, painter: QPainter, start: QPointF, scale: float) -> None:
        """In the pen's colour, from `start` on the baseline."""
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(start.x() - scale * self.box.left(), start.y())
        painter.scale(scale, scale)
        for outline in self.outlines:
            painter.fillPath(outline, painter.pen().color())
        painter.restore()


# None for a formula that cannot be set, which is then shown as it was typed.
Formulas = dict[Span, Formula | None]


def typeset_all(spans: Iterable[Span], checkpoint: Callable[[], None]) -> Formulas:
    """Slow the first time, so call it off the GUI thread."""
    formulas: Formulas = {}
    for span in spans:
        if span.kind in ("formula", "display"):
            checkpoint()
            formulas[span] = typeset(span.text, display=span.kind == "display")
    return formulas


@lru_cache(maxsize=512)
def typeset(latex: str, *, display: bool) -> Formula | None:
    with _limited_calls(sys.maxsize):
        import ziamath
        from latex2mathml.symbols_parser import convert_symbol

    commands = [command for command in re.findall(r"\\(?:[A-Za-z]+|.)", latex) if command[1].isalpha()]
    if len(latex) > LONGEST_FORMULA or not all(_COMMANDS.fullmatch(each) or convert_symbol(each) for each in commands):
        return None
    ziamath.config.svg2 = False
    # The converter would pass angle brackets on as markup.
    latex = latex.replace("<", r"\lt ").replace(">", r"\gt ")
    try:
        with _ONE_AT_A_TIME, _limited_calls(_CALLS_TO_START + _CALLS_PER_CHARACTER * len(latex)):
            svg = ziamath.Latex(latex, size=EM, inline=not display, margin=0).svgxml()
        outlines = tuple(_outline(shape) for shape in svg if shape.tag in ("path", "rect"))
    # Malformed LaTeX surfaces as almost any kind of error.
    except Exception:
        return None
    box = QRectF()
    for outline in outlines:
        box |= outline.boundingRect()
    return Formula(outlines, box, display) if 0 < max(box.width(), -box.top(), box.bottom()) < _LARGEST else None


@contextmanager
def _limited_calls(calls: int) -> Iterator[None]:
    """Raise once this thread has made so many calls and returns: each nested bracket doubles ziamath's work.

    Meanwhile it often hands over the GIL, or the GUI thread would wait 5 ms for it many times a frame.
    """

    def count(*_: object) -> None:
        nonlocal calls
        calls -= 1
        if calls < 0:
            raise TimeoutError
        if calls % _CALLS_A_TURN == 0:
            time.sleep(0)

    earlier = sys.getprofile()
    sys.setprofile(count)
    try:
        yield
    finally:
        sys.setprofile(earlier)


def _outline(shape: Element) -> QPainterPath:
    path = QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill)
    if shape.tag == "rect":
        path.addRect(QRectF(*(float(shape.attrib[name]) for name in ("x", "y", "width", "height"))))
    moves: dict[str, Callable[..., None]] = {"M": path.moveTo, "L": path.lineTo, "Q": path.quadTo}
    for letter, numbers in re.findall(r"([MLQ])([^A-Z]+)", shape.get("d", "")):
        moves[letter](*map(float, numbers.split()))
    return path
