"""Every view, story and family at the default size, and its frames at scale 2 too.

`python -m benchmarks.bench_views VIEW` prints one view's cases one by one.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

import finetti
from benchmarks.measure import best_time
from finetti.core.errors import BadInput
from finetti.core.parameters import Count
from finetti.document.scene import Lecture, Scene
from finetti.studies.catalogue import CATALOGUE
from finetti.studies.data.dataset import DATA, Dataset
from finetti.studies.law_parameter import FAMILY_SETTINGS

COLUMNS = {
    "first": "first picture",
    "slider": "slider to picture",
    "finished": "slider to finished",
    "drag": "between pictures of a drag",
    "frame": "frame, 95%",
    "export": "PNG export",
    "memory": "peak MB",
    "python": "Python",
}


def variants(view):
    """Each story with the default pair, and each other family that the view takes."""
    study = CATALOGUE[view].study
    switches = [each for each in study.parameters if each.place == "switch"]
    candidates = [{}, *({switch.name: option} for switch in switches for option in list(switch.options)[1:])]
    if view == "guess":
        candidates.append({"game": f"secret=7 beliefs={','.join(['0.4'] * 20)} bayes"})
    if any(each.name == "g" for each in study.parameters):
        candidates += [{"f": form.pair[0]} for family, form in FAMILY_SETTINGS.items() if family != "beta"]
    for chosen in candidates:
        try:
            study.settings(chosen)
        except BadInput:
            continue
        yield chosen


def resampled(dataset, size):
    """Whole rows, so that each value keeps its group, and its trials or standard error."""
    picks = np.random.default_rng(1).integers(dataset.size, size=size)
    values = dataset.values[picks]
    beside = {role: replace(each, values=each.values[picks]) for role, each in dataset.companions.items()}
    groups = dataset.groups and replace(dataset.groups, codes=dataset.groups.codes[picks])
    if "se" in beside:
        # An estimate with its error is a group of its own.
        groups = None
    return Dataset(source="sample", column="w", values=values, rows=np.arange(size) + 1, groups=groups, **beside)


def enlarged(view, chosen):
    """Ten times the data, or else ten times the first size on a log slider: paths, urns or draws."""
    settings = Scene(view, chosen).settings()
    if DATA in settings:
        return chosen | {"data": resampled(settings[DATA], 10 * settings[DATA].size)}
    shown = [each for each in settings if isinstance(each, Count) and settings.shows(each)]
    sizes = sorted((each for each in shown if each.scale == "log"), key=lambda each: -settings[each])
    return chosen | {each.name: each.nearest(10 * settings[each], settings) for each in sizes[:1]}


def measure_case(lab, view, chosen, folder):
    from PySide6.QtWidgets import QSlider

    from benchmarks.window import dragged_picture_ms, frame_times, peak_megabytes, until_drawn
    from finetti.engine.cache import clear_cache
    from finetti.engine.task import finish
    from finetti.gui.export.formats import Options
    from finetti.gui.export.jobs import view_job

    lab.open("ratio" if view != "ratio" else "drift")
    clear_cache()
    first, _ = until_drawn(lab, partial(lab.document.load, Lecture((Scene(view, chosen, 10**9),))))
    frames = frame_times(lab) if lab.result.steps else [np.nan]
    lab.pane.clock.seek(lab.result.steps // 2)
    start = time.perf_counter()
    finish(view_job(folder / "figure.png", lab.document.scene, Options(), lab.result))
    export = 1000 * (time.perf_counter() - start)
    moves = {}
    for slider in lab.panel.findChildren(QSlider):
        if slider.isVisible():
            up = slider.value() < slider.maximum() / 2
            nudge = partial(slider.triggerAction, QSlider.SliderAction(1 if up else 2))
            moves[slider.accessibleName()] = np.median([until_drawn(lab, nudge) for _ in range(3)], axis=0)
            lab.open(view, lab.pane.clock.step, **chosen)
    slowest = max(moves, key=lambda name: moves[name][0], default="")
    slider, finished = np.max(list(moves.values()), axis=0) if moves else (np.nan, np.nan)
    dragged = (each for each in lab.panel.findChildren(QSlider) if each.isVisible())
    drag = next((dragged_picture_ms(lab, each) for each in dragged if each.accessibleName() == slowest), np.nan)
    lab.settle()
    clear_cache()
    python = 1000 * best_time(lambda: finetti.run(view, **chosen), 1)
    figures = first, slider, finished, drag, np.percentile(frames, 95), export, peak_megabytes(), python
    cells = {name: round(float(value), 1) for name, value in zip(COLUMNS, figures, strict=True)}
    return cells | {"sliders": {name: round(float(times[0]), 1) for name, times in moves.items()}}


def measure_frames(lab, view, chosen, _):
    from benchmarks.window import frame_times

    animated = lab.open(view, 0, **chosen).steps
    return {"frame": round(float(np.percentile(frame_times(lab), 95)), 1) if animated else np.nan}


def measure_view(view, size, measure):
    from benchmarks.window import open_lab

    with open_lab() as lab, tempfile.TemporaryDirectory() as folder:
        for variant in variants(view):
            chosen = variant if size == 1 else enlarged(view, variant)
            print(json.dumps({"case": variant} | measure(lab, view, chosen, Path(folder))), flush=True)


def through_the_command(view, size):
    from finetti.files.scene_file import write_lecture

    times = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "case.finetti"
        for variant in variants(view):
            write_lecture(path, Lecture((Scene(view, variant if size == 1 else enlarged(view, variant)),)))
            start = time.perf_counter()
            subprocess.run([sys.executable, "-m", "finetti", "export", view, path], check=True, capture_output=True)
            times.append(1000 * (time.perf_counter() - start))
    return max(times)


def cases_of(view, size, scale):
    """In a process of its own, so that memory is this view's alone."""
    command = [sys.executable, "-m", "benchmarks.bench_views", view, str(size), str(scale)]
    lines = subprocess.check_output(command, env=os.environ | {"QT_SCALE_FACTOR": str(scale)}, text=True)
    return [json.loads(line) for line in lines.splitlines()]


def worst_of(cases):
    return [np.fmax.reduce([case[name] for case in cases]) for name in COLUMNS if name in cases[0]]


def print_tables(size=1):
    print("Milliseconds. Each is the worst of the view's stories and families.")
    titles = [*COLUMNS.values(), "frame at scale 2", "command"]
    print(f"\n| view | {' | '.join(titles)} |\n|{'---|' * (len(titles) + 1)}")
    sliders, every_slider = [], []
    for view in CATALOGUE:
        cases = cases_of(view, size, 1)
        cells = [*worst_of(cases), *worst_of(cases_of(view, size, 2)), through_the_command(view, size)]
        every_slider += [time for case in cases for time in case["sliders"].values()]
        sliders.append(cells[list(COLUMNS).index("slider")])
        texts = ["" if np.isnan(cell) else f"{cell:,.{int(cell < 20)}f}" for cell in cells]
        print(f"| {view} | {' | '.join(texts)} |", flush=True)
    slowest, median, usual = np.nanmax(sliders), np.nanmedian(sliders), np.median(every_slider)
    print(f"\nSlider to picture: {slowest:.0f} ms in the slowest view, and {median:.0f} ms in the median one.")
    print(f"Of all {len(every_slider)} sliders, in every story and family, the median is {usual:.0f} ms.")


if __name__ == "__main__":
    view, size, scale = [*sys.argv[1:], "1", "1"][:3]
    measure_view(view, int(size), measure_case if scale == "1" else measure_frames)
