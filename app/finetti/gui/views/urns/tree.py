import math
from collections import defaultdict
from dataclasses import dataclass
from functools import partial

import numpy as np

from finetti.core.wording import probability
from finetti.document.scene import Changes
from finetti.gui.plot import Figure, Layer
from finetti.gui.plot.labels import text_width
from finetti.gui.theme import Theme
from finetti.gui.views.urns.jar import draw_balls
from finetti.gui.views.view import View
from finetti.maths.arrays import Floats
from finetti.studies.urns.colours import COLOUR_NAMES
from finetti.studies.urns.common import fraction_text
from finetti.studies.urns.tree import EVIDENCE, ORDINALS, REVEAL, STRING, STUDY, UrnTree

_HEADER = 58
_ROOT = 12
_SHORT_ORDINALS = "1st", "2nd", "3rd", "4th", "5th"
_REVEALS = {pattern: name for name, pattern in EVIDENCE.items()}
# How far along a branch each of its points is, across and down. The last one parts it from the next branch.
_ACROSS = np.append(np.linspace(0, 1, 14), np.nan)
_DOWN = _ACROSS**2 * (3 - 2 * _ACROSS)


@dataclass(frozen=True)
class TreeGeometry:
    """Where things go: the tree on the left, and a row for each string on the right."""

    depth: int
    width: float
    height: float

    @property
    def row(self) -> float:
        return (self.height - _HEADER) / (1 << self.depth)

    @property
    def level(self) -> float:
        return (0.54 * self.width - _ROOT) / self.depth

    @property
    def ball(self) -> float:
        return min(0.8 * self.row, 22)

    @property
    def type_size(self) -> int:
        return int(min(max(0.75 * self.row, 9), 15))

    def x(self, draws: int) -> float:
        return _ROOT + draws * self.level

    def y(self, prefix: str) -> float:
        place = int("0" + prefix.replace("R", "0").replace("B", "1"), 2)
        return _HEADER + (self.height - _HEADER) * (place + 0.5) / (1 << len(prefix))

    def string_at(self, y: float) -> int:
        return min(max(int((y - _HEADER) / self.row), 0), (1 << self.depth) - 1)

    def draw_at(self, x: float) -> int | None:
        """The draw, from 0, whose heading is at x."""
        index = math.floor((x - _ROOT - 16) / self.level)
        return index if 0 <= index < self.depth else None


def draw(figure: Figure, result: UrnTree) -> None:
    theme, tree = figure.theme, result.tree
    (plot,) = figure.layout("tree")
    grid, strings = TreeGeometry(tree.depth, *plot.canvas()), list(tree.given)
    _draw_rows(plot.back, theme, result, grid)
    _draw_branches(plot.back, theme, result, grid)
    _draw_headings(plot.back, theme, result, grid)

    def click(x: float, y: float) -> Changes | None:
        if y > _HEADER:
            return {STRING.name: strings[grid.string_at(y)]}
        index = grid.draw_at(x)
        return None if index is None else _revealed(result, index)

    def readout(x: float, y: float) -> str | None:
        if y > _HEADER:
            string = strings[grid.string_at(y)]
            return f"{', '.join(COLOUR_NAMES[letter] for letter in string)}: {probability(float(tree.given[string]))}"
        index = grid.draw_at(x)
        return None if index is None else f"Click to reveal the {ORDINALS[index]} draw: red, black, or neither"

    plot.click, plot.readout = click, readout
    figure.button(
        "Reorder", partial(_moved, result.reorderings, result.string, 1), "O", enabled=len(result.reorderings) > 1
    )
    figure.keys["Up"], figure.keys["Down"] = (partial(_moved, strings, result.string, by) for by in (-1, 1))
    for index in range(tree.depth):
        figure.keys[str(index + 1)] = partial(_revealed, result, index)
    figure.hint = (
        f"Click a string (↑, ↓) to light its reorderings, or a draw’s heading (1 to {tree.depth}) to reveal it."
    )


def _moved(strings: list[str], string: str, by: int) -> Changes:
    return {STRING.name: strings[(strings.index(string) + by) % len(strings)]}


def _revealed(result: UrnTree, index: int) -> Changes:
    """One draw goes from hidden to red, to black, and back to hidden."""
    red, black = "?" * index + "R", "?" * index + "B"
    return {REVEAL.name: _REVEALS[{red: black, black: ""}.get(result.tree.evidence, red)]}


def _draw_headings(layer: Layer, theme: Theme, result: UrnTree, grid: TreeGeometry) -> None:
    tree = result.tree
    for index in range(tree.depth):
        x, left = grid.x(index + 1), grid.x(index) + 22
        known = tree.evidence[index:] if len(tree.evidence) == index + 1 else ""
        layer.boxes(left, 0, x + 16, _HEADER - 10, theme.selected if known else theme.panel)
        if known:
            draw_balls(layer, theme, x, 15, known, 19)
        else:
            layer.dots(x, 15, theme.paper, size=18, outline=theme.muted)
            layer.label(x, 15, "?", theme.muted, size=12, bold=True, fixed=True)
        name = f"draw {index + 1}" if grid.level > 86 else _SHORT_ORDINALS[index]
        layer.label(left + 2, 15, name, theme.ink, side="right", bold=True, fixed=True)
        chance = fraction_text(tree.red_at(index), 1000)
        wordings = f"chance of red {chance}", f"P(red) {chance}", f"red {chance}"
        words = next((each for each in wordings if text_width(each, 12) < grid.level - 16), chance)
        layer.label(left + 2, 36, words, theme.red, side="right", size=12, fixed=True)


