"""The bundled examples. resources/data/README.md gives their sources."""

from dataclasses import dataclass

COIN_LABELS = ("T", "H")


@dataclass(frozen=True)
class Example:
    file: str
    source: str
    column: str
    order: str = ""
    group: str = ""
    trials: str = ""
    se: str = ""
    labels: tuple[str, str] | None = None
    # Those of f and g that Evidence can weigh it with.
    families: tuple[str, ...] = ()
    # Where the columns alone would suggest another.
    model: str = ""
    # What θ is, and the value of it that the example is known for testing.
    theta: str = ""
    null: float | None = None


SYNTHETIC_COLUMNS = {"beta": "score", "bernoulli": "passed", "poisson": "faults", "gamma": "wait", "normal": "offset"}
# Those whose laws can also give the values of each.
_WIDER_FAMILIES = {
    "beta": ("gamma", "normal"),
    "bernoulli": ("poisson", "gamma", "normal"),
    "poisson": ("gamma", "normal"),
    "gamma": ("normal",),
    "normal": (),
}
EXAMPLES = {
    "nile": Example(
        "nile.csv",
        "the Nile example, 1871–1970 (Cobb 1978)",
        "flow",
        order="year",
        theta="the mean yearly flow",
        families=("normal", "gamma", "poisson"),
    ),
    "sleep": Example(
        "sleep.csv",
        "the sleep example (Student 1908)",
        "gain",
        theta="the mean gain in hours of sleep",
        null=0.0,
        families=("normal",),
    ),
    "rat-tumours": Example(
        "rat-tumours.csv",
        "the rat example (Tarone 1982)",
        "tumours",
        group="experiment",
        trials="rats",
        theta="the chance of a tumour",
        families=("bernoulli",),
    ),
    "eight-schools": Example(
        "eight-schools.csv",
        "the eight schools example (Rubin 1981)",
        "effect",
        group="school",
        se="se",
        theta="the effect of coaching",
    ),
    "coal": Example(
        "coal.csv",
        "the coal-mine example, 1851–1962 (Jarrett 1979)",
        "explosions",
        order="year",
        model="poisson",
        theta="the yearly rate of explosions",
        families=("poisson",),
    ),
    "synthetic-coin": Example(
        "synthetic-coin.csv",
        "the synthetic coin",
        "heads",
        labels=COIN_LABELS,
        null=0.5,
        families=("bernoulli",),
    ),
    "synthetic-ab-test": Example(
        "synthetic-ab-test.csv",
        "the synthetic A/B test",
        "orders",
        order="day",
        group="page",
        trials="visits",
        theta="the chance that a visit brings an order",
        families=("bernoulli",),
    ),
    **{
        f"synthetic-{column}": Example(
            "synthetic.csv",
            "the synthetic example",
            column,
            group="batch",
            families=(family, *_WIDER_FAMILIES[family]),
            model="poisson" * (family == "poisson"),
        )
        for family, column in SYNTHETIC_COLUMNS.items()
    },
}
