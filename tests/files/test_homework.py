import csv
import json
import random
import shutil
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

from finetti.cli import main
from finetti.core.parameters import Number
from finetti.document.marking import answer_in
from finetti.document.mistakes import mistakes_in
from finetti.document.notes import questions_in
from finetti.document.own_numbers import named, values_of, with_own_numbers
from finetti.document.questions import question_scene
from finetti.document.scene import Lecture, Scene
from finetti.document.student_copy import picture_of, set_fingerprint, student_copy
from finetti.files.scene_file import read_lecture, write_lecture
from finetti.studies.catalogue import CATALOGUE
from helpers import compute

URN = {"red": 2, "black": 5, "add": 1, "depth": 2, "string": "RR"}
VARIED = "Vary: red from 1 to 9\nVary: add among 1, 2, 5"
MASTER = (
    Scene(title="Read this first", notes="Work alone.", text_only=True),
    Scene(
        "urn-tree",
        URN,
        title="Two reds",
        notes=f"""Question: With {{red}} red, 5 black and {{add}} added, how probable is red twice?
Answer: string_probability
Reply to 0.987: SECRET reply.
Hint: Count, and reach {{string_probability}}.
Question: And red first?
Answer: {{red}}/({{red}}+5)
Derivation: SECRET working.
{VARIED}""",
        private_notes="SECRET aside.",
        answers={"And red first?": "SECRET trial"},
    ),
    Scene(
        "urn-tree",
        URN,
        notes="Question: Independent?\nChoice: Yes\nChoice: No\nAnswer: B\nQuestion: Why?\nAnswer: A SECRET model.\n"
        "Question: The constant?\nAnswer: 0.2818\nSolution: SECRET too.",
    ),
)


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_lecture(tmp_path / "master.finetti", Lecture(MASTER))
    assert main(["assign", "master.finetti", "--to", "copy.finetti"]) == 0
    (tmp_path / "returned").mkdir()
    return tmp_path


def numbers(copy):
    settings = question_scene(copy.scenes[1]).settings().to_json()
    return settings["red"], settings["add"]


def hand_in(copy, path, answers):
    answers = iter(answers)
    filled = [replace(s, answers={b.name: next(answers) for b, _ in questions_in(s.notes)}) for s in copy.scenes]
    write_lecture(path, replace(copy, scenes=tuple(filled)))


def right_answers(copy):
    red, add = numbers(copy)
    return [f"{red}/{red + 5}*{red + add}/{red + 5 + add}", f"{red}/{red + 5}", "B", "It, “remembers”.\nSo.", "0.282"]


