"""From a master file to the students' copy, and from the returned copies to a gradebook."""

import codecs
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from finetti.core.errors import BadInput
from finetti.core.wording import counted, quoted
from finetti.document.marking import answer_text, mark
from finetti.document.notes import varied_in
from finetti.document.own_numbers import plain_name
from finetti.document.problem_set import ProblemSet, own_numbers
from finetti.document.scene import Lecture, Scene
from finetti.document.student_copy import picture_of, student_copy
from finetti.engine.workers import Workers
from finetti.files.atomic import InputFile, check_writable, replacing
from finetti.files.scene_file import SUFFIX, read_lecture, write_lecture
from finetti.files.tables import write_csv
from finetti.studies.study import Table

MAX_FILES = 10_000
# A spreadsheet would make a date or a time of 2/5, 1-2 or 3:1.
_LIKE_A_DATE = re.compile(r"\s*\d[\d\s]*[/:-][\d\s/:-]+")


@dataclass
class Returned:
    """One file, which is one row of the gradebook."""

    file: str
    student: str = ""
    flags: list[str] = field(default_factory=list)
    # Empty for a file that could not be marked.
    cells: dict[str, object] = field(default_factory=dict)


def write_student_copy(
    path: Path, master: Sequence[Scene], sources: Sequence[InputFile], workers: Workers
) -> Iterator[float]:
    if path.suffix.lower() != SUFFIX:
        raise BadInput(f"Cannot write {path}: the name of a student’s copy must end in {SUFFIX}.")
    check_writable(path, sources)
    yield from ProblemSet(master, workers).check()
    write_lecture(path, student_copy(master))


class Marking:
    """It takes only a name and answers from each copy. Numbers and keys come from the master."""

    def __init__(self, master: Sequence[Scene], folder: Path, to: Path, master_file: Path | None) -> None:
        if not folder.is_dir():
            raise BadInput(f"There is no folder {folder}.")
        if to.suffix.lower() != ".csv":
            raise BadInput(f"Cannot write {to}: the name of a gradebook must end in .csv.")
        self._master, self._folder, self._to = master, folder, to
        self._sources = [master_file] if master_file else []
        check_writable(to, self._sources)
        self.rows: list[Returned] = []

    def run(self, workers: Workers) -> Iterator[float]:
        problem_set = ProblemSet(self._master, workers)
        paths = self._returned_files()
        for done, path in enumerate(paths):
            yield done / len(paths)
            self.rows.append(_marked(path, path.relative_to(self._folder).as_posix(), problem_set))
        _flag_repeated_names(self.rows)
        self.rows.sort(key=lambda row: (not row.cells, not row.student, plain_name(row.student)))
        with replacing(self._to, self._sources) as file:
            # Without this mark, Excel garbles any name with an accent.
            file.write(codecs.BOM_UTF8)
            for _ in write_csv(self._table(), file):
                workers.checkpoint()

    @property
    def summary(self) -> str:
        marked, flagged = sum(bool(row.cells) for row in self.rows), len(self.flagged)
        attention = f" {counted(flagged, 'file needs', 'files need')} your attention." if flagged else ""
        return f"Marked {marked:,} of {counted(len(self.rows), 'file')}, into {self._to.name}.{attention}"

    @property
    def flagged(self) -> list[str]:
        """Files that were not marked come first."""
        rows = sorted(self.rows, key=lambda row: bool(row.cells))
        return [f"{row.file}: {' '.join(row.flags)}" for row in rows if row.flags]

    def _returned_files(self) -> list[Path]:
        """In folders too, since a course's site often gives each student one."""
        own = {path.resolve() for path in (self._to, *self._sources)}
        found = list(islice(self._folder.rglob("*"), MAX_FILES + 1))
        if len(found) > MAX_FILES:
            raise BadInput(
                f"{self._folder} holds more than {MAX_FILES:,} files. Put the copies in a folder of their own."
            )
        visible = (path for path in found if not any(part[0] == "." for part in path.relative_to(self._folder).parts))
        paths = sorted(path for path in visible if not path.is_dir() and path.resolve() not in own)
        if not paths:
            raise BadInput(f"There are no returned copies in {self._folder}.")
        return paths

    def _table(self) -> Table:
        rows = [
            {"student": row.student, "score": None, "out of": None, "flags": " ".join(row.flags), "file": row.file}
            | row.cells
            for row in self.rows
        ]
        return {column: [row.get(column) for row in rows] for column in dict.fromkeys(k for row in rows for k in row)}


def _marked(path: Path, name: str, problem_set: ProblemSet) -> Returned:
    try:
        copy = read_lecture(path)
    except BadInput as error:
        return Returned(name, flags=[f"Not marked. {error}"])
    if copy.hand_in is None:
        return Returned(name, flags=["Not marked: it is not a student’s copy."])
    row = Returned(name, copy.hand_in.student)
    if copy.hand_in.problem_set != problem_set.fingerprint:
        row.flags.append("Not marked: it is a copy of another set, or the master’s questions or numbers have changed.")
    else:
        _mark(row, copy, problem_set)
    return row


def _mark(row: Returned, copy: Lecture, problem_set: ProblemSet) -> None:
    marks: list[int] = []
    details: dict[str, object] = {}
    if not plain_name(row.student):
        row.flags.append("No name.")
    if not any(scene.answers for scene in copy.scenes):
        row.flags.append("No answers.")
    # Scenes with no question may have been added to the master since, or taken out.
    places = dict.fromkeys(problem.place for problem in problem_set.problems)
    returned = iter([scene for scene in copy.scenes if scene.posed])
    for place in places:
        scene, theirs = problem_set.scene_for(place, row.student), next(returned, Scene())
        if picture_of(theirs) != picture_of(scene):
            row.flags.append(f"Scene {place + 1} was altered; it is marked against this name’s own numbers.")
        if varied_in(scene.notes):
            details[f"scene {place + 1} numbers"] = own_numbers(scene)
        try:
            keys = problem_set.keys_in(place, scene)
        except BadInput as error:
            raise BadInput(f"Scene {place + 1} cannot be worked out for {quoted(row.file)}: {error}") from error
        for problem, key in keys.items():
            typed = theirs.answers.get(problem.name, "")
            details[f"Q{problem.label} answer"] = f"'{typed}" if _LIKE_A_DATE.fullmatch(typed) else typed
            if problem.key.kind == "prose":
                continue
            outcome = None if key is None else mark(typed, key, problem.key.within)
            details[f"Q{problem.label} key"] = answer_text(key) if isinstance(key, bool) else key
            details[f"Q{problem.label} mark"] = outcome and int(outcome == "right")
            if outcome is None:
                row.flags.append(f"Q{problem.label} has no key for these numbers, and is left out.")
                continue
            marks.append(int(outcome == "right"))
            if outcome == "unreadable" and typed.strip():
                row.flags.append(f"The answer to Q{problem.label} is not a number.")
    row.cells = {"score": sum(marks), "out of": len(marks)} | details


def _flag_repeated_names(rows: list[Returned]) -> None:
    counts = Counter(plain_name(row.student) for row in rows if row.cells)
    for row in rows:
        name = plain_name(row.student)
        if row.cells and name and counts[name] > 1:
            row.flags.append(f"{counts[name]} copies have this name.")
