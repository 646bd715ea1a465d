"""Numbers as people type them."""

import math
import re

_PLAIN = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.ASCII | re.IGNORECASE)
_GROUPED_BY_COMMAS = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", re.ASCII)
_GROUPED_BY_POINTS = re.compile(r"[+-]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?", re.ASCII)
_GROUPED_BY_SPACES = re.compile(r"[+-]?\d{1,3}([\s_'’]\d{3})+([.,]\d*)?")


def _tidy(text: str) -> str:
    text = text.strip().replace("−", "-")
    return re.sub(r"[\s_'’]", "", text) if _GROUPED_BY_SPACES.fullmatch(text) else text


def _plain(text: str) -> float | None:
    return float(text) if _PLAIN.fullmatch(text) and math.isfinite(float(text)) else None


def read_real(text: str) -> float | None:
    """A lone comma is the decimal mark. Percentages and simple fractions are read too."""
    text = _tidy(text)
    if text.count("/") == 1:
        top, bottom = (read_real(part) for part in text.split("/"))
        return top / bottom if top is not None and bottom and math.isfinite(top / bottom) else None
    if text.endswith("%") and text.count("%") == 1:
        percent = read_real(text[:-1])
        return None if percent is None else float(f"{percent / 100:.15g}")
    if text.count(",") == 1 and "." not in text:
        text = text.replace(",", ".")
    elif _GROUPED_BY_COMMAS.fullmatch(text):
        text = text.replace(",", "")
    elif "," in text and _GROUPED_BY_POINTS.fullmatch(text):
        text = text.replace(".", "").replace(",", ".")
    return _plain(text)


def read_count(text: str) -> int | None:
    """Commas group thousands. "1.000" is one to some people and a thousand to others, so it is not read."""
    text = _tidy(text)
    if _GROUPED_BY_POINTS.fullmatch(text):
        return None
    value = _plain(text.replace(",", "") if _GROUPED_BY_COMMAS.fullmatch(text) else text)
    return int(value) if value is not None and value.is_integer() else None


def write_real(value: float) -> str:
    """The shortest text that `read_real` reads back to the same number."""
    plain = repr(float(value) + 0.0).removesuffix(".0")
    powered = f"{value:.{max(len(plain.strip('-0')) - 1, 0)}e}" if plain.endswith("0" * 7) else plain
    return re.sub(r"e\+?(-?)0*", r"e\1", powered)
