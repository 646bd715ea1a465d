import ast
import sys
from pathlib import Path

import pytest

import finetti

ROOT = Path(finetti.__file__).parent
NUMERIC = {"numpy", "scipy.special"}
MAY_IMPORT = {
    "core": {"finetti.core"},
    "engine": {"finetti.engine", "numpy"},
    "models": {"finetti.maths", "finetti.models", "finetti.engine.cache", *NUMERIC},
    "maths": {"finetti.maths", "finetti.models.families", "finetti.engine.cache", *NUMERIC},
    "studies": {"finetti.core", "finetti.engine", "finetti.maths", "finetti.models", "finetti.studies", *NUMERIC},
    "document": {"finetti.core", "finetti.studies", "finetti.document", "finetti.files.report", "numpy"},
    "files": {
        *("finetti.core", "finetti.engine", "finetti.maths", "finetti.studies", "finetti.document", "finetti.files"),
        *("numpy", "charset_normalizer", "python_calamine", "dateutil"),
    },
    "gui": {"finetti", "PySide6", "pyqtgraph", "PIL", "ziamath", "latex2mathml", *NUMERIC},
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
