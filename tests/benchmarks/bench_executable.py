"""The executable's size and start. Build it first, and use an empty display such as xvfb-run gives."""

import os
import statistics
import tempfile
import time
from pathlib import Path

from benchmarks.measure import Row, duration
from screen import pictures, started

DIST = Path(__file__).parents[2] / "dist"
PROGRAM = DIST / "finetti/finetti"


def size(what, paths, target):
    megabytes = sum(path.lstat().st_size for path in paths if not path.is_dir()) / 1e6
    return Row(what, f"{megabytes:.1f} MB", f"{target} MB", megabytes <= target)


def seconds_to_first_picture(home):
    environment = {name: os.environ[name] for name in ("DISPLAY", "XAUTHORITY") if name in os.environ}
    # Lets the last window leave the screen.
    time.sleep(0.5)
    start = time.perf_counter()
    with started(PROGRAM, env=environment | {"HOME": home}) as window:
        next(pictures(window))
        return time.perf_counter() - start


def rows():
    if not PROGRAM.exists():
        yield Row("the Linux executable", "not measured: `python3 start.py build` makes it")
        return
    yield size("unpacked", PROGRAM.parent.rglob("*"), 225)
    for download in DIST.glob("*.tar.xz"):
        yield size("as a download", [download], 60)
    if not os.environ.get("DISPLAY"):
        yield Row("first picture", "not measured: there is no display")
        return
    with tempfile.TemporaryDirectory() as home:
        _, *warm = (seconds_to_first_picture(home) for _ in range(6))
    yield duration("first picture on screen, median of 5 warm starts", statistics.median(warm), 1000)
