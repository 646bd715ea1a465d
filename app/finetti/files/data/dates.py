"""A column of dates and times, however they are spelled, as seconds since 1970."""

import math
import re
import unicodedata
from contextlib import suppress
from datetime import date
from functools import lru_cache
from itertools import chain
from operator import not_

import numpy as np

from finetti.files.data.cells import Cells, is_missing, plain_digits
from finetti.files.data.options import Question
from finetti.maths.arrays import Flags, Floats
from finetti.studies.data.dataset import SECONDS_A_DAY
from finetti.studies.parameters import BadInput

# How each month's name starts in English, French, German, Spanish, Italian, Portuguese and Dutch.
_MONTHS = (
    "jan|ene|gen",
    "feb|fev",
    "mar|maa|mrt|mrz",
    "apr|avr|abr",
    "may|mai|mag|mei",
    "jun|juin|giu",
    "jul|juil|lug",
    "aug|aou|ago",
    "sep|set",
    "oct|okt|ott|out",
    "nov",
    "dec|dez|dic",
)
_FILLER = re.compile(r"\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(?:st|nd|rd|th|er|t)\b|\b(?:of|de|at)\b")
_DAY_AND_TIME = re.compile(r"^ *([^:\n]*(?<!\d)(?=\d\d?:)|.*)(.*)$", re.MULTILINE)
_TIME = re.compile(
    r"(\d{1,2}):(\d\d)(?::(\d\d(?:[.,]\d+)?))?\s*(?:([ap])\.?m\.?)?"
    r"\s*(?:z|utc|gmt)?(?:([+-])(\d\d):?(\d\d)?)?",
    re.IGNORECASE,
)
_ISO_LINES = re.compile(r"(?:(?:\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?)?)?\n)+", re.ASCII)
_MOST_CACHED = 100_000
_EPOCH = date(1970, 1, 1).toordinal()
_FIRST_YEAR_OF_TWO_DIGITS = 1969


def is_date(cell: str) -> bool:
    day, time = _DAY_AND_TIME.findall(cell)[0]
    has_day = not all(map(math.isnan, _day_readings(day)[:2]))
    return (has_day or (not day and bool(time))) and not math.isnan(_time_of_day(time))


def read_dates(cells: Cells, dates: str) -> Floats:
    """NaN where a cell is empty or NA. The whole column settles whether the day or the month comes first."""
    # Timestamps seldom repeat, but their days and their times of day do.
    day_readings, time_of_day = lru_cache(_MOST_CACHED)(_day_readings), lru_cache(_MOST_CACHED)(_time_of_day)

    def read_block(row: int, block: str) -> Floats:
        texts = block.split("\n")
        if _ISO_LINES.fullmatch(block + "\n"):
            with suppress(ValueError):
                moments = np.array(texts, dtype="datetime64[us]")
                seconds = (moments - np.datetime64(0, "us")) / np.timedelta64(1, "s")
                return np.column_stack([seconds, seconds, np.zeros(len(texts))])
        days, times = zip(*_DAY_AND_TIME.findall(block), strict=True) if ":" in block else (texts, [])
        readings = np.fromiter(chain.from_iterable(map(day_readings, days)), float).reshape(-1, 3)
        if times:
            clock = np.fromiter(map(time_of_day, times), float)
            # A time with no day.
            readings[np.fromiter(map(not_, days), bool) & np.fromiter(map(bool, times), bool)] = 0
            readings[:, :2] += clock[:, None]
        for index in np.flatnonzero(np.isnan(readings[:, :2]).all(axis=1)).tolist():
            if not is_missing(texts[index]):
                raise BadInput(f"{cells.where(row + index, texts[index])}, which is not a date.", "order")
        return readings

    day_first, month_first, short_year = np.concatenate([read_block(*each) for each in cells]).T
    only_day, only_month = np.isnan(month_first) > np.isnan(day_first), np.isnan(day_first) > np.isnan(month_first)
    if not dates and not only_day.any() and not only_month.any():
        differing = np.abs(day_first - month_first) > 0
        if differing.any():
            where = cells.where(*_first(cells, differing))
            raise Question(f"{where}, and no date in the column shows whether the day or the month is first.", "dates")
    by_day = dates == "day-first" if dates else only_day.sum() >= only_month.sum()
    seconds, unreadable = (day_first, only_month) if by_day else (month_first, only_day)
    if unreadable.any():
        fault = f"which is no date when the {'day' if by_day else 'month'} comes first"
        raise cells.refusal(*_first(cells, unreadable), fault)
    short = short_year == 1
    if short.any() and np.ptp(seconds[short]) > 60 * 365.25 * SECONDS_A_DAY:
        raise cells.refusal(*_first(cells, short), "and the column's centuries are unclear. Write years in full")
    return np.ascontiguousarray(seconds)


