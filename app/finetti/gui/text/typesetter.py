"""A row of LaTeX as outlines, in pieces between which it may break. ziamath sets the symbols, and Qt the words."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any
from xml.etree.ElementTree import Element, SubElement, fromstring

import ziamath
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainterPath, QTransform
from ziamath.drawable import BBox
from ziamath.nodes import Mnode
from ziamath.tex import tex2mml

from finetti.gui.text.formula_lines import EM, Piece, Run, Shape, joined, shape_of
from finetti.gui.text.pasted_latex import Text
from finetti.gui.theme import font

# Words then look as large as the letters beside them.
_WORD_SIZE = 0.86
_RELATIONS = "=<>≤≥≠≈≡∼≃≅∝≔→⟶⇒⟹⇔⟺↦⫫"
_RELATION_SPACE = {"lspace": "thickmathspace", "rspace": "thickmathspace"}
_SUMS, _PRODUCTS = "+−-±", "×⋅·"
_OPENING, _CLOSING = "([{⟨", ")]}⟩"
# Of a break at each kind of place, and for each bracket that is open there.
_AT_GAP, _AT_RELATION, _AT_SUM, _AT_PRODUCT, _AT_FACTOR, _IN_BRACKETS = 0, 1, 3, 4, 9, 18

ziamath.config.svg2 = False


class _Words(Mnode, tag="words"):  # type: ignore[misc, call-arg]
    """Text in the notes' own typeface. Qt shapes any script, and finds a font that has it."""

    def __init__(self, element: Element, parent: Any, **_: object) -> None:
        super().__init__(element, parent)
        typeface = QFont(font(EM, bold="bold" in element.attrib))
        typeface.setItalic("italic" in element.attrib)
        self.string, scale = element.attrib["words"], _WORD_SIZE * self.glyphsize / EM
        letters = QPainterPath()
        letters.setFillRule(Qt.FillRule.WindingFill)
        letters.addText(0, 0, typeface, self.string)
        self._letters = QTransform.fromScale(scale, scale).map(letters)
        ink = self._letters.boundingRect()
        self.bbox = BBox(0, scale * QFontMetricsF(typeface).horizontalAdvance(self.string), -ink.bottom(), -ink.top())

    def draw(self, x: float, y: float, svg: Any) -> tuple[float, float]:
        SubElement(svg, "letters", {"outline": self._letters.translated(x, y)})  # type: ignore[dict-item]
        return x + self.bbox.xmax, y


@dataclass(frozen=True)
class _Atom:
    node: Any
    x: float
    y: float

    @property
    def text(self) -> str:
        """Of a symbol, or of the one that carries limits or indices."""
        node = self.node
        while node.mtag.startswith(("msub", "msup", "mover", "munder", "mrow")) and node.nodes:
            node = node.nodes[0]
        return str(getattr(node, "string", ""))

    @property
    def children(self) -> list["_Atom"]:
        places = zip(self.node.nodes, self.node.nodexy, strict=True)
        return [_Atom(node, self.x + x, self.y + y) for node, (x, y) in places]

    def drawn(self) -> Shape:
        svg = Element("svg")
        self.node.draw(self.x, self.y, svg)
        return shape_of(outline for outline in map(_outline, svg.iter()) if not outline.boundingRect().isEmpty())


def set_row(latex: str, texts: Sequence[Text], *, display: bool) -> list[Run]:
    """Its cells."""
    mathml = fromstring(tex2mml(latex, inline=not display))
    for element in list(mathml.iter()):
        if element.tag.endswith("mtext") and (element.text == "tab" or (element.text or "").isdigit()):
            _fill_in(element, texts)
        else:
            _correct(element)
    cells: list[list[_Atom]] = [[]]
    for atom in _atoms(_Atom(ziamath.Math(mathml, size=EM).node, 0, 0)):
        if _is(atom, "mspace") and "tab" in atom.node.element.attrib:
            cells.append([])
        else:
            cells[-1].append(atom)
    return [_pieces(cell) for cell in cells]


def _correct(element: Element) -> None:
    """Where the converter's spacing or symbol is not LaTeX's."""
    tag, symbol = element.tag.rpartition("}")[2], element.text or ""
    if tag == "mi" and symbol == "~":
        element.text = symbol = "∼"
    if tag == "mo":
        element.text = symbol.removeprefix("\\") or symbol
    if tag == "mi" and len(symbol) == 1 and symbol in _RELATIONS:
        element.tag, element.attrib = "mo", {"form": "infix", "stretchy": "false", **_RELATION_SPACE}
    elif tag == "mi" and symbol == "ϵ":
        element.text = "\N{MATHEMATICAL ITALIC EPSILON SYMBOL}"
    elif tag == "mtable":
        element.attrib.setdefault("columnspacing", "0.9em")
    elif tag == "mover" and len(base := "".join(element[0].itertext())) == 1 and base in _RELATIONS + "~":
        stack = Element("mover", element.attrib)
        stack.extend(element)
        element.clear()
        element.tag = "mrow"
        element.extend([Element("mspace", width="0.25em"), stack, Element("mspace", width="0.25em")])
    for bracket, sign in pairwise(element):
        if bracket.get("form") == "prefix" and sign.text in ("−", "+"):
            sign.set("form", "prefix")


