"""A result as it may be shown while a question hides its figure, or the figure's numbers."""

from dataclasses import dataclass

from finetti.core.errors import BadInput
from finetti.document.notes import Hidden, is_withheld
from finetti.document.scene import Scene
from finetti.studies.study import Result, Table, Values

NUMBERS_REFUSED = "A question hides this scene’s numbers, so they cannot be exported."


@dataclass(frozen=True, kw_only=True, eq=False)
class HiddenResult(Result):
    whole: Result
    hidden: Hidden
    # What is said in place of the sentence, or of the figure.
    notice: str

    def values(self) -> Values:
        raise BadInput(NUMBERS_REFUSED)

    def table(self) -> Table:
        raise BadInput(NUMBERS_REFUSED)

    def sentence(self, step: int) -> str:
        return self.notice if self.hidden == "numbers" else ""

    @property
    def steps(self) -> int:
        return self.whole.steps if self.hidden == "numbers" else 0

    def step_label(self, step: int) -> str:
        return self.whole.step_label(step)


def hiding_notice(scene: Scene, hidden: Hidden) -> str:
    subject = "The figure is" if hidden == "figure" else "The figure’s numbers are"
    how_long = "for this homework" if is_withheld(scene.notes) else "until you have answered"
    return f"{subject} hidden {how_long}."


def as_shown(result: Result, hidden: Hidden, notice: str) -> Result:
    if not hidden:
        return result
    return HiddenResult(settings=result.settings, progress=result.progress, whole=result, hidden=hidden, notice=notice)


def unhidden(result: Result | None) -> Result | None:
    return result.whole if isinstance(result, HiddenResult) else result
