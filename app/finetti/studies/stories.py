"""Stories: the settings that name f, g and a draw, and the built-in sets of names with the laws that suit them."""

import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from functools import partial, wraps
from typing import Any, Protocol, TypeVar

from finetti.core.errors import BadInput
from finetti.core.parameters import Choice
from finetti.core.settings import Parameter, Settings
from finetti.core.vocabulary import PLAIN, Vocabulary
from finetti.maths.law import Law
from finetti.studies.common import F, G


@dataclass(frozen=True)
class Story:
    title: str
    words: Vocabulary
    f: str
    g: str
    prior: float
    # Whether the words are true of two laws of the story's family, and the same in words.
    holds: Callable[[Law, Law], bool]
    needs: str
    horizon: int = 50

    def suits(self, f: Law, g: Law) -> bool:
        return f.family == g.family == self.f.partition("(")[0] and self.holds(f, g)


STORIES = {
    "wages": Story(
        "A poor market or a good one?",
        Vocabulary("poor", "good", "the market", "offer", question="Is the job market poor or good?"),
        "beta(1,1)",
        "beta(3,1.2)",
        0.5,
        lambda f, g: f.mean < g.mean,
        "Beta laws, and a lower mean for f",
    ),
    "coin": Story(
        "A fair coin or a loaded one?",
        Vocabulary("fair", "loaded", "the coin", "flip", "", "head", "tail", "Is the coin fair or loaded?"),
        "bernoulli(0.5)",
        "bernoulli(0.75)",
        0.5,
        lambda f, g: f.mean == 0.5 != g.mean,
        "Bernoulli laws, with 0.5 for f alone",
    ),
    "medical": Story(
        "A medical test: ill or healthy?",
        Vocabulary(
            "ill", "healthy", "the patient", "test", "", "positive test", "negative test", "Is the patient ill?"
        ),
        "bernoulli(0.8)",
        "bernoulli(0.04)",
        0.02,
        lambda f, g: f.mean > g.mean,
        "Bernoulli laws, and a higher chance for f",
        horizon=8,
    ),
    "machine": Story(
        "A machine: in order or not?",
        Vocabulary("in order", "out of order", "the machine", "bag", "grams", question="Is the machine in order?"),
        "normal(500,4)",
        "normal(497,4)",
        0.8,
        lambda f, g: f != g and f.variance <= g.variance and min(f.mean, g.mean) > 25 * g.variance**0.5,
        "unequal Normal laws of weights well above 0, with no more spread for f",
    ),
}
NO_STORY = "none"


class _StoryChoice(Choice):
    def fitted(self, value: str, earlier: Settings, *, validate: bool) -> str:
        if value == NO_STORY or STORIES[value].suits(earlier[F], earlier[G]):
            return value
        if validate:
            story = STORIES[value]
            example = f"such as f={story.f} and g={story.g}"
            raise BadInput(f"The words of {value} need {story.needs}, {example}.", self.name)
        return NO_STORY


def _default_story(settings: Settings) -> str:
    return "wages" if settings.at_default(F) and settings.at_default(G) else NO_STORY


WORDS = _StoryChoice(
    "words",
    "Story",
    default=_default_story,
    options={**{name: story.title for name, story in STORIES.items()}, NO_STORY: "No story"},
    place="figure",
    redraw_only=True,
    help="The built-in story that supplies the names. It lapses for laws that would make it false.",
)


@dataclass(frozen=True, eq=False, kw_only=True)
class Name(Parameter[str]):
    longest: int
    example: str

    @property
    def allowed(self) -> str:
        return f"text of at most {self.longest} characters"

    def parse(self, text: str) -> str:
        name = " ".join(text.split())
        # Control characters, and the halves of a broken character, can be neither shown nor saved.
        unprintable = any(unicodedata.category(each) in ("Cc", "Cs") or "\ufff9" <= each <= "\ufffb" for each in name)
        if len(name) > self.longest or unprintable:
            raise self.refusal(f"plain {self.allowed}", name.encode("utf-8", "replace").decode())
        return name


def _from_story(name: str, settings: Settings) -> str:
    """Once a hypothesis is renamed, the rest of the story may no longer be about it."""
    story = STORIES.get(settings[WORDS]) if WORDS in settings else None
    given = (each for each in (F_NAME, G_NAME) if each in settings and each.name != name)
    if story is None or any(settings[each] not in ("", getattr(story.words, each.name)) for each in given):
        return ""
    if name == "question" and not (settings[F_NAME] and settings[G_NAME]):
        return ""
    return str(getattr(story.words, name))


