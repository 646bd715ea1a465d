"""What changes when the window takes in new data: whatever was said about the last data no longer holds."""

from finetti.core.parameters import Choice
from finetti.core.settings import Settings
from finetti.studies.data.dataset import DATA, Dataset

_ABOUT_THE_LAST_DATA = (
    "rounding",
    "source",
    "first_observation",
    "model",
    "theta_prior",
    "null",
    "ahead",
    "a",
    "b",
    "separation",
    "above",
    "focus",
)


def awaits_laws(settings: Settings) -> bool:
    return settings[LAWS] == "unconfirmed" and not settings[DATA].example


LAWS = Choice(
    "laws",
    "",
    default="confirmed",
    options={"confirmed": "f and g are meant for these data", "unconfirmed": "f and g are not yet confirmed"},
    group=DATA.group,
    shown_when=awaits_laws,
    help="Evidence gives no verdict while f and g are unconfirmed, as they are after an import in the window.",
)


def new_data(dataset: Dataset) -> dict[str, object]:
    """The settings to change. More rows of the same data need only `DATA` itself."""
    return {DATA.name: dataset, LAWS.name: "unconfirmed", **dict.fromkeys(_ABOUT_THE_LAST_DATA)}
