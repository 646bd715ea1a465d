"""The log odds when each draw has finitely many outcomes, whose steps lie on no lattice."""

import math

import numpy as np
from scipy.special import expit

from finetti.maths.arrays import Floats
from finetti.maths.log_odds.exits import Chain
from finetti.maths.log_odds.operator import MESH_SIZES, Mesh, OneMoreDraw
from finetti.maths.log_odds.outcomes import Outcomes
from finetti.maths.log_odds.sums import Checkpoint

# The sum is read on a circle that is at least this many of its standard deviations long.
_CIRCLE = 32
_ROOT_FREQUENCIES = 64
_FREQUENCIES = _ROOT_FREQUENCIES**2
# Blurs each atom over a point or two of the circle, so that the series ends without ringing.
_TAPER = np.exp(-8 * (np.arange(_FREQUENCIES) / _FREQUENCIES) ** 2)
# Waits on two meshes agree if they differ by this share, or by one draw.
_WAIT_ACCURACY = 0.02
_FIRST_MESH = 3


def sum_quantiles(steps: Floats, chances: Floats, draws: Floats, levels: Floats) -> Floats:
    """Of the sum of `draws` steps, with a row for each level. Good to a few hundredths of its standard deviation."""
    mean = float(chances @ steps)
    centred = steps - mean
    sd = math.sqrt(chances @ centred**2)
    quantiles = np.tile(mean * draws, (len(levels), 1))
    spectra: dict[float, np.ndarray] = {}
    for date in np.flatnonzero(sd * draws):
        length = 2.0 ** math.ceil(math.log2(_CIRCLE * sd * math.sqrt(draws[date])))
        if length not in spectra:
            spectra[length] = _spectrum(centred / length, chances)
        mass = np.fft.fftshift(np.fft.irfft(spectra[length] ** draws[date] * _TAPER, 2 * _FREQUENCIES))
        upper_edges = (np.arange(mass.size) + 0.5) / mass.size - 0.5
        quantiles[:, date] += length * np.interp(levels, np.maximum.accumulate(mass.cumsum()), upper_edges)
    return quantiles


def _spectrum(turns: Floats, chances: Floats) -> np.ndarray:
    """E[exp(−2πi·k·turns)] for each frequency k. Splitting k in two digits makes it one matrix product."""
    phases = -2j * np.pi * np.outer(np.arange(_ROOT_FREQUENCIES), turns)
    return np.ravel((np.exp(_ROOT_FREQUENCIES * phases) * chances) @ np.exp(phases).T)


def wait_quantiles(
    outcomes: Outcomes, log_odds: float, threshold: float, levels: Floats, checkpoint: Checkpoint
) -> Floats:
    """The draws until the log odds reach ±threshold, if f is true with the belief that it now has.

    NaN where no two meshes in a row agree.
    """
    if abs(log_odds) >= threshold:
        return np.zeros(len(levels))
    if not outcomes.log_ratio.any():
        return np.full(len(levels), np.inf)
    coarser = np.full(len(levels), np.nan)
    for size in MESH_SIZES[_FIRST_MESH:]:
        waits = _waits_on_mesh(outcomes, log_odds, threshold, size, levels, checkpoint)
        if not np.isfinite(waits).all():
            break
        if (np.abs(waits - coarser) <= np.maximum(1, _WAIT_ACCURACY * waits)).all():
            return waits
        coarser = waits
    return np.full(len(levels), np.nan)


def _waits_on_mesh(
    outcomes: Outcomes, log_odds: float, threshold: float, size: int, levels: Floats, checkpoint: Checkpoint
) -> Floats:
    # Each step is weighted by the variance that it brings, so rare jumps count and the creep between them does not.
    sizes = np.minimum(np.abs(outcomes.log_ratio), threshold)
    variances = outcomes.chances(0.5) * sizes**2
    layer = max(float(variances @ sizes / (variances.sum() or 1)), 1e-8)
    mesh = Mesh.graded(-threshold, threshold, size, [(-threshold, layer), (threshold, layer)])
    draw = OneMoreDraw(mesh, outcomes, np.append(mesh.nodes, log_odds), checkpoint)
    # The learner's own forecast makes one Markov chain of the two hypotheses.
    chances = outcomes.chances(expit(draw.origins)[:, None])
    below, above = draw.landings <= -threshold, draw.landings >= threshold
    exits = np.column_stack([(chances * side).sum(axis=1) for side in (below, above)])
    chain = Chain(draw.matrix(chances * ~(below | above)), exits)
    with np.errstate(over="ignore", invalid="ignore"):
        passage = chain.passage(np.zeros(3), checkpoint, accurate=True)
    return np.array([passage.quantile(level) for level in levels])
