"""Memory over a long animation: `python -m benchmarks.soak MINUTES`."""

import sys
from itertools import cycle

import psutil

from benchmarks.bench_window import run_for
from benchmarks.window import open_lab
from finetti.studies.catalogue import CATALOGUE

with open_lab() as lab:
    views = cycle([view for view in CATALOGUE if lab.open(view).steps])
    for minute in range(1, int(sys.argv[1]) + 1):
        for _ in range(12):
            lab.open(next(views), seed=minute)
            lab.pane.clock.start(None)
            run_for(5)
        print(f"minute {minute}: {psutil.Process().memory_info().rss / 1e6:.0f} MB", flush=True)
