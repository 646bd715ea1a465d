"""The first few draws as a tree: reorderings have equal probability, until evidence tells them apart."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from finetti.core.errors import BadInput
from finetti.core.parameters import Choice, Count
from finetti.core.settings import Settings
from finetti.core.wording import counted
from finetti.engine.workers import Workers
from finetti.maths.urns.tree import Tree, strings_of
from finetti.studies.study import Result, Study, Table, Values
from finetti.studies.urns.colours import COLOUR_NAMES, ColourString
from finetti.studies.urns.common import URN_EXAMPLES, URN_PARAMETERS, fraction_text, until_empty, urn_of

_LONGEST_ON_A_BRANCH = 10_000
ORDINALS = ("first", "second", "third", "fourth", "fifth")
# Each thing that can be revealed, as a pattern of draws.
EVIDENCE = {"none": ""} | {
    f"{ordinal}-{name}": "?" * index + letter
    for index, ordinal in enumerate(ORDINALS)
    for letter, name in COLOUR_NAMES.items()
}


class Reveal(Choice):
    def fitted(self, value: str, earlier: Settings, *, validate: bool) -> str:
        if len(EVIDENCE[value]) <= earlier[DEPTH]:
            return value
        if validate:
            raise BadInput(f"{self.name} cannot be {value}: the tree shows only {earlier[DEPTH]} draws.", self.name)
        return "none"


def _default_string(settings: Settings) -> str:
    """Alternating colours, for as long as both last."""
    urn, string = urn_of(settings), ""
    for seen in range(settings[DEPTH]):
        now = urn.after(seen, string.count("R"))
        string += "R" if now.red and (seen % 2 == 0 or not now.black) else "B"
    return string


DEPTH = Count(
    "depth",
    "Draws",
    default=4,
    low=2,
    high=len(ORDINALS),
    ceiling=until_empty,
    group="Tree",
    help="How many draws the tree shows.",
)
REVEAL = Reveal(
    "reveal",
    "",
    default="none",
    options={"none": "nothing but the urn"} | {name: "the " + name.replace("-", " was ") for name in [*EVIDENCE][1:]},
    group="You are told",
    help="Reveal the colour of one draw. Every probability is then conditional on it.",
)
STRING = ColourString(
    "string",
    "String",
    default=_default_string,
    length=DEPTH,
    place="figure",
    redraw_only=True,
    help="The selected string of draws, whose reorderings light up.",
)


@dataclass(frozen=True, kw_only=True, eq=False)
class UrnTree(Result):
    tree: Tree

    @property
    def string(self) -> str:
        return self.settings[STRING]

    @property
    def prefixes(self) -> list[str]:
        """The string that leads to each branch's end, the shortest first."""
        return [prefix for draws in range(1, self.tree.depth + 1) for prefix in strings_of(draws)]

    @cached_property
    def reorderings(self) -> list[str]:
        return self.tree.reorderings(self.string)

    @property
    def surviving(self) -> list[str]:
        """The reorderings that can have occurred."""
        return [string for string in self.reorderings if self.tree.given[string]]

    def branch_text(self, prefix: str) -> str:
        """Given only the urn, a branch's chance is a count of balls, and is left in those terms."""
        chance = self.tree.branch(prefix)
        if chance is None:
            return ""
        part, whole = self.tree.urn.factors(prefix)[-1]
        counts = whole < _LONGEST_ON_A_BRANCH and not self.tree.evidence
        return f"{part}/{whole}" if counts else fraction_text(chance, _LONGEST_ON_A_BRANCH)

    def product_text(self, string: str) -> str:
        """The numerators along a string, which reordering only shuffles, over the denominators, which it keeps."""
        parts, wholes = zip(*self.tree.urn.factors(string), strict=True)
        return " / ".join("·".join(map(str, factors)) for factors in (parts, wholes))

    def values(self) -> Values:
        tree = self.tree
        return {
            "red_then_black": float(tree.chance("RB")),
            "black_then_red": float(tree.chance("BR")),
            "second_red": float(tree.red_at(1)),
            "covariance": float(tree.covariance),
            "correlation": tree.correlation,
            "red_at_each_draw": [float(tree.red_at(index)) for index in range(tree.depth)],
            "string_probability": float(tree.given[self.string]),
            "string_fraction": str(tree.given[self.string]),
            "reorderings": self.reorderings,
            "possible_reorderings": self.surviving,
        }

    def table(self) -> Table:
        before, given = self.tree.before, self.tree.given
        return {
            "string": list(given),
            "reds": [string.count("R") for string in given],
            "probability": [float(chance) for chance in given.values()],
            "fraction": [str(chance) for chance in given.values()],
            "before_reveal": [float(chance) for chance in before.values()],
        }

    def sentence(self, step: int) -> str:
        tree, reds = self.tree, self.string.count("R")
        colours = f"{counted(reds, 'red')} and {counted(tree.depth - reds, 'black')}"
        if not tree.before[self.string]:
            name, stock = ("red", tree.urn.red) if reds > tree.urn.red else ("black", tree.urn.black)
            return (
                f"No order of {colours} can occur: the urn holds {counted(stock, f'{name} ball')}, and none goes back."
            )
        return self._given_evidence(colours) if tree.evidence else self._given_the_urn(colours)

    def _given_the_urn(self, colours: str) -> str:
        tree, orders = self.tree, len(self.reorderings)
        chance, red = fraction_text(tree.given[self.string]), fraction_text(tree.red_at(0))
        every = "Both" if orders == 2 else f"All {orders}"
        equal = f"{every} orders of {colours} have" if orders > 1 else f"The one order of {colours} has"
        if tree.urn.add == 0:
            return f"{equal} probability {chance}. No draw changes the next one’s chances, so they are independent too."
        return (
            f"{equal} probability {chance}. "
            f"Each draw changes the next one’s chances, yet with nothing seen every draw is red with chance {red}."
        )

    def _given_evidence(self, colours: str) -> str:
        told = f"Told that {REVEAL.options[self.settings[REVEAL]]}"
        orders, left = len(self.reorderings), self.surviving
        if not left:
            return f"{told}, you can rule out {colours}."
        chance = fraction_text(self.tree.given[left[0]])
        if orders == 1:
            return f"{told}, you give {colours} probability {chance}. Now try a string of both colours."
        rest = f"{len(left)} stay equal, at {chance}" if len(left) > 1 else f"the last has probability {chance}"
        return (
            f"{told}, you can rule out {orders - len(left)} of the {orders} orders of {colours}, and {rest}. "
            "That draw is no longer exchangeable with the others."
        )


def run(settings: Settings, _: Workers) -> Iterator[UrnTree]:
    yield UrnTree(settings=settings, tree=Tree(urn_of(settings), settings[DEPTH], EVIDENCE[settings[REVEAL]]))


STUDY = Study(
    parameters=(*URN_PARAMETERS, DEPTH, REVEAL, STRING),
    run=run,
    examples=URN_EXAMPLES | {"One of each, neither returned": {"red": 1, "black": 1, "add": -1}},
)
