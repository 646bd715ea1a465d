"""Turns the text of a pasted LaTeX passage, such as a theorem or a list, into the notation of notes."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import count

from finetti.document.answer_keys import NAME
from finetti.document.formula_marks import FORMULA, KEYWORD, formulas_on_one_line

_STATEMENTS = ("theorem", "lemma", "proposition", "corollary", "definition", "example", "remark", "claim", "conjecture")
_TITLES = {
    **{name: name.title() for name in (*_STATEMENTS, "assumption", "exercise", "problem", "fact", "note", "proof")},
    **{"thm": "Theorem", "lem": "Lemma", "prop": "Proposition", "cor": "Corollary", "defn": "Definition"},
}
_LISTS = ("itemize", "enumerate", "description")
_WRAPPERS = ("solution", "frame", "block", "alertblock", "exampleblock", "center", "quote", "abstract", "document")
_NAMES = "|".join((*_TITLES, *_LISTS, *_WRAPPERS))
_ARGUMENT = r"\{((?:[^{}]|\{[^{}]*\})*)\}"
_STRUCTURE = re.compile(
    rf"\\(?:begin\{{(?P<begin>{_NAMES})\*?\}}|end\{{(?P<end>{_NAMES})\*?\}}|item(?![A-Za-z]))"
    rf"(?:<[-+\d,]*>)?(?:\[(?P<option>[^\[\]]*)\])?(?(begin)(?:\{{(?P<title>[^{{}}]*)\}})?)"
    r"(?:\s*\\label\{(?P<label>[^{}\ufffc]*)\})?\s*"
)
_STRESSED = re.compile(rf"\\(?:textbf|textit|emph|alert|(?:sub)*section\*?|paragraph|frametitle){_ARGUMENT}")
_REFERENCE = re.compile(r"\\(eqref|ref|[cC]ref|autoref)\{([^{}\ufffc]*)\}")
_SIGN_OF_LATEX = re.compile(rf"{_STRUCTURE.pattern}|{_STRESSED.pattern}|{_REFERENCE.pattern}|\\cite")
_LABEL = re.compile(r"\\label\{([^{}]*)\}")
_COMMENT = re.compile(r"^%.*|(?<![\\\d])(?<!\d )%.*")
# Lines that are read as keys or settings, and so stay exactly as typed.
_KEY = re.compile(r"[*]*(?:answer *[:=]|reply to |hide:|vary:)", re.IGNORECASE)
# It stands in for whatever must not be rewritten.
_KEPT = "\N{OBJECT REPLACEMENT CHARACTER}"
# A line that is to be left blank.
_BLANK = "\0"
_TO_KEEP = re.compile(rf"\\[$%&]|{FORMULA}|{_KEPT}")
_ACCENTS = {"'": "\u0301", "`": "\u0300", '"': "\u0308", "^": "\u0302", "~": "\u0303"}
_REWRITES = (
    (rf"\\(?:label|index|[vh]space\*?)\{{[^{{}}{_KEPT}]*\}}", ""),
    (r"\\(?:noindent|(?:small|med|big)skip|pause|centering|qedhere|hfill)(?![A-Za-z])\s*|\\[@/-]", ""),
    (r"\\cite[pt]?\[([^\[\]]*)\]\{([^{}\ufffc]*)\}", r"[\2, \1]"),
    (r"\\cite[pt]?\{([^{}]*)\}", r"[\1]"),
    (rf"\\(?:text(?:rm|sc|sf|tt|up)?|mbox|underline){_ARGUMENT}", r"\1"),
    (rf"\\footnote{_ARGUMENT}", r" (\1)"),
    (r"\{\\(?:em|it|bf) ([^{}]*)\}", r"\\emph{\1}"),
    (r"(?:\\\\(?:\[[\d.]+[a-z]{2}\])?|\\(?:newline|par)(?![A-Za-z]))\s*(?=\S)", "\n"),
    (r"\\\\$", ""),
    (r"\\l?dots(?![A-Za-z])(?:\{\})?", "…"),
    (r"\\qed(?![A-Za-z])", "∎"),
    (r"\\(?: |$|q?quad(?![A-Za-z]) *)", " "),
    # "X~Beta(1, 1)" and "~5" have no tie.
    (r"\\[,;]|(?<=\S)(?!(?<=\b\w)~[A-Z])~(?=\S)", "\N{NO-BREAK SPACE}"),
    (r"(?<!-)---(?!-)", "—"),
    (r"(?<!-)--(?!-)(?:(?<=\S--)|(?!\w))", "–"),
    (r"``([^`]*?)(?:''|\")", r"“\1”"),
    (r"\\([#_])", r"\1"),
)


def from_latex(notes: str) -> str:
    """With each formula on one line. Notes that hold no LaTeX text command are otherwise left alone."""
    notes = formulas_on_one_line(notes)
    if not _SIGN_OF_LATEX.search(_TO_KEEP.sub(_KEPT, notes)):
        return notes
    passage = _Passage({match[2] for match in _REFERENCE.finditer(notes)})
    rows = [row if _KEY.match(row) else passage.read(row) for row in _unwrapped(notes)]
    text = "\n".join(row for row in rows if row is not None)
    return _REFERENCE.sub(passage.reference, text)


def with_accents(words: str) -> str:
    accented = re.sub(r"""\\(['`"^~])(?:\{([A-Za-z])\}|([A-Za-z]))""", _accented, words)
    return unicodedata.normalize("NFC", accented)


def _accented(match: re.Match[str]) -> str:
    return (match[2] or match[3]) + _ACCENTS[match[1]]


def _holds_key(row: str) -> bool:
    return bool(_KEY.match(row)) or "Answer:" in row


def _unwrapped(notes: str) -> list[str]:
    """Inside an environment, a paragraph runs to a blank line or a keyword."""
    rows: list[str] = []
    depth = 0
    for typed in map(str.strip, notes.splitlines()):
        is_key = _KEY.match(typed)
        line = _COMMENT.sub("", typed).strip() if (depth or typed.startswith(("%", "\\"))) and not is_key else typed
        if typed and not line:
            continue
        runs_on = depth and rows[-1] and not _holds_key(rows[-1])
        if runs_on and line and not (is_key or KEYWORD.match(line)):
            rows[-1] += f" {line}"
        else:
            rows.append(line)
        for match in _STRUCTURE.finditer(line):
            depth = max(depth + bool(match["begin"]) - bool(match["end"]), 0)
    return rows


class _Passage:
    def __init__(self, referred_to: set[str]) -> None:
        self._referred_to = referred_to
        self._numbers: dict[str, str] = {}
        self._counts: Counter[str] = Counter()
        self._lists: list[tuple[str, Iterator[int]]] = []
        self._in_solution = False

    def read(self, row: str) -> str | None:
        """None where nothing is left, since a blank line would end a hint or a solution."""
        if not row:
            return None if self._in_solution else ""
        kept = iter([self._tagged(match[0]) for match in _TO_KEEP.finditer(row)])
        text = with_accents(_STRUCTURE.sub(self._structure, _TO_KEEP.sub(_KEPT, row)))
        for pattern, replacement in _REWRITES:
            text = re.sub(pattern, replacement, text)
        lines = [line.strip() for line in _STRESSED.sub(lambda match: _bold(match[1]), text).split("\n")]
        text = "\n".join(filter(None, lines)).replace(_BLANK, "")
        return re.sub(_KEPT, lambda _: next(kept, ""), text) if any(lines) else None

    def reference(self, match: re.Match[str]) -> str:
        """A label that these notes lack is shown by its name."""
        number = self._numbers.get(match[2], match[2].rpartition(":")[2])
        return f"({number})" if match[1] == "eqref" or match[2].startswith("eq") else number

    def _number(self, label: str | None, kind: str) -> str:
        """Only what is referred to has one."""
        if label is None or label not in self._referred_to:
            return ""
        self._counts[kind] += 1
        return self._numbers.setdefault(label, str(self._counts[kind]))

    def _tagged(self, formula: str) -> str:
        if not (_LABEL.search(formula) and (parts := re.fullmatch(r"(.*)(\\end\{(.*)\}|\\\]|\$\$)", formula))):
            return formula
        numbers_each_row = (parts[3] or "").startswith(("align", "gather", "eqnarray"))
        rows = parts[1].split(r"\\") if numbers_each_row else [parts[1]]
        for index, row in enumerate(rows):
            if (label := _LABEL.search(row)) and (tag := re.search(r"\\tag\*?\{([^{}]*)\}", row)):
                self._numbers[label[1]] = tag[1]
            elif label and (number := self._number(label[1], "equation")):
                rows[index] += rf"\tag{{{number}}}"
        return r"\\".join(rows) + parts[2]

    def _structure(self, match: re.Match[str]) -> str:
        name, option = match["begin"] or match["end"], match["option"] or match["title"] or ""
        if not name:
            return f"\n{self._item(option, match['label'])}"
        if name in _LISTS:
            self._lists = [*self._lists, (name, count(1))] if match["begin"] else self._lists[:-1]
            return "\n" + _KEPT * option.count(_KEPT)
        if name == "solution":
            self._in_solution = bool(match["begin"])
            return f"\nSolution: {option}" if self._in_solution else f"{option}\n{_BLANK}\n"
        if match["end"]:
            return f"{'∎' * (name == 'proof')}\n{option}"
        if name in _WRAPPERS:
            return f"\n{_bold(match['title'] or '')}\n"
        if name == "proof" and option:
            return f"\n{_bold(f'{option}.')} "
        title = f"{_TITLES[name]} {self._number(match['label'], _TITLES[name])}".strip()
        return f"\n**{title}** ({option}). " if option else f"\n**{title}.** "

    def _item(self, option: str, label: str | None) -> str:
        kind, numbers = self._lists[-1] if self._lists else ("itemize", count(1))
        nested = len(self._lists) > 1
        if option:
            return f"{_bold(option)} "
        if kind != "enumerate":
            return "◦\t" if nested else "- "
        number = next(numbers)
        mark = f"({chr(ord('a') + (number - 1) % 26)})" if nested else f"{number}."
        if label:
            self._numbers[label] = mark.rstrip(".")
        return f"{mark}\t"


def _bold(words: str) -> str:
    """Round its formulas, references and live values, which bold text cannot hold."""
    parts = re.split(rf"({_KEPT}|[*$]|\\[A-Za-z]*(?:\{{[^{{}}]*\}})?|\{{{NAME}\}})", words)
    return "".join(f"**{part}**" if part and not index % 2 else part for index, part in enumerate(parts))
