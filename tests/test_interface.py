"""`import finetti`."""

import doctest
import inspect
import io
import json
import os
import pickle
import signal
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from PIL import Image
from scipy import stats

import finetti
from finetti.cli import main
from finetti.files.scene_file import read_lecture
from finetti.interface import functions
from finetti.studies.catalogue import CATALOGUE

APP = Path(finetti.__file__).parents[1]
PUBLIC = {"finetti": finetti, **{name: getattr(finetti, name) for name in finetti.__all__}}
PUBLIC |= {f"Result.{name}": member for name, member in vars(finetti.Result).items() if not name.startswith("_")}
SCORES = [0.2, 0.9, 0.7, 0.95]
LOG_FACTOR = -stats.beta(3, 1.2).logpdf(SCORES).sum()


def python(script, **options):
    environment = {name: value for name, value in os.environ.items() if name != "OPENBLAS_NUM_THREADS"}
    return subprocess.Popen([sys.executable, "-c", script], cwd=APP, env=environment, text=True, **options)


@pytest.fixture
def windows():
    yield functions._windows
    while functions._windows:
        with functions._windows.pop() as window:
            window.kill()


@pytest.mark.parametrize("name", PUBLIC)
def test_each_public_name_has_an_example_that_holds(name, tmp_path, monkeypatch, windows):
    monkeypatch.chdir(tmp_path)
    example = doctest.DocTestParser().get_doctest(inspect.getdoc(PUBLIC[name]), {}, name, None, None)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted
    assert not failed


def test_nothing_else_is_public_and_the_package_is_typed():
    assert [name for name in dir(finetti) if not name.startswith("_")] == ["Result", "run", "save_slides", "show"]
    assert (APP / "finetti/py.typed").exists()


def test_running_and_drawing_load_no_qt_and_change_no_variable():
    script = """
import os, sys
before = dict(os.environ)
import finetti
assert finetti.run("data", data=[0.2, 0.4])._repr_png_()
assert os.environ == before
assert not {"PySide6", "pandas", "polars", "IPython", "scipy.stats"} & set(sys.modules)
"""
    assert python(script).wait() == 0


