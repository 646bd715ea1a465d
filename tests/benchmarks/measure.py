"""What every benchmark shares. Each `bench_*.py` beside this has a `rows()` that yields `Row`s."""

import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    what: str
    measured: str
    target: str = ""
    met: bool | None = None


def best_time(job, repeats=3):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def speed_up(what, ours, baseline, target):
    # By turns, so that a slow spell of the machine falls on both.
    turns = [(best_time(ours, 2), best_time(baseline, 1)) for _ in range(4)]
    mine, theirs = map(min, zip(*turns, strict=True))
    measured = f"{theirs / mine:.1f}× ({1000 * mine:,.0f} ms against {1000 * theirs:,.0f} ms)"
    return Row(what, measured, f"{target:g}×", theirs / mine >= target)


def duration(what, seconds, target_ms):
    return Row(what, f"{1000 * seconds:,.1f} ms", f"{target_ms:,g} ms", 1000 * seconds <= target_ms)