def _fill_in(element: Element, texts: Sequence[Text]) -> None:
    index, element.text = element.text or "", None
    if index == "tab":
        element.tag, element.attrib = "mspace", {"width": "0.1em", "tab": ""}
        return
    text, element.tag = texts[int(index)], "mrow"
    style = {name: "" for name, on in (("bold", text.bold), ("italic", text.italic)) if on}
    # Words that run from right to left must stay together to keep their order.
    leftward = any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in text.words)
    for words in re.findall(r"\s+|\S(?:.*\S)?" if leftward else r"\S+\s*|\s+", text.words):
        SubElement(element, "words", style, words=words)


def _is(atom: _Atom, *tags: str) -> bool:
    return atom.node.mtag in tags


def _atoms(atom: _Atom) -> Iterator[_Atom]:
    if _is(atom, "mrow", "mfenced"):
        for child in atom.children:
            yield from _atoms(child)
    else:
        yield atom


def _pieces(atoms: Sequence[_Atom]) -> Run:
    pieces: list[Piece] = []
    depth, before, after_gap = 0, None, False
    for atom in atoms:
        shape = atom.drawn()
        if not shape.outlines:
            after_gap |= atom.node.bbox.xmax > 0.7 * EM
            continue
        cost = _AT_GAP if before is None or after_gap else _cost_between(before, atom)
        if before and _is(atom, "mtable") and before.text == "{" and (cells := _cases(atom)):
            brace = before.drawn()
            pieces[-1] = Piece(joined([pieces[-1].shape, shape]), pieces[-1].cost, cells, brace)
        elif before and pieces[-1].inner and _is_among(atom, ",.;") and not pieces[-1].stop:
            pieces[-1] = replace(pieces[-1], shape=joined([pieces[-1].shape, shape]), stop=shape)
        elif cost is None:
            pieces[-1] = Piece(joined([pieces[-1].shape, shape]), pieces[-1].cost)
        else:
            pieces.append(Piece(shape, cost + _IN_BRACKETS * depth, _over_and_under(atom)))
        depth = max(depth + _is_among(atom, _OPENING) - _is_among(atom, _CLOSING), 0)
        before, after_gap = atom, False
    return pieces


def _is_among(atom: _Atom, symbols: str) -> bool:
    return not _is(atom, "words") and len(atom.text) == 1 and atom.text in symbols


def _cost_between(before: _Atom, atom: _Atom) -> float | None:
    """None where no break may go."""
    if _is(atom, "mfrac") or _is(before, "mfrac", "mtable") or (atom.text == "{" and atom.node.bbox.ymax > EM):
        return _AT_FACTOR + _IN_BRACKETS * (_is_among(atom, _CLOSING + ",.;") or _is_among(before, _OPENING))
    if _is_among(before, _RELATIONS + _SUMS + _PRODUCTS + _OPENING + ":") or _is_among(atom, _CLOSING + ",.;!"):
        return None
    for symbols, cost in ((_RELATIONS, _AT_RELATION), (_SUMS, _AT_SUM), (_PRODUCTS + "∣|", _AT_PRODUCT)):
        if _is_among(atom, symbols):
            return cost
    if _is_among(before, ",;") or _is(atom, "words") or _is(before, "words"):
        return _AT_PRODUCT
    starts_factor = _is_among(before, _CLOSING) or before.node.mtag.startswith("msu") or _is_among(atom, "∫∑∏")
    return _AT_FACTOR + _is_among(atom, _OPENING) if starts_factor else None


def _over_and_under(atom: _Atom) -> tuple[Run, ...]:
    if not _is(atom, "mfrac") or "linethickness" in atom.node.element.attrib:
        return ()
    return tuple(_pieces(list(_atoms(part))) for part in atom.children[:2])


def _cases(table: _Atom) -> tuple[Run, ...]:
    if any(len(row) != 2 for row in table.node.element):
        return ()
    return tuple(_pieces(list(_atoms(cell))) for cell in table.children)


def _outline(shape: Any) -> QPainterPath:
    path = shape.get("outline", QPainterPath())
    assert isinstance(path, QPainterPath)
    path.setFillRule(Qt.FillRule.WindingFill)
    if shape.tag == "rect":
        path.addRect(QRectF(*(float(shape.attrib[name]) for name in ("x", "y", "width", "height"))))
    moves: dict[str, Callable[..., None]] = {"M": path.moveTo, "L": path.lineTo, "Q": path.quadTo}
    for letter, numbers in re.findall(r"([MLQ])([^A-Z]+)", shape.get("d", "")):
        moves[letter](*map(float, numbers.split()))
    return path
