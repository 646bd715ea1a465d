"""The text of a pasted LaTeX passage: theorems, lists, ties, dashes and references."""

import pytest

from finetti.document.latex_text import from_latex
from finetti.document.notes import read_notes
from finetti.gui.text.notes_text import Substitutions
from finetti.gui.text.text_block import ItemMark

THEOREM = r"""\begin{theorem}[de Finetti, 1931]
Let $X_1,
X_2$ be an \emph{exchangeable} sequence. Then there is a % not two
measure~$\mu$ such that
\begin{equation}\label{eq:df}
  p = \int x~d\mu.
\end{equation}
\end{theorem}
\begin{itemize}
\item \textbf{Given $\theta$}, i.i.d.\ --- see \eqref{eq:df},
  95\% of the time.
\end{itemize}"""


def test_a_theorem_and_a_list_read_as_latex_sets_them():
    assert from_latex(THEOREM).split("\n") == [
        "**Theorem** (de Finetti, 1931). Let $X_1, X_2$ be an **exchangeable** sequence. Then there is a measure\xa0"
        r"$\mu$ such that \begin{equation}\label{eq:df} p = \int x~d\mu. \tag{1}\end{equation}",
        r"- **Given **$\theta$, i.i.d. — see (1), 95\% of the time.",
    ]


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        (
            r"\begin{enumerate}\item A \begin{enumerate}\item B\end{enumerate}\item C\end{enumerate}",
            "1.\tA\n(a)\tB\n2.\tC",
        ),
        (
            "\\begin{lemma}\\label{l}\nA\n\\end{lemma}\nBy Lemma~\\ref{l}, \\eqref{eq:x}",
            "**Lemma 1.** A\nBy Lemma\xa01, (x)",
        ),
        ("\\begin{proof}\nP\\'olya, pp. 1--2, ``so''.\n\\end{proof}", "**Proof.** Pólya, pp. 1–2, “so”. ∎"),
        (r"\emph{If} X~Beta(1, 1), ~5 use --seed", "**If** X~Beta(1, 1), ~5 use --seed"),
        (
            "\\begin{exercise}\nQuestion: How\nmany?\nAnswer: 1--2\nMore",
            "**Exercise.**\nQuestion: How many?\nAnswer: 1--2\nMore",
        ),
        ("\\begin{solution}\nA\n\nB\n\\end{solution}\nC", "Solution: A\nB\n\nC"),
        ("Derivation: A\n\\begin{itemize}\n\\item B\n\\end{itemize}\nC", "Derivation: A\n- B\nC"),
    ],
)
def test_a_passage_becomes_notes_once(typed, read):
    assert from_latex(typed) == read
    assert from_latex(read) == read


def test_notes_with_no_text_command_are_left_alone():
    notes = "a~b --- c -- d\n% of $\\textbf{x}$ ``e''\n- f\\ g"
    assert from_latex(notes) == notes


def test_the_notes_show_no_source_and_an_item_hangs_from_its_bullet():
    ((theorem, item),) = (block.lines for block in read_notes(THEOREM))
    assert not any("\\" in span.text for span in (*theorem, *item) if span.kind in ("text", "bold"))
    assert Substitutions().pieces(item)[0] == ItemMark("•")
