"""The costliest requests of Finite and Mixing. The views' frames and sliders are timed with all the others."""

from functools import partial

from benchmarks.measure import Row, best_time, duration
from finetti.maths.exchangeability.extension import urn_laws
from helpers import compute


def rows():
    yield duration("Finite: two draws that extend past the cap", _time("finite", counts="0.24999,0.50002,0.24999"), 50)
    ten = ",".join(map(str, urn_laws(10, 5000)[:, [600, 2100, 3300, 4400]].mean(axis=1)))
    yield Row("Finite: ten draws from urns of 5,000 balls", f"{1000 * _time('finite', counts=ten):,.0f} ms")
    yield duration("Mixing: posterior after 10⁹ draws", _time("mixing", story="posterior", seen=10**9), 50)


def _time(view, **chosen):
    return best_time(partial(compute, view, **chosen))
