"""The user's words for f, g and a draw. Sentences and labels are written about f and g, and retold here."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

_LONGEST_IN_A_LABEL = 16
_VERBATIM_START, _VERBATIM_END = "\ufff9", "\ufffb"
_BARE_LAW = r"(?<![\w’.])[fg](?![\w.]\w|\w)"
_PHRASES = re.compile(
    rf"{_VERBATIM_START}(?P<verbatim>.*?)(?:{_VERBATIM_END}|$)|“[^”]*”"
    r"|(?P<lead>\b(?:[Uu]nder|[Ii]f|when|Hypothesis|[Bb]elief in|sure of|certain of|surely) )?"
    rf"(?P<law>{_BARE_LAW})(?P<true> is true| holds)?"
    # After these words it is the verb.
    r"|(?<!Nature )(?<!then )(?<!to )\b(?P<article>[Aa] )?(?P<draw>[Dd]raws?)\b",
    re.DOTALL,
)
_SOUNDS_LIKE_A_VOWEL = re.compile(r"(?!uni|us[aeiu]|eu|one\b)[aeiou]|hour|honest", re.IGNORECASE)


def verbatim(text: str) -> str:
    """Marks text that is already in the user's words, inside text that will be retold."""
    return _VERBATIM_START + text + _VERBATIM_END


class Retold(str):
    """Plain text, which knows where in it each hypothesis is named."""

    # "f" or "g", by the start and end of the name.
    names: Mapping[tuple[int, int], str] = {}

    @classmethod
    def joined(cls, *parts: str) -> "Retold":
        whole, offset, names = cls("".join(parts)), 0, {}
        for part in parts:
            for (start, end), law in part.names.items() if isinstance(part, Retold) else ():
                names[offset + start, offset + end] = law
            offset += len(part)
        whole.names = names
        return whole


@dataclass(frozen=True)
class Vocabulary:
    """An empty word leaves the usual one."""

    # What the hypotheses say of the subject: the market is "poor", or "good".
    f_name: str = ""
    g_name: str = ""
    subject: str = ""
    # "offer", or with its plural "child/children".
    draw_name: str = ""
    unit: str = ""
    # Where a draw is 1 or 0: "positive test" and "negative test".
    outcome_1: str = ""
    outcome_0: str = ""
    question: str = ""

    def sentence(self, text: str) -> Retold:
        return _retold(self, text, False)

    def label(self, text: str) -> str:
        """Shorter than in a sentence: with no subject, and with a long name cut."""
        return _retold(self, text, True)

    def name(self, law: str) -> str:
        return self.f_name if law == "f" else self.g_name

    def fixed(self, text: str) -> str:
        """A label that is retold now, and stays as it is inside text that is retold later."""
        return text if self == PLAIN else verbatim(self.label(text))

    def outcome(self, value: str) -> str:
        """The name of the draw "1" or "0", if it has one."""
        return {"1": self.outcome_1, "0": self.outcome_0}.get(value, "")

    def reading(self, value: str) -> str:
        """A draw's value, to be retold: "0.52", "48 kg", "head"."""
        if outcome := self.outcome(value):
            return verbatim(_isolated(outcome))
        return f"{value} {verbatim(_isolated(self.unit))}" if self.unit else value

    def value(self, value: str) -> str:
        """To follow "is" in a sentence that will be retold: "0.52", "48 kg", "a head"."""
        outcome = self.outcome(value)
        return f"{verbatim(_article('a', outcome))} {self.reading(value)}" if outcome else self.reading(value)

    def the_draw(self, value: str) -> str:
        """To open a sentence that will be retold: "The draw 0.52", "An offer of 0.52", "A positive test"."""
        if outcome := self.outcome(value):
            return verbatim(f"{_article('A', outcome)} {_isolated(outcome)}")
        if self.draw_name and not self.unit and value in ("0", "1"):
            # It may stand for an outcome, and "a word of 1" would make it an amount.
            return f"A draw with the value {value}"
        return f"{'A draw of' if self.draw_name else 'The draw'} {self.reading(value)}"

    def tick(self, value: str) -> str:
        """An outcome on an axis that already says what a draw is: "positive", for a positive test."""
        return _shortened(self.outcome(value).removesuffix(f" {self.draw_name}")) or value

    def axis(self, label: str) -> str:
        """For an axis of draws, to be retold."""
        return f"{label} ({verbatim(_isolated(_shortened(self.unit)))})" if self.unit else label


