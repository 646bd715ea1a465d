import ast
import graphlib
import re
import sys
from pathlib import Path

import pytest

import finetti
from finetti.gui.views.view import view_named
from finetti.studies.catalogue import CATALOGUE

ROOT = Path(finetti.__file__).parent
NUMERIC = {"numpy", "scipy.special"}
BELOW_FILES = {f"finetti.{name}" for name in ("core", "engine", "studies", "document")}
MAY_IMPORT = {
    "core": {"finetti.core", "numpy"},
    "engine": {"finetti.engine", "numpy"},
    "maths": {"finetti.maths", "finetti.engine.cache", *NUMERIC},
    "models": {"finetti.maths", "finetti.models", "finetti.engine.cache", *NUMERIC},
    "studies": {"finetti.core", "finetti.engine", "finetti.maths", "finetti.models", "finetti.studies", *NUMERIC},
    "document": {*BELOW_FILES, "numpy"},
    "files": {
        *BELOW_FILES,
        "finetti.files",
        "finetti.maths",
        "numpy",
        "charset_normalizer",
        "python_calamine",
        "dateutil",
    },
    # It computes nothing, so it has no use for `maths` and `models`.
    "gui": {
        *(*BELOW_FILES, "finetti.files", "finetti.gui", "finetti.maths.arrays", "finetti.__version__"),
        *("PySide6", "pyqtgraph", "PIL", "ziamath", "latex2mathml", "cloudpickle", *NUMERIC),
    },
    "interface": {
        *(*BELOW_FILES, "finetti.files", "finetti.interface", "finetti.gui.export", "finetti.gui.platform"),
        *("numpy", "cloudpickle", "threadpoolctl"),
    },
}


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_a_layer_imports_only_what_lies_below_it(layer):
    files = list((ROOT / layer).rglob("*.py"))
    allowed = tuple(f"{name}." for name in MAY_IMPORT[layer] | sys.stdlib_module_names)
    strays = [(path.name, name) for path in files for name in imports_of(path) if not f"{name}.".startswith(allowed)]
    assert files
    assert strays == []


def test_no_modules_import_each_other_in_a_circle():
    modules = {".".join(path.relative_to(ROOT.parent).with_suffix("").parts): path for path in ROOT.rglob("*.py")}
    modules = {name.removesuffix(".__init__"): path for name, path in modules.items() if path != ROOT / "__init__.py"}
    needs = {
        name: {each if each in modules else each.rpartition(".")[0] for each in imports_of(path)}
        & modules.keys() - {name}
        for name, path in modules.items()
    }
    assert sum(map(len, needs.values())) > len(modules)
    graphlib.TopologicalSorter(needs).prepare()


def test_only_the_engine_and_the_task_runner_start_threads():
    starters = {
        path.relative_to(ROOT).as_posix()
        for path in ROOT.rglob("*.py")
        if re.search(r"\b(ThreadPoolExecutor|Thread|QThread|QThreadPool)\(", path.read_text(encoding="utf-8"))
    }
    assert starters == {"engine/workers.py", "gui/tasks.py"}


@pytest.mark.parametrize("name", CATALOGUE)
def test_a_view_draws_the_study_of_its_name(name):
    assert view_named(name).study is CATALOGUE[name].study
