import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from finetti.core.arithmetic import read_arithmetic
from finetti.document.marking import answer_in, mark, reply_to
from finetti.document.notes import MAX_BLOCKS, questions_in, read_notes
from helpers import compute


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("2/5*3/6", 0.2),
        ("(2/5)(3/6)", 0.2),
        ("2/5 x 3/6", 0.2),
        ("0,4 × 50%", 0.2),
        ("= 1 − 2 - 3", -4),
        ("-2^2", -4),
        ("2^3^2", 512),
        ("2**-1", 0.5),
        ("3×10⁻⁴⁹", 3e-49),
        ("1/2%", 50),
        ("(4 choose 2) 0.5", None),
        ("(4 choose 2)*0.5^4", 0.375),
        ("4!/(2!*2!)", 6),
        ("2 sqrt(2)/ln(e^2)", math.sqrt(2)),
        *((bad, None) for bad in ("", "1 1/2", "1/0", "9^9^9^9", "999!", "(-1)^0.5", "(1", "1)", "1e999", "2+")),
        *((bad, None) for bad in ("__import__('os')", "(" * 99 + "1" + ")" * 99, "1+" * 200 + "1", "1e9 choose 5e8")),
    ],
)
def test_arithmetic(typed, value):
    assert read_arithmetic(typed) == (None if value is None else pytest.approx(value, rel=1e-14, abs=0))


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*"0129.,+-*/^()!%e ²", "1e308", "sqrt", "ln", "exp", " choose "]), max_size=30))
def test_any_arithmetic_gives_a_finite_number_or_none(pieces):
    value = read_arithmetic("".join(pieces))
    assert value is None or math.isfinite(value)


@pytest.mark.parametrize(
    "notes",
    [
        "Question: How much?\nAnswer: 0.2818",
        "Question: How much?\n\nanswer : 0.2818",
        "Question: How much? Answer: 0.2818",
        "Question: How much?\nHint: Add.\n**Answer:** 0.2818",
        "Question: How much?\nAnswer: 0.2818)",
        "Question: How much?\nAnswer: It comes to 0.2818",
        "Question: How much?\nAnswer: 1\nAnswer: 0.2818",
        "Question: How much?\nAnswer: 1\nReply to 2: It is 0.2818",
        "How much?\nAnswer: 0.2818",
        "Question: How much?\nAnswer: 1\nDerivation: So the\nanswer = 1, or\nabout 0.2818",
        "Try: it\n" * MAX_BLOCKS + "Question: How much?\nAnswer: 0.2818",
    ],
)
def test_a_key_is_never_among_the_lines_on_show(notes):
    shown = str([block.lines for block in read_notes(notes) if block.title not in ("Answer", "Derivation")])
    assert "How much?" in shown
    assert "2818" not in shown


def test_keys_and_replies_follow_the_numbers():
    result = compute("urn-tree", red=2, black=3, add=1, depth=2, string="RR")
    (product, formula), (_, loose), (choice, letter), (_, prose) = questions_in(
        "Question: a\nAnswer: {red}/({red}+{black})*({red}+1)/6\nReply to ({red}/5)^2: Not independent.\n"
        "Question: b\nAnswer: covariance ± 0.01\n"
        "Question: c\nChoice: up\nChoice: down\nAnswer: b\nHide: figure\nQuestion: d\nAnswer: prose"
    )
    assert answer_in(result, formula) == pytest.approx(0.2)
    assert reply_to("4/25", product, result).line[0].text == "Not independent."
    assert reply_to("0.3", product, result) is None
    assert [mark(typed, answer_in(result, loose), loose.within) for typed in ("0.05", "0.051")] == ["right", "wrong"]
    assert (answer_in(result, letter), choice.choices, choice.hides) == ("B", ("up", "down"), "figure")
    assert (prose.kind, answer_in(result, prose)) == ("prose", None)
