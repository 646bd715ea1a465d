"""A column of dates and times, however they are spelled, as seconds since 1970."""

import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date
from functools import lru_cache, partial
from itertools import chain, repeat
from operator import add

import numpy as np

from finetti.core.errors import BadInput
from finetti.files.data.cells import Cells, is_missing, plain_digits
from finetti.files.data.options import FIXED_ANSWERS, Question
from finetti.maths.arrays import Flags, Floats
from finetti.studies.data.dataset import SECONDS_A_DAY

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
# A timestamp's two sides of its first colon.
_DAY_AND_HOUR = re.compile(r"(.*?)(?<!\d)(\d\d?)")
_PAST_THE_HOUR = re.compile(
    r"([0-5]\d)(?::(\d\d(?:[.,]\d+)?))?\s*(?:([ap])\.?m\.?)?\s*(?:z|utc|gmt)?(?:([+-])(\d\d):?(\d\d)?)?",
    re.IGNORECASE,
)
_ISO_LINES = re.compile(r"(?:(?:\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?)?)?\n)+", re.ASCII)
_MAX_CACHED = 100_000
_LONGEST_DATE = 60
_EPOCH = date(1970, 1, 1).toordinal()
_FIRST_YEAR_OF_TWO_DIGITS = 1969


def is_date(cell: str) -> bool:
    start, colon, rest = cell.partition(":")
    days = _day_and_hour(start + colon, _day_readings)[:3]
    return not all(map(math.isnan, days)) and not math.isnan(_past_the_hour(rest)[0])


def read_dates(cells: Cells, dates: str) -> Floats:
    """NaN where a cell is empty or NA. The whole column settles whether the day, month or year comes first."""
    # Timestamps seldom repeat, but their hours do, and so do their minutes and seconds.
    cached = lru_cache(_MAX_CACHED)
    day_and_hour, past_the_hour = cached(partial(_day_and_hour, read_day=cached(_day_readings))), cached(_past_the_hour)

    def read_block(row: int, block: str) -> Floats:
        texts = block.split("\n")
        if _ISO_LINES.fullmatch(block + "\n"):
            with suppress(ValueError):
                moments = np.array(texts, dtype="datetime64[us]")
                seconds = (moments - np.datetime64(0, "us")) / np.timedelta64(1, "s")
                return np.stack([seconds, seconds, seconds, np.zeros(len(texts))])
        parts = list(chain.from_iterable(map(str.partition, texts, repeat(":"))))
        days = _read_each(day_and_hour, list(map(add, parts[::3], parts[1::3])))
        readings, hour = days[:4], days[4]
        seconds, half = _read_each(past_the_hour, parts[2::3])
        hour = np.where(np.isnan(half), hour, np.where(hour > 12, np.nan, hour % 12 + half))
        readings[:3] += 3600 * hour + seconds
        for index in np.flatnonzero(np.isnan(readings[:3]).all(axis=0)).tolist():
            if not is_missing(texts[index]):
                raise BadInput(f"{cells.where(row + index, texts[index])}, which is not a date.", "order")
        return readings

    *readings, short_year = np.concatenate([read_block(*each) for each in cells], axis=1)
    ways: dict[str, Floats] = dict(zip(FIXED_ANSWERS["dates"], readings, strict=True))
    filled: Flags = ~np.isnan(np.fmax.reduce(readings))
    dates = dates or _evident_way(cells, ways, filled)
    seconds = ways[dates]
    if (unreadable := filled & np.isnan(seconds)).any():
        fault = f"which is no date when the {dates.removesuffix('-first')} comes first"
        raise cells.refusal(*_first(cells, unreadable), fault)
    short = filled & (short_year == 1)
    if short.any() and np.ptp(seconds[short]) > 60 * 365.25 * SECONDS_A_DAY:
        raise cells.refusal(*_first(cells, short), "and the column's centuries are unclear. Write years in full")
    return seconds.copy()


def _evident_way(cells: Cells, ways: dict[str, Floats], filled: Flags) -> str:
    """The one that reads the most dates. A short year is seldom first, unless that brings the dates closer."""
    failures = {way: int((filled & np.isnan(seconds)).sum()) for way, seconds in ways.items()}
    best, *rivals = (way for way in ways if failures[way] == min(failures.values()))
    if failures[best] or not filled.any():
        return best
    rivals = [way for way in rivals if way != "year-first" or np.ptp(ways[way][filled]) < np.ptp(ways[best][filled])]
    for rival in rivals:
        if (differing := np.abs(ways[rival] - ways[best]) > 0).any():
            parts = " or the ".join(way.removesuffix("-first") for way in (best, *rivals))
            question = f"{cells.where(*_first(cells, differing))}, and no date shows whether the {parts} is first."
            raise Question(question, "dates", {way: FIXED_ANSWERS["dates"][way] for way in (best, *rivals)})
    return best


def _read_each(read: Callable[[str], tuple[float, ...]], texts: Sequence[str]) -> Floats:
    """A column of readings for each text."""
    return np.fromiter(chain.from_iterable(map(read, texts)), float).reshape(len(texts), -1).T


def _first(cells: Cells, flagged: Flags) -> tuple[int, str]:
    row = cells.first_row + int(flagged.argmax())
    start, block = [each for each in cells if each[0] <= row][-1]
    return row, block.split("\n")[row - start]


def _day_and_hour(text: str, read_day: Callable[[str], tuple[float, ...]]) -> tuple[float, ...]:
    """The day's readings and then the hour, from a timestamp as far as its first colon. A time alone has day 0."""
    if not text.endswith(":"):
        return *read_day(text), 0
    parts = _DAY_AND_HOUR.fullmatch(plain_digits(text[:-1][:_LONGEST_DATE]))
    if not parts or int(parts[2]) > 24:
        return (math.nan,) * 5
    return *(read_day(parts[1]) if parts[1] else (0, 0, 0, 0)), int(parts[2])


def _past_the_hour(text: str) -> tuple[float, float]:
    """Seconds, less any time zone's lead or NaN if unreadable; and 0 for a.m., 12 for p.m. or NaN for neither."""
    if not (time := _PAST_THE_HOUR.fullmatch(plain_digits(text) or "00")):
        return math.nan, math.nan
    minute, second, half, sign, hours_ahead, minutes_ahead = time.groups("")
    ahead = 60 * int(sign + hours_ahead) + int(sign + (minutes_ahead or "0")) if sign else 0
    return 60 * (int(minute) - ahead) + float(second.replace(",", ".") or 0), 12 * (half in "pP") if half else math.nan


def _day_readings(text: str) -> tuple[float, ...]:
    """Seconds if the day comes first, if the month does and if the year does, and 1 where the year has two digits."""
    text = plain_digits(text).rstrip(", ")
    unaccented = unicodedata.normalize("NFKD", re.sub("[年月日]", " ", text[:_LONGEST_DATE].lower()))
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
    if not either_way:
        return seconds, seconds, seconds, len(year) == 2
    return seconds, _midnight(year, day, month), _midnight(day, month, year), len(year) == 2


def _midnight(year: str, month: str, day: str) -> float:
    if len(year) not in (2, 4) or len(month) > 2 or len(day) > 2:
        return math.nan
    full_year = int(year) if len(year) == 4 else (int(year) - 69) % 100 + _FIRST_YEAR_OF_TWO_DIGITS
    try:
        return (date(full_year, int(month), int(day)).toordinal() - _EPOCH) * SECONDS_A_DAY
    except ValueError:
        return math.nan