def gradebook(course):
    assert main(["mark", "master.finetti", "returned", "--to", "marks.csv"]) == 0
    with (course / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_copy_holds_no_keys(course):
    text = (course / "copy.finetti").read_text(encoding="utf-8")
    for secret in ("SECRET", "string_probability", "2818", "0.987", "Answer: B", "+5)"):
        assert secret not in text
    assert "Count, and reach …" in text
    assert [scene.hidden for scene in read_lecture(course / "copy.finetti").scenes] == ["", "numbers", "numbers"]
    assert main(["export", "urn-tree", "copy.finetti"]) == 2


def test_eighty_students_are_marked_on_their_own_numbers(course, capsys):
    blank, generator, expected = read_lecture(course / "copy.finetti"), random.Random(1), {}
    for number in range(1, 81):
        copy = named(blank, f"Student {number:02}")
        answers, wrong = right_answers(copy), generator.sample([0, 1, 2, 4], generator.randrange(5))
        hand_in(
            copy,
            course / "returned" / f"{81 - number}.finetti",
            ["7" if i in wrong else a for i, a in enumerate(answers)],
        )
        expected[copy.hand_in.student] = 4 - len(wrong), numbers(copy)
    rows = gradebook(course)
    assert capsys.readouterr() == ("Marked 80 of 80 files, into marks.csv.\n", "")
    assert [row["student"] for row in rows] == list(expected)
    assert len({row["scene 2 numbers"] for row in rows}) > 20
    for row in rows:
        score, (red, add) = expected[row["student"]]
        assert (row["score"], row["out of"], row["flags"]) == (str(score), "4", "")
        assert float(row["Q2.1 key"]) == pytest.approx(Fraction(red, red + 5) * Fraction(red + add, red + 5 + add))
        assert row["Q3.2 answer"] == "It, “remembers”.\nSo."
        assert row["Q2.2 answer"] in ("7", f"'{red}/{red + 5}")


def test_odd_files_are_flagged_and_named(course, capsys):
    blank, folder = read_lecture(course / "copy.finetti"), course / "returned"
    (folder / "late").mkdir()
    for file, student in ("a", "Student 01"), ("late/b", " student  01"), ("c", ""), ("d", "=1+1"), ("e", "Student 05"):
        copy = named(blank, student)
        hand_in(copy, folder / f"{file}.finetti", right_answers(copy))
    # The work of one student under another's name.
    content = json.loads((folder / "e.finetti").read_bytes())
    reds = {f"Student {number:02}": numbers(named(blank, f"Student {number:02}"))[0] for number in range(5, 15)}
    content["homework"]["student"] = next(name for name, red in reds.items() if red != reds["Student 05"])
    (folder / "e.finetti").write_text(json.dumps(content))
    write_lecture(folder / "f.finetti", named(student_copy(MASTER[:2]), "Student 07"))
    (folder / "g.finetti").write_bytes((folder / "a.finetti").read_bytes()[:300])
    (folder / "h.pdf").write_bytes(b"%PDF-1.4")
    shutil.copy(course / "master.finetti", folder / "i.finetti")
    rows = {row["file"].partition(".")[0]: row for row in gradebook(course)}
    for file, score, flag in [
        ("a", "4", "2 copies have this name"),
        ("late/b", "4", "2 copies have this name"),
        ("c", "4", "No name"),
        ("e", "2", "Scene 2 was altered"),
        ("f", "", "another set"),
        ("g", "", "damaged"),
        ("h", "", "not a scene file"),
        ("i", "", "not a student’s copy"),
    ]:
        assert rows[file]["score"] == score
        assert flag in rows[file]["flags"]
    assert rows["d"]["student"] == "'=1+1"
    listed = [line.partition(".")[0] for line in capsys.readouterr().err.splitlines()]
    assert (sorted(listed[:4]), sorted(listed[4:])) == ([*"fghi"], [*"ace", "late/b"])


def test_a_key_can_be_corrected_after_the_set_has_gone_out(course):
    copy = named(read_lecture(course / "copy.finetti"), "Student 01")
    hand_in(copy, course / "returned" / "a.finetti", right_answers(copy))
    corrected = (
        MASTER[1].with_choices({"red": 3}),
        replace(MASTER[2], title="New", notes=MASTER[2].notes.replace("Answer: B", "Answer: A")),
    )
    write_lecture(course / "master.finetti", Lecture(corrected))
    assert [(row["score"], row["flags"]) for row in gradebook(course)] == [("3", "")]
    assert set_fingerprint([MASTER[1].with_choices({"depth": 3}), MASTER[2]]) == copy.hand_in.problem_set
    assert (
        set_fingerprint([replace(MASTER[1].with_choices({"black": 3}), posed=None), MASTER[2]])
        != copy.hand_in.problem_set
    )


def test_a_copy_from_an_earlier_release_keeps_its_set_and_numbers(course):
    shutil.copy(Path(__file__).parent / "saved" / "homework.finetti", course / "returned")
    assert [(row["student"], row["score"], row["flags"]) for row in gradebook(course)] == [("Student 01", "4", "")]


def test_a_question_keeps_a_setting_that_was_turned_off():
    scene = Scene("estimate", {"data": "synthetic-coin", "null": "none"}, notes="Question: How much?\nAnswer: 1")
    assert question_scene(scene).settings().to_json()["null"] is None


def test_a_students_numbers_stay_when_the_picture_is_changed():
    copy = named(student_copy(MASTER), "Student 01")
    moved = copy.at(1).showing(copy.scenes[1].with_choices({"red": 40}))
    assert numbers(moved) == numbers(copy) == numbers(named(named(moved, "Student 02"), "STUDENT 01"))


@pytest.mark.parametrize("view", CATALOGUE)
def test_a_saved_copy_has_the_numbers_that_the_marker_expects(tmp_path, view):
    settings = Scene(view).settings()
    numeric = [each for each in settings if isinstance(each, Number) and settings.shows(each)]
    lines = [f"Vary: {n.name} among {settings[n]}; {n.nearest(settings[n] * 1.1 + 1, settings)}" for n in numeric]
    master = Scene(view, notes="\n".join(["Question: How much?", "Answer: 1", *lines[:3]]))
    write_lecture(tmp_path / "master.finetti", Lecture((master,)))
    (reopened,) = read_lecture(tmp_path / "master.finetti").scenes
    write_lecture(tmp_path / "copy.finetti", student_copy([master]))
    copy = named(named(read_lecture(tmp_path / "copy.finetti"), "Student 02"), "Student 01")
    write_lecture(tmp_path / "copy.finetti", copy)
    returned = read_lecture(tmp_path / "copy.finetti")
    assert returned.hand_in.problem_set == set_fingerprint([reopened])
    assert picture_of(returned.scenes[0]) == picture_of(with_own_numbers(reopened, returned.hand_in))


def test_laws_can_be_varied():
    copy = student_copy([Scene("drift", notes="Question: {g}?\nAnswer: 1\nVary: g among beta(2, 1), beta(1, 4)")])
    scenes = (named(copy, f"Student {number:02}").scenes[0] for number in range(1, 13))
    assert {question_scene(scene).settings().to_json()["g"] for scene in scenes} == {"beta(2,1)", "beta(1,4)"}


def test_steps_give_round_values():
    assert values_of("prior", "from 0.1 to 0.7 by 0.2", Scene("paths").settings()) == ["0.1", "0.3", "0.5", "0.7"]


@pytest.mark.parametrize(
    ("notes", "mistake"),
    [
        ("Question: a", "has no “Answer:” line"),
        ("Answer: 3", "has no question"),
        ("Question: a\nAnswer: covarience", "Did you mean “covariance”?"),
        ("Question: a\nAnswer: 0.2.8", "must be a value’s name"),
        ("Question: a\nAnswer: probability where string = X", "No row"),
        ("Question: a\nAnswer: 1/({red}-2)", "cannot be worked out"),
        ("Question: a\nChoice: x\nChoice: y\nAnswer: C", "must be A or B"),
        ("Question: a\nAnswer: 3/28\nReply to string_probability: No.", "is for the right answer"),
        ("Question: Is it {covariance}?\nAnswer: covariance", "prints an answer"),
        ("Question: {rde}\nAnswer: 1", "Did you mean “red”?"),
        ("Question: a\nAnswer: 1\nHide: it", "must follow a question"),
        ("Question: a\nAnswer: 1\nVary: red from 1 to 3", "are not told it"),
        ("Question: {red}\nAnswer: 1\nVary: red from 3 to 1", "cannot read"),
        ("Question: {red}\nAnswer: 1\nVary: red from -3 to 1", "red must be a whole number"),
    ],
)
def test_a_mistake_is_named(notes, mistake):
    (found,) = mistakes_in(Scene("urn-tree", URN, notes=notes), compute("urn-tree", **URN))
    assert mistake in found


@pytest.mark.parametrize(
    ("notes", "cause"),
    [
        ("No questions.", "no questions"),
        ("Question: a\nAnswer: covarience", "Did you mean"),
        ("Question: {red}\nAnswer: 1/({red}-1)\nVary: red from 1 to 2", "a student who gets red = 1"),
    ],
)
def test_a_faulty_set_is_not_given_out(tmp_path, capsys, notes, cause):
    write_lecture(tmp_path / "master.finetti", Lecture((Scene("urn-tree", URN, notes=notes),)))
    assert main(["assign", str(tmp_path / "master.finetti"), "--to", str(tmp_path / "copy.finetti")]) == 2
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "copy.finetti").exists()


