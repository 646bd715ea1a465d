"""LaTeX as it is pasted from lecture notes."""

from pathlib import Path

import pytest

from finetti.document.notes import read_notes, spans_in
from finetti.gui.text.formula_lines import EM, joined
from finetti.gui.text.formulas import LONGEST_FORMULA, typeset, typeset_all
from finetti.gui.text.text_block import TextBlock, Words

PASTED = (Path(__file__).parent / "pasted_formulas.txt").read_text(encoding="utf-8").split("\n\n")
# The notes panel, in the units of a formula.
PANEL = 17 * EM


def spans(notes):
    return [(span.kind, span.text.strip()) for span in spans_in(read_notes(notes))]


def lines(latex, width=1000 * EM):
    return typeset(latex, display=True).lines(width)


def marks(shapes):
    return [outline.boundingRect() for outline in joined(shapes).outlines]


@pytest.mark.parametrize(
    ("notes", "expected"),
    [
        (r"So \(x\)2", [("text", "So"), ("formula", "x"), ("text", "2")]),
        ("\\[\na % why\n+ b\n\\]", [("display", "a + b")]),
        ("If $$\na\n\n$$ then", [("text", "If"), ("display", "a"), ("text", "then")]),
        ("\\begin{align}\na \\\\\nb\n\\end{align}", [("display", r"\begin{align} a \\ b \end{align}")]),
        (r"$ f $, $\pi_t $", [("formula", "f"), ("text", ","), ("formula", r"\pi_t")]),
        (r"$w = \$5$", [("formula", r"w = \$5")]),
        (r"\textbf{Prior} 5\%", [("bold", "Prior"), ("text", "5"), ("text", "%")]),
        *((text, [("text", text)]) for text in ("from $5 to $10", "5 $ or 10 $ each", r"\[ open", "US$ 5 or US$ 6")),
    ],
)
def test_formulas_are_found_between_any_marks(notes, expected):
    assert spans(notes) == expected


def test_a_formula_left_open_does_not_swallow_a_key():
    notes = "Question: What is $$x?\nAnswer: 0.731\nThen $$y$$"
    assert read_notes(notes)[0].answer_key
    assert "0.731" not in str(spans(notes))


@pytest.mark.parametrize("notes", PASTED, ids=range(len(PASTED)))
def test_lecture_notes_are_set_whole_and_stay_legible_in_the_panel(qapp, notes):
    found = spans_in(read_notes(notes))
    assert not any(set(span.text) & set("\\$") for span in found if span.kind == "text")
    formulas = typeset_all(found, lambda: None)
    assert formulas
    for formula in formulas.values():
        wide, narrow = formula.lines(1000 * EM), formula.lines(PANEL)
        assert max(line.box.width() for line in narrow) <= PANEL + 1e-6
        before, after = (sorted(mark.height() for mark in marks(each)) for each in (wide, narrow))
        assert len(after) == len(before)
        assert after[len(after) // 2] >= 0.75 * before[len(before) // 2]


@pytest.mark.parametrize(
    ("latex", "count"),
    [
        (r"\left|\frac{a}{b}\right|", 7),
        (r"\big\{x\big\}", 3),
        (r"n \choose k", 4),
        (r"\binom{n}{k_{1}}", 5),
        (r"5% x", 3),
        (r"\stackrel{iid}{\sim}", 4),
    ],
)
def test_no_symbol_is_lost_or_added(qapp, latex, count):
    assert len(marks(lines(latex))) == count


def test_rows_line_up_at_their_tabs(qapp):
    first, second = lines(r"\begin{aligned} abc &= x \\ &= yyyy \end{aligned}")
    assert marks([first])[3].left() == pytest.approx(marks([second])[0].left())


def test_a_long_formula_breaks_before_a_relation_and_not_in_a_bracket(qapp):
    assert [len(line.outlines) for line in lines("P(a+b+c+d) = Q(e+f+g+h)", 9 * EM)] == [10, 11]


def test_an_extra_line_is_better_than_a_break_in_a_bracket(qapp):
    assert [len(line.outlines) for line in lines("aaaaaaaa + (1 - p) + bbbbbbbb", 7 * EM)] == [8, 6, 9]


def test_words_of_any_script_have_their_own_letters(qapp):
    widths = {round(lines(rf"\text{{{word}}}")[0].box.width()) for word in ("жжж", "ггг", "ששש", "ווו")}
    assert len(widths) == 4
    assert lines(r"\textbf{prior}")[0].box.width() > lines(r"\mbox{prior}")[0].box.width()


def test_a_display_in_a_sentence_has_its_own_line(qapp):
    block = TextBlock([[Words("If "), typeset("x", display=True), Words(", then")]], "#000000", 400)
    assert len(block.line_ends()) == 3


def test_a_fraction_straddles_the_baseline(qapp):
    (formula,) = lines(r"\frac{a}{b} < 1")
    assert len(formula.outlines) == 5
    assert formula.box.top() < -EM
    assert formula.box.bottom() > EM / 2


@pytest.mark.parametrize(
    "latex",
    [
        r"\frac{",
        r"\left(",
        "x" * (LONGEST_FORMULA + 1),
        r"\left(" * 25 + "x" + r"\right)" * 25,
        "{" * 199 + "x" + "}" * 200,
        r"\text{" * 200 + "x",
        r"\newcommand{\a}{\a\a}\a",
        r"\href{file.txt}{x}",
        r"\includegraphics{x.png}",
        r"\left(\rule{1em}{999999999em}\right)",
    ],
    ids=lambda latex: latex[:20],
)
def test_a_hostile_formula_is_not_set(qapp, latex):
    assert typeset(latex, display=True) is None


def test_an_interrupted_formula_leaves_the_typesetter_sound(qapp):
    assert typeset(r"\left[" * 15 + r"\Xi" + r"\right]" * 15, display=False) is None
    assert len(marks(lines(r"[\Xi]"))) == 3
