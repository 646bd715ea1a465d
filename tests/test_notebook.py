"""The example notebook, in a real kernel with no display."""

import os
from pathlib import Path

import nbformat
from nbclient import NotebookClient

import finetti

EXAMPLE = Path(__file__).parents[1] / "docs/example.ipynb"


def test_the_example_notebook_runs_and_shows_its_figures(tmp_path):
    notebook = nbformat.read(EXAMPLE, as_version=4)
    environment = {name: value for name, value in os.environ.items() if not name.endswith(("DISPLAY", "QPA_PLATFORM"))}
    environment["PYTHONPATH"] = str(Path(finetti.__file__).parents[1])
    NotebookClient(notebook, timeout=120).execute(cwd=str(tmp_path), env=environment)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in output.get("data", {}) for output in outputs) >= 3
    assert (tmp_path / "coin.svg").read_text(encoding="utf-8").startswith("<?xml")
