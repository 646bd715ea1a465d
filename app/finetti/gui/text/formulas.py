"""LaTeX to outlines. Formulas come from strangers, so only shapes leave here, and each gets a bounded effort."""

import re
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache

from finetti.document.notes import Span
from finetti.engine.workers import Workers
from finetti.gui.text.formula_lines import EM, Formula, joined
from finetti.gui.text.pasted_latex import rows_of

LONGEST_FORMULA = 2000
_LONGEST_ROW = 600
_LARGEST = 100 * EM
# An ordinary formula takes about 2,500 calls and returns a character.
_CALLS_PER_CHARACTER = 5000
_CALLS_TO_START = 300_000
_CALLS_A_TURN = 1500
# With the plain symbols (\pi, \le, …) these are all the commands allowed: none defines, links, colours or sizes.
_COMMANDS = re.compile(
    r"\\([dt]?frac|binom|sqrt|left|right|middle|[bB]igg?[lr]?|text|operatorname|math(rm|bf|it|bb|cal|sf)|boldsymbol"
    r"|hat|bar|tilde|vec|dot|wide(hat|tilde)|(over|under)(line|set|brace)|begin|end|not|q?quad|[lc]?dots|(no)?limits"
    r"|(display|text)style|log|ln|exp|min|max|sup|inf|lim|limsup|liminf|arg|det|Pr|sin|cos|tan|tanh|[lg]t|iff|implies"
    r"|atop|over|substack|[bp]mod|math(scr|frak|tt)|x(left|right)arrow|[bB]igg?m|ddot|check|phantom|dim|sinh|cosh)"
)
# ziamath reads glyphs through one shared file position.
_ONE_AT_A_TIME = threading.Lock()


# None for a formula that cannot be set, which is then shown as it was typed.
Formulas = dict[Span, Formula | None]


def typeset_all(spans: Iterable[Span], checkpoint: Callable[[], None]) -> Formulas:
    """Slow the first time, so call it off the GUI thread."""
    formulas: Formulas = {}
    for span in spans:
        if span.kind in ("formula", "display"):
            checkpoint()
            formulas[span] = typeset(span.text, display=span.kind == "display")
    return formulas


def typesetting(spans: Iterable[Span], workers: Workers) -> Iterator[Formulas]:
    """As the work of a background task."""
    yield typeset_all(spans, workers.checkpoint)


@lru_cache(maxsize=512)
def typeset(latex: str, *, display: bool) -> Formula | None:
    with _limited_calls(sys.maxsize):
        from latex2mathml.symbols_parser import convert_symbol

        from finetti.gui.text.typesetter import set_row

    if len(latex) > LONGEST_FORMULA:
        return None
    sources, texts = rows_of(latex)
    commands = [command for command in re.findall(r"\\(?:[A-Za-z]+|.)", " ".join(sources)) if command[1].isalpha()]
    known = all(_COMMANDS.fullmatch(each) or convert_symbol(each) for each in commands)
    if not known or any(len(source) > _LONGEST_ROW for source in sources):
        return None
    try:
        with _ONE_AT_A_TIME, _limited_calls(_CALLS_TO_START + _CALLS_PER_CHARACTER * len(latex)):
            rows = [set_row(source, texts, display=display) for source in sources]
    # Malformed LaTeX surfaces as almost any kind of error.
    except Exception:
        return None
    box = joined(piece.shape for row in rows for cell in row for piece in cell).box
    fits = 0 < max(box.width() / 3, -box.top(), box.bottom()) < _LARGEST
    return Formula([row for row in rows if any(row)], display) if fits else None


@contextmanager
def _limited_calls(calls: int) -> Iterator[None]:
    """Raise once this thread has made so many calls and returns: each nested bracket doubles ziamath's work.

    Meanwhile it often hands over the GIL, or the GUI thread would wait 5 ms for it many times a frame.
    """

    def count(*_: object) -> None:
        nonlocal calls
        calls -= 1
        if calls < 0:
            raise TimeoutError
        if calls % _CALLS_A_TURN == 0:
            time.sleep(0)

    earlier = sys.getprofile()
    sys.setprofile(count)
    try:
        yield
    finally:
        sys.setprofile(earlier)
