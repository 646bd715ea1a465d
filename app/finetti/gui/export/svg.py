"""A picture as SVG."""

import re
from typing import BinaryIO
from xml.etree import ElementTree

from PySide6.QtCore import QBuffer, QRect, QSize
from PySide6.QtGui import QPainter, QPainterPath
from PySide6.QtSvg import QSvgGenerator

from finetti.gui.export.picture import Picture
from finetti.gui.theme import font

_SVG = "http://www.w3.org/2000/svg"
_COMMANDS = {
    QPainterPath.ElementType.MoveToElement: "M",
    QPainterPath.ElementType.LineToElement: "L",
    QPainterPath.ElementType.CurveToElement: "C",
    QPainterPath.ElementType.CurveToDataElement: " ",
}
_BOLD_FROM = 600

ElementTree.register_namespace("", _SVG)
ElementTree.register_namespace("xlink", "http://www.w3.org/1999/xlink")


def write_svg(picture: Picture, file: BinaryIO) -> None:
    buffer = QBuffer()
    # Version 1.1 is the one that can clip.
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setResolution(96)
    generator.setSize(QSize(*picture.size))
    generator.setViewBox(QRect(0, 0, *picture.size))
    generator.setTitle(picture.heading)
    generator.setDescription(picture.sentence)
    with QPainter(generator) as painter:
        picture.paint(painter)
    # XML cannot hold control characters, even escaped, and a user's title or data might.
    source = re.sub("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", " ", bytes(buffer.data().data()).decode())
    drawing = ElementTree.fromstring(source)
    for text in drawing.findall(f".//{{{_SVG}}}text"):
        _outline(text)
    ElementTree.ElementTree(drawing).write(file, encoding="utf-8", xml_declaration=True)


def _outline(text: ElementTree.Element) -> None:
    """Turn letters into shapes. SVG only names a font, and a stand-in would shift every label and lose symbols."""
    given, words = text.attrib, text.text or ""
    typeface = font(round(float(given["font-size"])), int(given["font-weight"]) >= _BOLD_FROM)
    letters = QPainterPath()
    letters.addText(float(given["x"]), float(given["y"]), typeface, words)
    corners = (letters.elementAt(index) for index in range(letters.elementCount()))
    text.tag, text.text = f"{{{_SVG}}}path", None
    text.attrib = {
        "aria-label": words,
        "d": "".join(f"{_COMMANDS[corner.type]}{corner.x:.2f} {corner.y:.2f}" for corner in corners),
        "fill-rule": "nonzero",
        **{name: given[name] for name in ("fill", "fill-opacity", "stroke")},
    }