@pytest.mark.parametrize("view", CATALOGUE)
def test_a_result_is_the_commands_makes_a_frame_and_pickles(view, capsys):
    result = finetti.run(view)
    assert main(["export", view]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert list(result.values) == list(printed["values"])
    assert pd.DataFrame(result.table).shape == pl.DataFrame(result.table).shape
    copy = pickle.loads(pickle.dumps(result))
    assert (json.loads(copy.to_json()), copy.sentence) == (printed, result.sentence)


@pytest.mark.parametrize("view", CATALOGUE)
def test_a_result_shows_its_figure_in_a_notebook(view):
    picture, shown = finetti.run(view)._repr_png_()
    with Image.open(io.BytesIO(picture)) as image:
        assert image.width == 2 * shown["width"]
        assert len(image.getcolors(image.width * image.height)) > 50


@pytest.mark.parametrize(
    ("suffix", "start"),
    [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF"), ("gif", b"GIF89a"), ("csv", b"t,"), ("json", b"{")],
)
def test_each_format_is_saved_as_itself(suffix, start, tmp_path):
    finetti.run("paths", horizon=2).save(tmp_path / f"paths.{suffix}", size=(400, 300))
    assert (tmp_path / f"paths.{suffix}").read_bytes().startswith(start)


def test_changing_a_table_changes_no_later_result():
    finetti.run("paths").table["mean_belief"][:] = 7
    assert finetti.run("paths").table["mean_belief"][0] == 0.5


def test_undefined_is_none_and_infinity_is_a_number():
    assert finetti.run("finite", counts=[1, 0, 0]).values["correlation"] is None
    assert finetti.run("finite", counts=np.array([0.25, 0.5, 0.25])).values["longest_extension"] == np.inf


@pytest.mark.parametrize(
    "data",
    [
        SCORES,
        tuple(SCORES),
        np.array(SCORES),
        {"score": SCORES},
        pd.Series([*SCORES, None]),
        pd.DataFrame({"score": SCORES}),
        pl.Series("score", [None, *SCORES]),
        pl.DataFrame({"score": SCORES}),
    ],
    ids=lambda data: f"{type(data).__module__}.{type(data).__name__}",
)
def test_data_come_in_any_container(data):
    assert finetti.run("data", data=data).values["log_bayes_factor"] == pytest.approx(LOG_FACTOR, abs=0.1)


@pytest.mark.parametrize(
    ("frozen", "text"),
    [
        (stats.beta(3, b=1.2), "beta(3,1.2)"),
        (stats.uniform(), "beta(1,1)"),
        (stats.norm(2, 0.5), "normal(2,0.5)"),
        (stats.norm(scale=3), "normal(0,3)"),
        (stats.gamma(2, scale=0.25), "gamma(2,4)"),
        (stats.expon(scale=2), "gamma(1,0.5)"),
        (stats.bernoulli(0.3), "bernoulli(0.3)"),
        (stats.poisson(mu=np.float64(3.5)), "poisson(3.5)"),
    ],
)
def test_a_frozen_scipy_law_is_read(frozen, text):
    assert finetti.run("ratio", f=frozen).settings["f"] == text


def test_numbers_come_in_any_type():
    settings = finetti.run("paths", prior=Fraction(1, 4), paths=1e2, horizon=np.int64(3), seed=None).settings
    assert [settings[name] for name in ("prior", "paths", "horizon", "seed")] == [0.25, 100, 3, 1]


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"f": stats.cauchy()}, "scipy.stats.cauchy"),
        ({"f": stats.beta(2, 2, loc=1)}, "shifted"),
        ({"f": stats.norm([0, 1])}, "one law"),
        ({"f": stats.beta(-1, 1)}, "a must be"),
        ({"priro": 0.2}, "Did you mean prior"),
    ],
)
def test_bad_input_is_a_value_error_that_names_the_cause(settings, named):
    with pytest.raises(ValueError, match=named):
        finetti.run("paths", **settings)


def test_the_message_is_the_commands(capsys):
    with pytest.raises(ValueError, match="prior") as refusal:
        finetti.run("paths", prior=2)
    assert main(["export", "paths", "--set", "prior=2"]) == 2
    assert capsys.readouterr().err == f"{refusal.value}\n"


def test_a_saved_scene_opens_and_runs_again(tmp_path):
    result = finetti.run("data", data=SCORES, prior=0.3)
    result.save(tmp_path / "mine.finetti", step=2)
    assert read_lecture(tmp_path / "mine.finetti").scene.step == 2
    assert finetti.run("data", scene=tmp_path / "mine.finetti").values == result.values


def test_saving_never_replaces_the_data(tmp_path):
    source = tmp_path / "trial.csv"
    source.write_text("score\n0.2\n0.7\n")
    with pytest.raises(ValueError, match="read from"):
        pickle.loads(pickle.dumps(finetti.run("data", data=source))).save(source)
    assert source.read_text() == "score\n0.2\n0.7\n"


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_a_long_run_says_how_long_and_stops_on_an_interrupt():
    script = """
import finetti, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    finetti.run("paths", paths=100_000_000, horizon=2000)
except KeyboardInterrupt:
    print(finetti.run("paths").settings["paths"])
"""
    with python(script, stderr=subprocess.PIPE, stdout=subprocess.PIPE) as running:
        assert running.stderr.readline().endswith(("minutes left.\n", "hours left.\n"))
        running.send_signal(signal.SIGINT)
        assert running.communicate(timeout=30) == ("1000\n", "")


def test_an_example_that_is_asked_for_is_weighed_itself_or_refused():
    scores = finetti.run("data", data="synthetic-score", shuffles=200).table["value"]
    result = finetti.run("data", data="synthetic-score", f="normal(0,1)", g="normal(1,1)", shuffles=200)
    assert list(result.table["value"]) == list(scores)
    assert result.values["log_bayes_factor"] == pytest.approx(sum(0.5 - score for score in scores))
    with pytest.raises(ValueError, match="nile needs f and g"):
        finetti.run("data", data="nile")
