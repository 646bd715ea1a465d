"""Random priors and data, from the ordinary to the cruel, and their posteriors by mpmath."""

import itertools
import math

import mpmath as mp
import numpy as np

from finetti.models.data import Events, Measurements, Trials, Waits
from finetti.models.prior import WHOLE_LINE, Part

LOG_DENSITIES = {
    "beta": lambda x, a, b: (a - 1) * mp.log(x) + (b - 1) * mp.log1p(-x),
    "gamma": lambda x, shape, rate: (shape - 1) * mp.log(x) - rate * x,
    "normal": lambda x, mean, sd: -(((x - mean) / sd) ** 2) / 2,
    "uniform": lambda x, low, high: mp.mpf(0),
    "lognormal": lambda x, mu, sigma: -(((mp.log(x) - mu) / sigma) ** 2) / 2 - mp.log(x),
    "laplace": lambda x, centre, scale: -abs(x - centre) / scale,
}
SUPPORTS = {
    "beta": (0, 1),
    "gamma": (0, 1e4),
    "lognormal": (0, 1e12),
    Trials: (0, 1),
    Events: (0, 1e12),
    Waits: (0, 1e12),
}
NODES, WEIGHTS = np.polynomial.legendre.leggauss(10)


def random_law(rng, kind):
    mean, sd = rng.uniform(0.05, 0.95), 10 ** rng.uniform(-4.5, -0.3)
    size = max(mean * (1 - mean) / sd**2, 20)
    numbers = {
        "beta": (mean * size, (1 - mean) * size),
        "gamma": (1 + (mean / sd) ** 2, mean / sd**2),
        "uniform": (mean - sd, mean + sd),
        "lognormal": (math.log(mean), 3 * sd),
    }.get(kind, (mean, sd))
    ends = np.sort(mean + sd * rng.uniform(-0.09 / max(sd, 0.1), 0.09 / max(sd, 0.1), 2) / 2).tolist()
    return Part(kind, numbers, [WHOLE_LINE, (ends[0], math.inf), (-math.inf, ends[1]), tuple(ends)][rng.integers(4)])


def random_data(rng, model, near):
    """From none to 10⁹, agreeing with the prior or far from it."""
    size = round(10 ** rng.uniform(0, 9)) if rng.random() < 0.9 else 0
    theta = [near, rng.random(), 0][rng.choice(3, p=[0.45, 0.45, 0.1])]
    if model is Measurements:
        return model(size + 2, theta, size * 10 ** rng.uniform(-4, 1) + 0.01) if size else model()
    if model is Waits:
        return model(size, rng.gamma(size) / (theta or 0.01))
    return model(rng.binomial(size, theta), size)


def log_likelihood(data, x):
    first, second, *rest = (mp.mpf(float(each)) for each in data.sums)
    if isinstance(data, Measurements):
        return -first / 2 * mp.log(rest[0] + first * (x - second) ** 2) if first else 0
    return first * mp.log(x) + ((second - first) * mp.log1p(-x) if isinstance(data, Trials) else -second * x)


def integrate(log_density, low, high, centres, breaks=()):
    """Nodes and masses, on panels that shrink geometrically toward each end, each centre and the highest peak."""
    low, high = (np.nextafter(end + nudge, toward) for end, nudge, toward in ((low, 1e-60, high), (high, 0, low)))
    steps = 2.0 ** np.arange(-62, 41)

    def edges_around(places):
        edges = np.concatenate([np.add.outer(places, [0, *steps, *-steps]).ravel(), breaks])
        return np.unique(np.clip(edges, low, high))

    edges = edges_around(centres)
    for _ in range(24):
        best = int(np.argmax([log_density(mp.mpf(edge)) for edge in edges]))
        peak, edges = edges[best], np.linspace(edges[max(best - 1, 0)], edges[min(best + 1, len(edges) - 1)], 9)
    edges = [mp.mpf(edge) for edge in edges_around([peak, *centres, *(end for end in (low, high) if abs(end) < 2)])]
    logs = [log_density(edge) for edge in edges]
    sizes = [max(pair) + mp.log(b - a) for pair, (a, b) in zip(*map(itertools.pairwise, (logs, edges)), strict=True)]
    least, nodes, masses = max(sizes) - 32, [], []
    for size, (a, b) in zip(sizes, itertools.pairwise(edges), strict=True):
        if size > least:
            nodes += (places := [a + (b - a) * (1 + node) / 2 for node in NODES])
            masses += [(b - a) / 2 * w * mp.exp(log_density(x)) for w, x in zip(WEIGHTS, places, strict=True)]
    return np.array(nodes), np.array(masses)


def posterior(law, data, breaks=()):
    """Nodes, their probabilities, and the log evidence."""
    ranges = [law.cut, law.numbers if law.kind == "uniform" else (-1e4, 1e12)]
    lows, highs = zip(*ranges, *(SUPPORTS[key] for key in (law.kind, type(data)) if key in SUPPORTS), strict=True)
    first, second = law.numbers
    centre = {"beta": first / (first + second), "gamma": first / second, "lognormal": math.exp(min(first, 9))}
    centres = [centre.get(law.kind, first), *([float(data.mean)] if isinstance(data, Measurements) else [])]

    def log_prior(x):
        return LOG_DENSITIES[law.kind](x, *map(mp.mpf, law.numbers))

    with mp.workdps(30):
        constant = integrate(log_prior, max(lows), min(highs), centres[:1])[1].sum()
        nodes, masses = integrate(
            lambda x: log_prior(x) + log_likelihood(data, x), max(lows), min(highs), centres, breaks
        )
        return nodes, (masses / masses.sum()).astype(float), mp.log(masses.sum() / constant)