def _draw_branches(layer: Layer, theme: Theme, result: UrnTree, grid: TreeGeometry) -> None:
    tree = result.tree
    lit = {string[:draws] for string in result.reorderings for draws in range(1, tree.depth + 1)}
    # Branches that look alike make one mark: by whether they are lit, selected and possible.
    curves: defaultdict[tuple[bool, bool, bool], list[tuple[Floats, Floats]]] = defaultdict(list)
    for prefix in result.prefixes:
        possible, selected = bool(tree.chance(prefix)), result.string.startswith(prefix)
        words = result.branch_text(prefix)
        x, y, parent_y = grid.x(len(prefix)), grid.y(prefix), grid.y(prefix[:-1])
        start, end = grid.x(len(prefix) - 1) + grid.ball / 2, x - grid.ball / 2 - 2
        # The branch stops short of its ball, to leave room for its chance.
        end -= text_width(words, grid.type_size, True) + 10 if words else 0
        curve = start + (end - start) * _ACROSS, parent_y + (y - parent_y) * _DOWN
        curves[prefix in lit, selected, possible].append(curve)
        if words:
            ink = theme.ink if possible and prefix in lit else theme.muted
            layer.label(x - grid.ball / 2, y, words, ink, side="left", size=grid.type_size, bold=selected, fixed=True)
    for (is_lit, selected, possible), alike in sorted(curves.items()):
        xs, ys = np.hstack(alike)
        layer.line(
            xs,
            ys,
            theme.green if is_lit else theme.muted,
            width=3.5 if selected else 2 if possible and is_lit else 1.2,
            alpha=1 if is_lit else 0.55 if possible else 0.3,
            dash="solid" if possible else "dashed",
        )
    for possible, alpha in ((True, 1), (False, 0.2)):
        ends = [prefix for prefix in result.prefixes if bool(tree.chance(prefix)) == possible]
        places = [grid.x(len(prefix)) for prefix in ends], [grid.y(prefix) for prefix in ends]
        draw_balls(layer, theme, *places, [prefix[-1] for prefix in ends], grid.ball, alpha)
    layer.dots(_ROOT, grid.y(""), theme.green, size=9)


def _draw_rows(layer: Layer, theme: Theme, result: UrnTree, grid: TreeGeometry) -> None:
    tree, size, bead = result.tree, grid.type_size, min(grid.ball, 14)
    left = grid.x(tree.depth) + 24
    working_x = left + max(tree.depth * (bead + 2) + 22, 66)
    chances = {string: fraction_text(chance) for string, chance in tree.given.items()}
    chance_width = max(text_width(words, size, True) for words in chances.values()) + 18
    if tree.evidence:
        heading, workings = "before", {string: fraction_text(chance) for string, chance in tree.before.items()}
    else:
        heading = "along its branches"
        workings = {string: result.product_text(string) + "  =" for string, chance in tree.before.items() if chance}
    chance_x = working_x + max(text_width(heading) + 4, *(text_width(words, size) for words in workings.values())) + 12
    if chance_x + chance_width + 50 > grid.width:
        heading, workings, chance_x = "", {}, working_x
    for x, words in (
        (left + 4, "string"),
        (working_x, heading),
        (chance_x, "probability" + " now" * bool(tree.evidence)),
    ):
        layer.label(x, 36, words, theme.muted, side="right", fixed=True)
    for string, chance in tree.given.items():
        y, lit = grid.y(string), string in result.reorderings
        ink = theme.ink if lit and chance else theme.muted
        layer.label(working_x, y, workings.get(string, ""), ink, side="right", size=size, fixed=True)
        layer.label(chance_x, y, chances[string], ink, side="right", size=size, bold=lit, fixed=True)
    _draw_bars(layer, theme, result, grid, left, chance_x + chance_width)
    beads = left + 10 + bead / 2 + np.arange(tree.depth) * (bead + 2)
    for possible, alpha in ((True, 1), (False, 0.25)):
        strings = [string for string, chance in tree.given.items() if bool(chance) == possible]
        rows = np.repeat([grid.y(string) for string in strings], tree.depth)
        draw_balls(layer, theme, np.tile(beads, len(strings)), rows, "".join(strings), bead, alpha)


def _draw_bars(layer: Layer, theme: Theme, result: UrnTree, grid: TreeGeometry, left: float, start: float) -> None:
    """Each string's chance from `start`, over a wash from `left` behind those that are lit."""
    given, half = result.tree.given, min(grid.row / 2 - 1, 18)
    ys, chances = np.array([(grid.y(string), float(chance)) for string, chance in given.items()]).T
    lit, selected = np.array([(string in result.reorderings, string == result.string) for string in given]).T
    # Reorderings are equally likely, but what is revealed can rule some of them out.
    possible = np.array([bool(chance) for chance in given.values()])
    for colour, alike in ((theme.green, possible), (theme.muted, ~possible)):
        for alpha, rows in ((0.26, alike & selected), (0.11, alike & lit & ~selected)):
            if rows.any():
                layer.boxes(left, ys[rows] - half, grid.width, ys[rows] + half, colour, alpha=alpha)
    ends, thick = start + (grid.width - start - 8) * chances / chances.max(), min(half - 2, 7)
    for colour, alpha, rows in ((theme.green, 1, possible & lit), (theme.muted, 0.35, possible & ~lit)):
        layer.boxes(start, ys[rows] - thick, ends[rows], ys[rows] + thick, colour, alpha=alpha)


VIEW = View(STUDY, draw)
