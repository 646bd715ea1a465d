"""One draw as a short film: a ball rises out of the jar, its companions join it, and they drop back."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from finetti.gui.plot import Layer
from finetti.gui.theme import Theme
from finetti.gui.views.fitted_text import write_within
from finetti.gui.views.urns.jar import MAX_MIXED, Jar, Packing, balls_per_dot, draw_balls
from finetti.studies.urns.colours import COLOUR_NAMES
from finetti.studies.urns.urn import UrnHistory

# The parts of a step at which the ball is out, and at which it starts back.
OUT, BACK = 0.35, 0.6
_HELD_SIZE = 26
_MAX_COMPANIONS = 6
_TRAY_PITCH = 19
# A jar that will end up this full starts with balls of their final size.
_STEADY_BALLS = 120


@dataclass(frozen=True, eq=False)
class DrawAnimation:
    result: UrnHistory
    theme: Theme
    jar: Jar

    def colour_at(self, step: int, x: float, y: float) -> str | None:
        """The colour of the ball at a point, once that step is over."""
        urn, packing = self.result.after(step), self.packing(step)
        index = int(np.argmin(abs(packing.x - x + 1j * (packing.y - y))))
        if math.hypot(packing.x[index] - x, packing.y[index] - y) > packing.pitch:
            return None
        if self._mixed(step):
            pile, place = self._pile(step), int(np.flatnonzero(packing.piled == index)[0])
            return pile[place] if place < len(pile) else None
        ball = index * balls_per_dot(self._room(step))
        return "R" if ball < urn.red else "B" if ball < urn.balls else None

    def draw(self, layer: Layer, position: float) -> None:
        step = math.ceil(position)
        part = position - step + 1
        shown = step if part == 1 else step - 1
        packing = self.packing(step)
        if self._mixed(step):
            lifted = self._drawn_place(step) if part < 1 else -1
            self.jar.draw_mixed(layer, self.theme, packing, self._pile(shown), without=lifted)
        else:
            self.jar.draw_sorted(layer, self.theme, self.result.after(shown), self._room(step))
        self.jar.draw_counts(layer, self.theme, self.result.after(shown), self._room(step))
        self._draw_tray(layer, shown)
        if step:
            self._draw_flight(layer, step, part, packing)

    def _room(self, step: int) -> int:
        """How many balls the jar is packed for."""
        result = self.result
        return max(result.urn.balls, result.after(step).balls, min(result.after(result.steps).balls, _STEADY_BALLS))

    def _mixed(self, step: int) -> bool:
        return self._room(step) <= MAX_MIXED

    def packing(self, step: int) -> Packing:
        return self.jar.packing(self._room(step))

    @cached_property
    def _piles(self) -> list[str]:
        """The balls in their places after each step, for as long as they are shown mixed."""
        urn = self.result.urn
        # Evenly scattered, so that the jar looks shaken and yet never flickers.
        scatter = np.argsort(np.argsort((np.arange(urn.balls) * 0.618034 + 0.3) % 1))
        piles = ["".join("R" if rank < urn.red else "B" for rank in scatter)]
        while urn.add and len(piles) <= self.result.steps and self._mixed(len(piles)):
            pile, colour = piles[-1], self.result.colour(len(piles))
            if urn.add > 0:
                piles.append(pile + colour * urn.add)
            else:
                # The top ball rolls into the gap.
                gap = _some_place(pile, colour, len(piles))
                piles.append((pile[:gap] + pile[-1] + pile[gap + 1 :])[:-1])
        return piles

    def _pile(self, step: int) -> str:
        return self._piles[step if self.result.urn.add else 0]

    def _drawn_place(self, step: int) -> int:
        return _some_place(self._pile(step - 1), self.result.colour(step), step)

    def _homes(self, step: int, packing: Packing) -> list[complex]:
        """Where the drawn ball lay, and then where its companions land."""
        before, add = self.result.after(step - 1), self.result.urn.add
        if self._mixed(step):
            return [
                packing.place(index) for index in (self._drawn_place(step), *range(before.balls, before.balls + add))
            ]
        ball = before.red / 2 if self.result.colour(step) == "R" else before.red + before.black / 2
        home = complex(self.jar.middle, packing.y[int(ball / balls_per_dot(self._room(step)))])
        return [home] * (1 + min(max(add, 0), _MAX_COMPANIONS))

    def _draw_flight(self, layer: Layer, step: int, part: float, packing: Packing) -> None:
        theme, add, colour = self.theme, self.result.urn.add, self.result.colour(step)
        homes, above = np.array(self._homes(step, packing)), complex(self.jar.middle, self.jar.top - 22)
        held = min(len(homes), 1 + _MAX_COMPANIONS)
        spread = (np.arange(len(homes)) % held - (held - 1) / 2) * (_HELD_SIZE + 2)
        returned = part == 1 and add >= 0
        if part >= OUT:
            back = "went back" if returned else "goes back"
            fate = "stays out" if add < 0 else f"{back} with {add:,} more" if add else f"{back} alone"
            caption = f"draw {step:,} {'was' if returned else 'is'} {COLOUR_NAMES[colour]}"
            top = above.imag - (10 if returned else 44)
            for row, (text, ink) in enumerate(((caption, theme.ink), (f"and {fate}", theme.muted))):
                write_within(layer, above.real, top + 17 * row, text, ink, 2 * self.jar.middle)
        if returned:
            if self._mixed(step):
                # A white ring picks them out in the jar.
                layer.dots(homes.real, homes.imag, theme.paper, size=0.68 * packing.size, alpha=0, outline="#FFFFFF")
        elif part < OUT:
            self._fly(layer, colour, np.array([above]), homes[:1], 1 - part / OUT, packing)
        elif part < BACK or add < 0:
            opened = _eased((part - OUT) / (BACK - OUT))
            draw_balls(layer, theme, above.real + opened * spread[:held], above.imag, colour * held, _HELD_SIZE)
        else:
            self._fly(layer, colour, above + spread, homes, (part - BACK) / (1 - BACK), packing)

    def _fly(
        self, layer: Layer, colour: str, starts: np.ndarray, homes: np.ndarray, part: float, packing: Packing
    ) -> None:
        """From above the jar to within it, by way of its neck."""
        t, neck = _eased(part), complex(self.jar.middle, self.jar.top + 0.2 * self.jar.height)
        places = (1 - t) ** 2 * starts + 2 * t * (1 - t) * neck + t**2 * homes
        size = _HELD_SIZE + t * (packing.size - _HELD_SIZE)
        draw_balls(layer, self.theme, places.real, places.imag, colour * len(places), size)

    def _draw_tray(self, layer: Layer, step: int) -> None:
        """The latest draws in order, with a ring round those that were chosen."""
        room = max(1, int((2 * self.jar.middle - 8) / _TRAY_PITCH))
        draws = range(max(1, step - room + 1), step + 1)
        if not draws:
            return
        xs, y = self.jar.middle + (np.arange(len(draws)) - (len(draws) - 1) / 2) * _TRAY_PITCH, self.jar.floor + 46
        draw_balls(layer, self.theme, xs, y, [self.result.colour(draw) for draw in draws], 13)
        chosen = xs[[self.result.chosen.get(draw) == self.result.colour(draw) for draw in draws]]
        layer.dots(chosen, y, self.theme.paper, size=17, alpha=0, outline=self.theme.violet)
        words = f"draws {draws[0]:,} to {step:,}" if len(draws) > 1 else f"draw {step:,}"
        words += "; you chose the ringed" if len(chosen) else ""
        layer.label(self.jar.middle, y + 21, words, self.theme.muted, size=12, fixed=True)


def _some_place(pile: str, colour: str, step: int) -> int:
    places = [index for index, each in enumerate(pile) if each == colour]
    return places[int(step * 0.754878 % 1 * len(places))]


def _eased(part: float) -> float:
    part = min(part, 1)
    return part * part * (3 - 2 * part)
