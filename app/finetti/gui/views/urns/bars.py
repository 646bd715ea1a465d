"""Bars of simulated urns under the outline of their exact law."""

import numpy as np

from finetti.gui.plot import Layer
from finetti.maths.arrays import Floats


def outline(edges: Floats, heights: Floats) -> tuple[Floats, Floats]:
    """The stepped line over some bars, from the floor and back to it."""
    return np.repeat(edges, 2), np.concatenate([[0], np.repeat(heights, 2), [0]])


def peak(density: Floats) -> float:
    """The height to make room for. The spike at an end of a U-shaped law may run off the plot."""
    return float(max(density[3:-3].max(), density.max() / 30))


def draw_bars(layer: Layer, edges: Floats, heights: Floats, colour: str, alpha: float) -> None:
    layer.boxes(edges[:-1], 0, edges[1:], heights, colour, alpha=alpha, gap=1.5)