def urn_mistakes(notes, step=0):
    return mistakes_in(Scene("urn", {"draws": 20}, step, notes=notes), compute("urn", draws=20))


@pytest.mark.parametrize(
    ("key", "step", "advice"),
    [
        ("next_red", 0, "“Answer: next_red where draw = 0”"),
        ("reds ± 1", 7, "“Answer: reds where draw = 7”"),
        ("1-{next_red}", 19, "“Answer: 1-{next_red} at the end”"),
        ("next red", None, "Did you mean “next_red”?"),
        ("Next red where draw = 0", 0, "Did you mean “next_red”?"),
        ("0.4\nVary: red from 2 to 9", 0, "“Answer: 0.4 for everyone”"),
    ],
)
def test_a_key_that_is_probably_not_the_one_meant_is_a_mistake(key, step, advice):
    (found,) = urn_mistakes(f"Question: With {{red}} red?\nAnswer: {key}", step)
    assert advice in found


@pytest.mark.parametrize(
    ("key", "step", "value"),
    [
        ("next_red where draw = 0", 0, 0.4),
        ("red_balls where draw = 0", 5, 2),
        ("{red_balls}+{black_balls} at the end", 0, 25),
        ("{red_balls}+{black_balls}", 20, 25),
        ("{red_balls}+{black_balls}", None, 25),
        ("0.5 ± 0.1 for everyone\nVary: red from 2 to 9", 0, 0.5),
    ],
)
def test_a_key_that_says_what_it_means_is_accepted(key, step, value):
    notes = f"Question: With {{red}} red?\nAnswer: {key}"
    assert urn_mistakes(notes, step) == []
    assert answer_in(compute("urn", draws=20), questions_in(notes)[0][1]) == pytest.approx(value)


