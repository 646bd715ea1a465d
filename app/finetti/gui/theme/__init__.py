"""The colours and the typeface."""

import threading
from dataclasses import dataclass
from functools import cache, lru_cache

from PySide6.QtGui import QColor, QFont, QFontDatabase

from finetti.core.resources import resource

_this_thread = threading.local()
# Okabe and Ito's colours that follow f's and g's, each with its shade for text on light paper and on dark.
_FURTHER = {
    "#009E73": ("#007A59", "#2EC29A"),
    "#CC79A7": ("#A8477D", "#E09CC2"),
    "#E69F00": ("#946600", "#F0B429"),
    "#56B4E9": ("#17769F", "#B4E0FA"),
}


@dataclass(frozen=True)
class Theme:
    dark: bool
    paper: str
    panel: str
    border: str
    selected: str
    ink: str
    muted: str
    alert: str
    # Urn balls. A black ball is outlined in `ink`, so that it shows on dark paper.
    red: str
    black: str
    # For series that are neither f nor g.
    green: str
    violet: str
    f: str = "#0072B2"
    g: str = "#D55E00"

    def series(self, index: int) -> str:
        """The colour of a hypothesis or a group: f's, g's, and then the rest of Okabe–Ito. The ninth is f's again."""
        # Their yellow is lost on white.
        colours = (self.f, self.g, *_FURTHER, self.ink, "#F0E442" if self.dark else "#7F7600")
        return colours[index % len(colours)]

    def for_text(self, colour: str) -> str:
        """Thin letters need more contrast than lines do."""
        if colour in _FURTHER:
            return _FURTHER[colour][self.dark]
        if self.dark:
            return {self.f: "#56B4E9", self.g: "#F58B3C", self.red: "#F4758A"}.get(colour, colour)
        return {self.g: "#C25200"}.get(colour, colour)


LIGHT = Theme(
    dark=False,
    paper="#FFFFFF",
    panel="#F3F4F6",
    border="#D3D7DE",
    selected="#DFE3EB",
    ink="#1B2130",
    muted="#616A7A",
    alert="#B3261E",
    red="#C8203F",
    black="#22262F",
    green="#00805E",
    violet="#7B4FB5",
)
DARK = Theme(
    dark=True,
    paper="#14171C",
    panel="#1D2128",
    border="#3A414D",
    selected="#303743",
    ink="#E8EBF0",
    muted="#9CA5B4",
    alert="#FF8F85",
    red="#E23A58",
    black="#08090C",
    green="#2EC29A",
    violet="#B596E8",
)


@lru_cache(maxsize=512)
def tint(colour: str, alpha: float = 1) -> QColor:
    """Shared, so never to be changed."""
    tinted = QColor(colour)
    tinted.setAlphaF(alpha)
    return tinted


@cache
def _family() -> str:
    # With no screen, Qt on Windows cannot open a font whose folder is named in another script.
    fonts = (path.read_bytes() for path in sorted(resource("fonts").glob("*.otf")))
    loaded = [QFontDatabase.addApplicationFontFromData(content) for content in fonts]
    return QFontDatabase.applicationFontFamilies(loaded[0])[0]


def font(size: int = 13, bold: bool = False) -> QFont:
    """Unhinted, so that text takes the same room on a screen, a projector and a page."""
    # A font's engine belongs to one thread, and exports paint on others.
    fonts: dict[tuple[int, bool], QFont] = vars(_this_thread).setdefault("fonts", {})
    if (size, bold) not in fonts:
        fonts[size, bold] = _new_font(size, bold)
    return fonts[size, bold]


def _new_font(size: int, bold: bool) -> QFont:
    typeface = QFont(_family())
    typeface.setPixelSize(size)
    typeface.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    typeface.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    typeface.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    # The alternate signs that this face puts beside digits would come out garbled in text copied from a PDF.
    typeface.setFeature(QFont.Tag("calt"), 0)
    return typeface
