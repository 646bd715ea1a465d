"""Small icons, as SVG paths on a 16-unit square, in any colour."""

from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

_PATHS = {
    "start": "M3 3h2v10H3zM13 3v10L5.5 8z",
    "back": "M10.5 2.5 12 4 8 8l4 4-1.5 1.5L5 8z",
    "play": "M4 2v12l10-6z",
    "pause": "M3.5 2.5h3.2v11H3.5zM9.3 2.5h3.2v11H9.3z",
    "forward": "M5.5 2.5 4 4l4 4-4 4 1.5 1.5L11 8z",
    "add": "M7 2.5h2V7h4.5v2H9v4.5H7V9H2.5V7H7z",
    "up": "M2.5 10.5 4 12l4-4 4 4 1.5-1.5L8 5z",
    "down": "M2.5 5.5 4 4l4 4 4-4 1.5 1.5L8 11z",
    "delete": "M6 1.5h4v1h3.5V4h-11V2.5H6zM3.5 5.2h9l-.7 9.3H4.2z",
    "pin": "M4.5 1.5h7V3h-1v4l2 2v1.5H8.7v3L8 15l-.7-1.5v-3H3.5V9l2-2V3h-1z",
    "pointer": "M8 5a3 3 0 1 0 0 6 3 3 0 0 0 0-6zM7 1h2v2H7zM7 13h2v2H7zM1 7h2v2H1zM13 7h2v2h-2z",
    "pen": "M1.5 14.5l.9-3.6 7-7 2.7 2.7-7 7zM10.3 3l1.5-1.5 2.7 2.7L13 5.7z",
    "erase": "M9.5 1.5l5 5-5 5-5-5zM3.6 7.4l5 5-.6.6h6v1.4H4.5L1 10z",
    "blank": "M1.5 3h13v10h-13z",
    "presenter": "M2.5 1.5h11v13h-11zM4.5 4v1.4h7V4zM4.5 7v1.4h7V7zM4.5 10v1.4h4.5V10z",
    "end": "M11 3h2v10h-2zM3 3v10l7.5-5z",
}


@cache
def icon(name: str, colour: str) -> QIcon:
    drawing = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><path fill="{colour}" d="{_PATHS[name]}"/></svg>'
    )
    made = QIcon()
    for size in (16, 32, 48):
        pixmap = QPixmap(size, size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            QSvgRenderer(drawing.encode()).render(painter)
        made.addPixmap(pixmap)
    return made