def _name(
    name: str, label: str, example: str, help: str, longest: int = 40, shown_when: Callable[[Law], bool] | None = None
) -> Name:
    return Name(
        name,
        label,
        default=partial(_from_story, name),
        longest=longest,
        example=example,
        place="figure",
        redraw_only=True,
        shown_when=shown_when and (lambda settings: shown_when(settings[F])),
        help=help,
    )


def _two_valued(law: Law) -> bool:
    return law.family == "bernoulli"


F_NAME = _name("f_name", "First", "ill", "What the first hypothesis says, as it would follow “if”: ill, fair.")
G_NAME = _name("g_name", "Second", "healthy", "What the second hypothesis says: healthy, loaded.")
NAMES = (
    F_NAME,
    G_NAME,
    _name("subject", "Said of", "the patient", "What the two names are said of: the patient, the coin."),
    _name("draw_name", "Observed", "test", "What one observation is called. Give an odd plural as child/children."),
    _name("unit", "Unit", "kg", "The unit that follows a value.", shown_when=lambda law: not _two_valued(law)),
    _name("outcome_1", "A 1 is", "positive test", "What a 1 is, as it would follow “a”.", shown_when=_two_valued),
    _name("outcome_0", "A 0 is", "negative test", "What a 0 is, as it would follow “a”.", shown_when=_two_valued),
    _name("question", "Question", "Is the patient ill?", "The question over the Overview.", longest=80),
)
# They go after f and g among a study's parameters.
STORY_PARAMETERS: tuple[Parameter[Any], ...] = (WORDS, *NAMES)
# An example drops the names that were given to other laws.
UNNAMED: Mapping[str, object] = dict.fromkeys(each.name for each in fields(Vocabulary))


def can_be_named(settings: Settings) -> bool:
    """Whether f and g are on show."""
    return F_NAME in settings and settings.shows(next(each for each in settings if each.name == F.name))


def vocabulary(settings: Settings) -> Vocabulary:
    if not can_be_named(settings):
        return PLAIN
    return Vocabulary(**{each.name: settings[each] for each in NAMES if settings.shows(each)})


def keeping_story(settings: Settings, law: Parameter[Law], text: str) -> dict[str, object]:
    """The changes that give f or g a new value, and keep the story for as long as it is true."""
    story = STORIES.get(settings[WORDS]) if WORDS in settings and law.name in (F.name, G.name) else None
    if story is None:
        return {law.name: text}
    try:
        laws = {F.name: settings[F], G.name: settings[G], law.name: law.parse(text)}
    except BadInput:
        return {law.name: text}
    return {law.name: text} | ({WORDS.name: settings[WORDS]} if story.suits(*laws.values()) else {})


def told(story: str, /, **chosen: object) -> dict[str, object]:
    """An example's settings, under a story or `NO_STORY`."""
    laws = {F.name: STORIES[story].f, G.name: STORIES[story].g} if story in STORIES else {}
    return {**laws, **chosen, WORDS.name: story, **UNNAMED}


def story_examples(*, with_prior: bool = True, **chosen: object) -> dict[str, dict[str, object]]:
    """Each story, with a view's own settings."""
    return {
        STORIES[name].title: told(name, **({"prior": STORIES[name].prior} if with_prior else {}), **chosen)
        for name in STORIES
    }


STORY_EXAMPLES = {
    story.title: told(name, prior=story.prior, paths=1000, horizon=story.horizon) for name, story in STORIES.items()
}
PAIR_EXAMPLES = STORY_EXAMPLES | {
    title: told(NO_STORY, f=f, g=g, prior=0.5, paths=1000, horizon=50)
    for title, f, g in (
        ("Uniform against a skewed Beta", "beta(1,1)", "beta(3,1.2)"),
        ("Uniform against a gentle hump", "beta(1,1)", "beta(2,1.6)"),
        ("Close laws: slow to learn", "beta(2,1)", "beta(3,1.2)"),
        ("Equal laws: nothing to learn", "beta(3,1.2)", "beta(3,1.2)"),
    )
}


class _HasSettings(Protocol):
    @property
    def settings(self) -> Settings: ...


R = TypeVar("R", bound=_HasSettings)


def retold(sentence: Callable[[R, int], str]) -> Callable[..., str]:
    """Puts a result's sentence into the words of its settings."""

    @wraps(sentence)
    def in_the_users_words(result: R, step: int) -> str:
        return vocabulary(result.settings).sentence(sentence(result, step))

    return in_the_users_words
