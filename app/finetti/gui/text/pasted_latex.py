"""LaTeX as people write it, reduced to rows in the dialect that the typesetter reads."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby

from finetti.document.latex_text import with_accents

# Stands where a row had an &.
TAB = r"\text{tab}"

_GROUP = r"\{(?:\\.|[^{}\\]|\{(?:\\.|[^{}\\]|\{[^{}]*\})*\})*\}"
_ARGUMENT = rf"\s*({_GROUP}|\\[A-Za-z]+|\w)"
_TEXT = re.compile(rf"\\(text(?:rm|normal|up|sf|tt|sc|md|bf|it|sl)?|[mh]box|emph|tag\*?)\s*({_GROUP})")
_FORMULA_IN_TEXT = re.compile(r"(?<!\\)\$(.+?)\$|\\\((.+?)\\\)")
_TOKEN = re.compile(r"\\(?:begin|end)\{[^{}]*\}|\\[A-Za-z]+|\\.|.")
_ROWS = re.compile(
    r"\\begin\{(equation|displaymath|align|aligned|flalign|gather|gathered|multline|split|eqnarray)(\*?)\}"
    r"((?:(?!\\end\{\1\2\}).)*)\\end\{\1\2\}\s*([.,;]?)"
)
_SCRIPTS_OF_SYMBOLS = ("GREEK", "MATHEMATICAL", "DOUBLE-STRUCK", "SCRIPT", "BLACK-LETTER", "MICRO")
# Other names for a command, and the macros that nearly every set of lecture notes defines.
_SYNONYMS = {
    "stackrel": r"\overset",
    **dict.fromkeys(("bm", "pmb"), r"\boldsymbol"),
    **dict.fromkeys(("mathbbm", "mathds", "Bbb"), r"\mathbb"),
    **dict.fromkeys(("dbinom", "tbinom"), r"\binom"),
    "cfrac": r"\dfrac",
    **dict.fromkeys(("dotsc", "dotso"), r"\ldots"),
    **dict.fromkeys(("dotsb", "dotsm"), r"\cdots"),
    **dict.fromkeys(("lvert", "rvert", "vert"), "|"),
    **dict.fromkeys(("lVert", "rVert", "Vert"), r"\|"),
    **dict.fromkeys(("nonumber", "notag", "hline", "mathop", "mathrel", "mathbin", "boxed", "ensuremath"), ""),
    "cr": r"\\",
    "coloneqq": "≔",
    "given": r"\mid",
    "eps": r"\varepsilon",
    "indep": "⫫",
    "iid": r"\overset{\mathrm{iid}}{\sim}",
    **{letter: rf"\mathbb{{{letter}}}" for letter in "EPRNZQ"},
    **{name: rf"\operatorname{{{name}}}" for name in ("Var", "Cov", "Corr", "var", "cov", "Prob", "KL", "logit")},
    **{f"arg{end}": rf"\arg\{end}" for end in ("max", "min")},
}
_REWRITES = (
    (r"\\(?:label|color|textcolor|vspace\*?)\s*\{[^{}]*\}", ""),
    (r"\\hspace\*?\s*\{[^{}]*\}", r"\\quad "),
    (r"\\\\\s*\[[-\d.]+\s*[a-z]{2}\]", r"\\\\"),
    (r"\\(begin|end)\{dcases\}", r"\\\1{cases}"),
    (r"\\(begin|end)\{align(?:ed)?at\*?\}(?:\{\d\})?", r"\\\1{aligned}"),
    (r"\\\\\s*(?=\\end)", ""),
    (":=", "≔"),
    (r"\\mathbb\s*\{1\}", "𝟙"),
    (r"\\mathsf(?![A-Za-z])", r"\\mathrm"),
    (r"\\operatorname\*", r"\\operatorname"),
    (r"\\perp(?:\s*\\!)+\s*\\perp", "⫫"),
    (r"\{\s*\\(rm|bf|it|cal|sf)(?![A-Za-z])\s*([^{}]*)\}", r"{\\math\1{\2}}"),
    (r"\\(math(?:bb|cal|bf|rm|scr))\s+(\w)", r"\\\1{\2}"),
    (rf"\\binom{_ARGUMENT}{_ARGUMENT}", r"{\1 \\choose \2}"),
    (rf"\{{((?:[^{{}}]|{_GROUP})*?)\\choose(?![A-Za-z])((?:[^{{}}]|{_GROUP})*)\}}", r"{\\left({\1}\\atop{\2}\\right)}"),
    (r"^(.*)\\choose(?![A-Za-z])(.*)$", r"\\left({\1}\\atop{\2}\\right)"),
    # The converter would take the rest for a comment, and pass angle brackets on as markup.
    (r"(?<!\\)%", r"\\%"),
    ("<", r"\\lt "),
    (">", r"\\gt "),
    # It would also read a product such as 2pc as a length.
    (r"(\d)\s*([a-z])(?=[a-z])", r"\1{\2}"),
)


@dataclass(frozen=True)
class Text:
    words: str
    bold: bool = False
    italic: bool = False


def rows_of(latex: str) -> tuple[list[str], list[Text]]:
    r"""In the rows, `\text{3}` stands for the text of that index."""
    texts: list[Text] = []
    latex = _set_texts_aside(latex, texts)
    latex = re.sub(r"\\([A-Za-z]+|.)", lambda match: _synonym(match[1]), latex)
    for pattern, replacement in _REWRITES:
        latex = re.sub(pattern, replacement, latex)
    latex, around_relation = latex.strip(), "{eqnarray" in latex
    while whole := _ROWS.fullmatch(latex):
        latex = (whole[3] + whole[4]).strip()
    rows = [row for row in "".join(_with_tabs(latex)).split("\n") if row.strip()]
    if around_relation:
        rows = [" ".join(row.rsplit(TAB, 1)) if row.count(TAB) > 1 else row for row in rows]
    return rows, texts


def _synonym(name: str) -> str:
    return f" {_SYNONYMS[name]} " if name in _SYNONYMS else f"\\{name}"


def _set_texts_aside(latex: str, texts: list[Text]) -> str:
    def stand_in(words: str, command: str = "") -> str:
        texts.append(Text(_unescaped(words), command == "textbf", command in ("textit", "textsl", "emph")))
        return rf"\text{{{len(texts) - 1}}}" if words else ""

    def in_text(command: str, group: str) -> Iterator[str]:
        content = f"({group[1:-1]})" if command == "tag" else group[1:-1]
        if command.startswith("tag"):
            yield r"\qquad"
        for index, part in enumerate(_FORMULA_IN_TEXT.split(content)):
            if part and index % 3:
                yield _set_texts_aside(part, texts)
            elif part:
                yield from alternately(part, lambda words: stand_in(words, command))

    def alternately(source: str, between: Callable[[str], str]) -> Iterator[str]:
        parts = _TEXT.split(source)
        yield between(parts[0])
        for command, group, after in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
            yield "{" + "".join(in_text(command, group)) + "}"
            yield between(after)

    def bare(source: str) -> str:
        runs = ((is_text, "".join(run)) for is_text, run in groupby(source, _is_of_a_word))
        return "".join(stand_in(run) if is_text else run for is_text, run in runs)

    return "".join(alternately(latex, bare))


def _is_of_a_word(letter: str) -> bool:
    """Whether it is text wherever it stands, since no formula has it as a symbol."""
    alphabetic = not letter.isascii() and unicodedata.category(letter)[0] in "LM"
    return alphabetic and not unicodedata.name(letter, "").startswith(_SCRIPTS_OF_SYMBOLS)


def _unescaped(words: str) -> str:
    words = re.sub(r"\\[ ,;:]|\\q?quad|~", " ", with_accents(words)).replace("--", "–").replace("'", "’")
    return re.sub(r"\\([%&#_${}])|[{}]", lambda match: match[1] or "", words)


def _with_tabs(latex: str) -> Iterator[str]:
    r"""Outside all groups, an & becomes a `TAB`, and a \\ a new line."""
    depth = 0
    for token in _TOKEN.findall(latex):
        depth += token in ("{", r"\left") or token.startswith(r"\begin")
        depth -= token in ("}", r"\right") or token.startswith(r"\end")
        yield token if depth else {"&": TAB, r"\\": "\n"}.get(token, token)