def _first(cells: Cells, flagged: Flags) -> tuple[int, str]:
    row = cells.first_row + int(flagged.argmax())
    start, block = [each for each in cells if each[0] <= row][-1]
    return row, block.split("\n")[row - start]


def _time_of_day(text: str) -> float:
    """Seconds after midnight UTC: 0 for no time at all, and NaN for one that cannot be read."""
    if not text:
        return 0
    if not (time := _TIME.fullmatch(plain_digits(text))):
        return math.nan
    hour, minute, second, half, sign, hours_ahead, minutes_ahead = time.groups("")
    if int(hour) > (12 if half else 24) or int(minute) > 59:
        return math.nan
    hours = int(hour) % 12 + 12 * (half in "pP") if half else int(hour)
    ahead = 60 * int(sign + hours_ahead) + int(sign + (minutes_ahead or "0")) if sign else 0
    return 60 * (60 * hours + int(minute) - ahead) + float(second.replace(",", ".") or 0)


def _day_readings(text: str) -> tuple[float, float, float]:
    """Seconds if the day comes first, seconds if the month does, and 1 where the year has two digits."""
    text = plain_digits(text).rstrip(", ")
    unaccented = unicodedata.normalize("NFKD", re.sub("[年月日]", " ", text[:60].lower()))
    words = re.findall(r"\d+|[^\W\d]+", _FILLER.sub(" ", re.sub("[\u0300-\u036f]", "", unaccented)))
    numbers = [word for word in words if word.isdecimal()]
    names = [word for word in words if not word.isdecimal()]
    year = month = day = ""
    either_way = False
    if names == ["q"] and len(numbers) == 2:
        quarter, year = sorted(numbers, key=len)
        month, day = str(3 * int(quarter) - 2), "1"
    elif len(names) == 1 and 1 <= len(numbers) <= 2:
        month = next((str(index + 1) for index, starts in enumerate(_MONTHS) if re.match(starts, names[0])), "")
        if len(numbers) == 2:
            day, year = numbers[::-1] if len(numbers[0]) == 4 else numbers
        elif len(numbers[0]) == 4:
            day, year = "1", numbers[0]
    elif not names and len(numbers) == 3:
        year, month, day = numbers if len(numbers[0]) == 4 else numbers[::-1]
        # Points between the parts are a day-first habit alone.
        either_way = len(numbers[0]) != 4 and "." not in text
    elif not names and len(numbers) == 2 and re.fullmatch(r"\d{4}[-/]\d\d?|\d\d?[-/]\d{4}", text):
        day, month, year = "1", *sorted(numbers, key=len)
    seconds = _midnight(year, month, day)
    return seconds, _midnight(year, day, month) if either_way else seconds, len(year) == 2


def _midnight(year: str, month: str, day: str) -> float:
    if len(year) not in (2, 4) or len(month) > 2 or len(day) > 2:
        return math.nan
    full_year = int(year) if len(year) == 4 else (int(year) - 69) % 100 + _FIRST_YEAR_OF_TWO_DIGITS
    try:
        return (date(full_year, int(month), int(day)).toordinal() - _EPOCH) * SECONDS_A_DAY
    except ValueError:
        return math.nan