PLAIN = Vocabulary()


@lru_cache(maxsize=2048)
def _retold(words: Vocabulary, text: str, brief: bool) -> Retold:
    told, end, names = "", 0, {}
    for match in _PHRASES.finditer(text):
        told += text[end : match.start()]
        end = match.end()
        if law := match["law"]:
            name = _isolated(_shortened(words.name(law)) if brief else words.name(law))
            # The subject is said once.
            subject = "" if brief or not words.subject else f"{_isolated(words.subject)} is "
            subject = "" if subject in told else subject
            before, after = _around_name(match, subject) if name else (match["lead"] or "", match["true"] or "")
            told += before
            names[len(told), len(told) + len(name or law)] = law
            told += (name or law) + after
        elif match["draw"] and words.draw_name:
            told += _noun(words.draw_name, match["article"] or "", match["draw"], brief)
        else:
            told += match[0] if match["verbatim"] is None else match["verbatim"]
    retold = Retold(told + text[end:])
    retold.names = names
    return retold


def _around_name(match: re.Match[str], subject: str) -> tuple[str, str]:
    """The words that go before and after a name, in place of those round f or g."""
    lead, true, text = match["lead"] or "", match["true"] or "", match.string
    rest = text[match.end() :]
    if lead in ("under ", "Under ", "Hypothesis "):
        return "if " if lead.islower() else "If ", true
    if lead in ("if ", "If ", "when ") and true:
        return lead + subject, ""
    # "Belief that the coin is fair is 0.9" would stumble, and so would "sure that the coin is fair or “loaded”".
    if subject and lead.endswith(("in ", "of ")) and not re.match(r" (is|was|of|or|before)\b", rest):
        return f"{lead[:-3]}that {subject}", true
    in_a_formula = text[: match.start()].endswith(("(", ",")) or rest.startswith(("(", " →", " ="))
    if in_a_formula or lead == "surely " or match[0] == text == match["law"]:
        return lead + " " * text[: match.start()].endswith(","), true
    return f"{lead}“", f"”{true}"


def _noun(name: str, article: str, usual: str, brief: bool) -> str:
    singular, _, plural = (part.strip() for part in name.partition("/"))
    noun = plural or _plural(singular) if usual.endswith("s") else singular
    noun = _isolated(_shortened(noun) if brief else noun)
    if article:
        return f"{_article(article[0], singular)} {noun}"
    return noun[:1].upper() + noun[1:] if usual[0] == "D" else noun


def _plural(noun: str) -> str:
    if not re.search(r"[A-Za-z]$", noun):
        return noun
    if re.search(r"(s|x|z|ch|sh)$", noun):
        return noun + "es"
    return re.sub(r"(?<=[^aeiou])y$", "ie", noun) + "s"


def _article(a: str, noun: str) -> str:
    return a + "n" * bool(_SOUNDS_LIKE_A_VOWEL.match(noun))


def _shortened(name: str) -> str:
    """Cut in the middle, since two names that start alike differ at their ends."""
    half = _LONGEST_IN_A_LABEL // 2
    return name if len(name) <= _LONGEST_IN_A_LABEL else f"{name[:half].rstrip()}…{name[1 - half :].lstrip()}"


def _isolated(name: str) -> str:
    """A right-to-left name would otherwise carry the numbers beside it along."""
    if any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in name):
        return f"\N{LEFT-TO-RIGHT MARK}{name}\N{LEFT-TO-RIGHT MARK}"
    return name
