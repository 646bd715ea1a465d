"""Finds the formulas in notes, between whichever marks their author is used to."""

import re

_ENVIRONMENT = r"(?:equation|displaymath|align(?:ed|at)?|flalign|gather(?:ed)?|multline|eqnarray|cases)\*?"
_OPENING = re.compile(rf"(?<!\\)(?:\$\$|\\\[|\\\(|\\begin\{{(?P<environment>{_ENVIRONMENT})\}})")
_CLOSING = {"$$": "$$", r"\[": r"\]", r"\(": r"\)"}
# A line such as "Answer: 3" is never part of a formula, or one that is left open would show the key.
KEYWORD = re.compile(r"^[ \t*]*(?:[A-Z][a-z]{2,}:|(?i:answer *[:=]|reply to |hide:))", re.MULTILINE)
_COMMENT = re.compile(r"(?<![\\\d])%.*\n")
_LONGEST = 4000

_DISPLAY = (
    r"\$\$(?P<display_dollars>(?:[^$]|\$(?!\$))+?)\$\$",
    r"\\\[(?P<display_brackets>.{1,4000}?)\\\]",
    rf"(?P<display_environment>\\begin\{{(?P<name>{_ENVIRONMENT})\}}.{{1,4000}}?\\end\{{(?P=name)\}})",
)
_INSIDE = r"(?:\\.|[^$\\])"
_INLINE = (
    r"\\\((?P<formula_brackets>.{1,4000}?)\\\)",
    # It hugs its dollar signs and has no digit after it, so "from $5 to $10" is text,
    rf"\$(?P<formula_tight>(?!\s){_INSIDE}+(?<!\s))\$(?!\d)",
    # or it has a space inside both and no number before it, so "5 $ or 10 $" is too,
    rf"(?<!\d)(?<!\d )\$ (?P<formula_spaced>{_INSIDE}+) \$(?!\d)",
    # or it is plainly LaTeX.
    rf"(?<!\d)(?<!\d )\$(?!\d)(?P<formula_loose>(?=[^$]*(?:\\[A-Za-z]|[_^])){_INSIDE}+)\$(?!\d)",
)
# For one line. The last group of a match holds the LaTeX, and its name starts with "display_" or "formula_".
FORMULA = "|".join((*_DISPLAY, *_INLINE))


def formulas_on_one_line(notes: str) -> str:
    parts, done, position = [], 0, 0
    while opening := _OPENING.search(notes, position):
        closing = _CLOSING.get(opening[0]) or rf"\end{{{opening['environment']}}}"
        end = notes.find(closing, opening.end(), opening.end() + _LONGEST)
        position = opening.end()
        if end >= 0 and not KEYWORD.search(notes, position, end):
            parts += [notes[done:position], re.sub(r"\s*\n\s*", " ", _COMMENT.sub("\n", notes[position:end]))]
            done, position = end, end + len(closing)
    return "".join(parts) + notes[done:]