@pytest.mark.parametrize("opening", ["solution:", "Solutions:", "**Solution:**", "**Derivation**:", "SOLUTION 2 :"])
def test_a_loosely_opened_working_stays_out_of_the_copy(opening):
    notes = f"Question: a\nAnswer: 1\n\n{opening} SECRET"
    assert urn_mistakes(notes) == []
    assert "SECRET" not in student_copy([Scene("urn", notes=notes)]).scenes[0].notes


@pytest.mark.parametrize(
    "lines",
    [
        "Reply to 0.5 SECRET",
        "Reply to 2: No.\nSECRET",
        "Explanation: SECRET",
        "Soluton: SECRET",
        "Correct answer: SECRET",
        "Solution SECRET",
        "Derivation: First.\n\nSECRET",
        "Question: b\nAnswer: It is so.\nSECRET",
    ],
)
def test_a_working_that_students_would_see_is_a_mistake(lines):
    (found,) = urn_mistakes(f"Question: a\nAnswer: 1\n{lines}")
    assert "SECRET" in found


def test_a_working_in_a_scene_with_no_question_is_not_given_out(tmp_path, capsys):
    write_lecture(tmp_path / "m.finetti", Lecture((Scene(notes="Solution: One.\n\nTwo."), *MASTER)))
    assert main(["assign", str(tmp_path / "m.finetti"), "--to", str(tmp_path / "copy.finetti")]) == 2
    assert "Students would see “Two.”" in capsys.readouterr().err


def test_the_master_is_never_written_over(course):
    assert main(["assign", "master.finetti", "--to", "master.finetti"]) == 2
    assert read_lecture(course / "master.finetti").hand_in is None
