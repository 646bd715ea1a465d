"""Tables whose columns are lined up with spaces, so that a cell may be empty or hold a space."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise, zip_longest

from finetti.files.data.cells import is_comment, read_number

# The top of a box with no bars between its columns, and its sides, where rows may be numbered.
_BOX_TOP = re.compile(r"^ *\+-{3,}\+ *$", re.MULTILINE)
_BOX_SIDES = re.compile(r"^ *(?:\d+\. *)?\||\| *$", re.MULTILINE)


def unboxed(text: str) -> str:
    return _BOX_SIDES.sub("", text) if _BOX_TOP.search(text, 0, 2000) else text


def find_cuts(sample: str) -> list[int]:
    """The places between columns, which are blank in every line. Empty unless the lines are lined up."""
    lines = [line.rstrip() for line in sample.splitlines()]
    if not lines or '"' in sample or "\t" in sample:
        return []
    usual = Counter(len(line.split()) for line in lines).most_common(1)[0][0]
    if not any("  " in f" {line}" and len(line.split()) >= min(usual, len(lines[0].split())) for line in lines):
        return []
    inside = [index for index, line in enumerate(lines) if "  " in line or len(line.split()) == usual]
    # The first line may be a title, or names that are not in line.
    for start in inside[:3]:
        table = lines[start : inside[-1] + 1]
        cuts = _cuts(table)
        enough = cuts and len(table) > 1 and len(cuts) + 1 >= min(usual, len(table[0].split()))
        if enough and not any("  " in cell for row in cut_lines(iter(table), cuts) for cell in row):
            return cuts
    return []


def _cuts(lines: list[str]) -> list[int]:
    """A strip of text with no name, or nothing but a name, is part of the column that is one space away."""
    ink = "".join("x" if "".join(place).strip() else " " for place in zip_longest(*lines, fillvalue=" "))
    strips = [found.span() for found in re.finditer("x+", ink)]
    has_names = all(read_number(word) is None for word in lines[0].split())
    cuts = {end for _, end in strips[:-1]}
    narrow = {end for (_, end), (start, _) in pairwise(strips) if start == end + 1}
    for index, (start, end) in enumerate(strips):
        top, *below = (bool(line[start:end].strip()) for line in lines)
        is_column = (top and any(below)) if has_names else 2 * (top + sum(below)) > len(lines)
        are_row_names = index == 0 and all(below[1:])
        if not (is_column or are_row_names):
            left_is_words = index and any(re.search(r"[^\d\s.]", line[slice(*strips[index - 1])]) for line in lines[1:])
            sides = (start - 1, end) if left_is_words and not top else (end, start - 1)
            cuts -= {next((side for side in sides if side in narrow), -1)}
    return sorted(cuts)


def cut_lines(lines: Iterator[str], cuts: list[int]) -> Iterator[list[str]]:
    """A line that is out of line is cut at its spaces."""
    widths = [after - before - 1 for before, after in pairwise([-1, *cuts])]
    in_line = re.compile("".join(f"(.{{{width}}}) " for width in widths) + "(.*)").match
    for line in lines:
        found = in_line(line.rstrip().ljust(cuts[-1] + 1))
        cells = list(map(str.strip, found.groups())) if found else []
        crowded = found and " " in cells[0] and not any(cells[1:])
        yield cells if found and not crowded and not is_comment(line) else line.split()
