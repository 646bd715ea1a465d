import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from finetti.document.answer_keys import AnswerKey
from finetti.document.marking import answer_in, live_texts, mark
from finetti.document.notes import MAX_BLOCKS, MAX_FORMULAS, Span, read_notes, spans_in
from helpers import compute


def test_blocks():
    blocks = read_notes(
        "One.\n\nTwo.\nTry: this.\n\nQuestion: How many?\n$$x$$\nAnswer: a where b = {c}\nAfter.\n"
        "Hint: first\nsecond\nDerivation:\nthird\n\nLast."
    )
    assert [(block.kind, block.title, len(block.lines)) for block in blocks] == [
        ("text", "", 3),
        ("try", "Try", 1),
        ("question", "Question", 2),
        ("text", "", 1),
        ("fold", "Hint", 2),
        ("fold", "Derivation", 1),
        ("text", "", 1),
    ]
    assert blocks[2].answer_key == AnswerKey("a", "b", "{c}")


def test_questions_with_one_wording_have_different_names():
    blocks = read_notes("Question: And now?\nAnswer: a\n" * 2)
    assert [block.name for block in blocks] == ["And now?", "And now? (2)"]


def test_spans():
    spans = spans_in(read_notes(r"**So** $x_{t}$ at {prior}\$"))
    assert [(span.kind, span.text) for span in spans if span.text.strip()] == [
        ("bold", "So"),
        ("formula", "x_{t}"),
        ("text", " at "),
        ("live", "prior"),
        ("text", "$"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "from $5 to $10, or $5-$10",
        "<img src='x.png'> <a href='x'>link</a> &amp;",
        "{settings.__class__} {0} {prior!r}",
        "Question: with no answer?",
    ],
)
def test_anything_else_stays_text(text):
    assert spans_in(read_notes(text)) == [Span("text", text)]


def test_past_the_limits_the_rest_is_text():
    blocks = read_notes("Hint: $x$ $y$ $z$\n" * 500)
    assert len(blocks) == MAX_BLOCKS
    assert sum(span.kind == "formula" for span in spans_in(blocks)) == MAX_FORMULAS
    assert sum(len(block.lines) for block in blocks) == 500


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(["word", "$", "$$", "**", "{", "}", "\n", " ", "Hint:", "Question:", "\nAnswer: a\n"])))
def test_no_word_is_ever_lost(pieces):
    assert sum(span.text.count("word") for span in spans_in(read_notes("".join(pieces)))) == pieces.count("word")


@pytest.mark.parametrize(
    ("typed", "answer", "expected"),
    [
        ("2/3", 2 / 3, "right"),
        ("0,667", 2 / 3, "right"),
        ("0.666", 2 / 3, "right"),
        ("66.7%", 2 / 3, "right"),
        ("0.67", 2 / 3, "close"),
        ("0.7", 2 / 3, "wrong"),
        ("0.201", 0.2, "close"),
        ("−1/4", -0.25, "right"),
        ("1/4", -0.25, "wrong"),
        ("1.23e-40", 1.234e-40, "right"),
        ("0", 1.234e-12, "wrong"),
        ("0", 0.1 + 0.2 - 0.3, "right"),
        ("0", 0.0, "right"),
        ("1,001", 1001, "right"),
        ("1000", 1001, "wrong"),
        ("inf", math.inf, "right"),
        ("1e300", math.inf, "wrong"),
        ("∞", 0.5, "wrong"),
        ("No", False, "right"),
        ("g", "f", "wrong"),
        ("0.2", "1/5", "right"),
        ("1-0.5", 0.5, "right"),
        ("2/5*3/6", 0.2, "right"),
        ("1/49*49", 1, "right"),
        ("0.1+0.2-0.3", 0, "right"),
        ("half", 0.5, "unreadable"),
        ("nan", 0.5, "unreadable"),
    ],
)
def test_marking(typed, answer, expected):
    assert mark(typed, answer) == expected


def test_looking_up_a_result():
    result = compute("drift", f="bernoulli(0.5)", g="bernoulli(0.25)", prior=0.3)
    expected = 0.5 * 2 / (0.3 * 2 + 0.7) + 0.5 * (2 / 3) / (0.3 * 2 / 3 + 0.7)
    for source in (
        AnswerKey("under_f_at_prior"),
        AnswerKey("under_f", "belief", "0.3"),
        AnswerKey("under_f", "belief", "{prior}"),
    ):
        assert answer_in(result, source) == pytest.approx(expected)
    for source in (
        AnswerKey("settings"),
        AnswerKey("under_f", "belief", "7"),
        AnswerKey("under_f", "belief", "{nothing}"),
    ):
        assert answer_in(result, source) is None
    assert live_texts(("prior", "under_f_at_prior", "values"), result) == {"prior": "0.3", "under_f_at_prior": "1.14"}
