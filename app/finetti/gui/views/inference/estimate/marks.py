"""The colours and the reference lines that Estimate's plots share."""

from finetti.gui.plot import Plot
from finetti.gui.theme import Theme
from finetti.studies.inference.estimate.result import OWN, Estimate


def colour_of(theme: Theme, result: Estimate, prior: str) -> str:
    """Of a posterior, by its prior's name."""
    index = {"default": 0, "sceptical": 1, "hopeful": 2, OWN: 3}[prior] if result.compares_priors else 0
    return bright(theme, theme.series(index))


def bright(theme: Theme, colour: str) -> str:
    """Washes of the usual colours are lost on dark paper."""
    return theme.for_text(colour) if theme.dark else colour


def part_colour(theme: Theme, index: int) -> str:
    """Vermilion is left to the likelihood."""
    return bright(theme, theme.series(index + (index > 0)))


def mark_null_and_truth(plot: Plot, theme: Theme, result: Estimate, *, upright: bool, named: bool) -> None:
    line = plot.back.vline if upright else plot.back.hline
    if result.test:
        line(result.test.null, theme.ink, width=1.2, label=f"null {result.test.text}" * named)
    if result.truth is not None:
        line(result.truth, theme.violet, width=1.6, dash="solid", label="nature’s θ" * named)
