"""The commands and the scene file that the docs show do work."""

import json
import re
import shlex
from pathlib import Path

import pytest

from finetti.cli import main
from finetti.studies.catalogue import CATALOGUE

TOP = Path(__file__).parents[1]
PAGES = {path: path.read_text(encoding="utf-8") for path in [TOP / "README.md", *sorted((TOP / "docs").glob("*.md"))]}


def blocks(language):
    return [block for page in PAGES.values() for block in re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)]


COMMANDS = [line for block in blocks("sh") for line in block.splitlines() if line.startswith("finetti ")]


@pytest.mark.parametrize("command", COMMANDS)
def test_a_shown_command_runs(command, qapp, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (scene_file,) = blocks("json")
    Path("talk.finetti").write_text(scene_file, encoding="utf-8")
    Path("trial.csv").write_text("trial,score\n1,0.7\n2,0.92\n3,0.41\n4,0.83\n", encoding="utf-8")
    Path("docs").mkdir()
    words = shlex.split(command, comments=True)[1:]
    assert main(words) == 0
    if "--to" in words:
        assert Path(words[words.index("--to") + 1]).stat().st_size > 100
    elif words[0] == "export":
        assert json.loads(capsys.readouterr().out)["view"] == words[1]
    else:
        assert "=" in capsys.readouterr().out


def test_the_shown_tasks_exist():
    tasks = {task for page in PAGES.values() for task in re.findall(r"start\.py ([a-z]+)", page)}
    assert "test" in tasks
    assert all(f'"{task}"' in (TOP / "start.py").read_text(encoding="utf-8") for task in tasks)


def test_every_link_leads_somewhere():
    links = [(path, link) for path, page in PAGES.items() for link in re.findall(r"\]\(([^)#]+)[^)]*\)", page)]
    assert links
    assert [link for path, link in links if not (path.parent / link).exists()] == []


@pytest.mark.parametrize("view", CATALOGUE)
def test_every_view_is_in_the_manual(view):
    assert f"`{view}`" in PAGES[TOP / "docs/command.md"] + PAGES[TOP / "docs/data.md"]
    assert CATALOGUE[view].title.replace("’", "'") in PAGES[TOP / "docs/using.md"]
