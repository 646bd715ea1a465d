"""A picture as SVG."""

from typing import Any, BinaryIO

from PySide6.QtCore import QBuffer, QPointF, QRect, QSize
from PySide6.QtGui import QPainter, QPainterPath
from PySide6.QtSvg import QSvgGenerator

from finetti.gui.export.picture import Picture


class _OutliningPainter(QPainter):
    """Writes letters as shapes. SVG only names a font, and a stand-in would shift every label and lose symbols."""

    def drawText(self, *arguments: Any) -> Any:
        match arguments:
            case [QPointF() as baseline, str(text)]:
                letters = QPainterPath()
                letters.addText(baseline, self.font(), text)
                return self.fillPath(letters, self.pen().brush())
        return super().drawText(*arguments)


def write_svg(picture: Picture, file: BinaryIO) -> None:
    buffer = QBuffer()
    # Version 1.1 is the one that can clip.
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setResolution(96)
    generator.setSize(QSize(*picture.size))
    generator.setViewBox(QRect(0, 0, *picture.size))
    generator.setTitle(_printable(picture.heading))
    generator.setDescription(_printable(picture.sentence))
    with _OutliningPainter(generator) as painter:
        picture.paint(painter)
    file.write(buffer.data().data())


def _printable(text: str) -> str:
    """XML cannot hold control characters, even escaped."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
