"""What every study is: settings in, results out."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from numpy.typing import NDArray

from finetti.core.settings import Parameter, Settings
from finetti.core.vocabulary import Vocabulary
from finetti.engine.workers import Workers
from finetti.studies.stories import vocabulary

R = TypeVar("R", bound="Result")
Values = dict[str, object]
Table = dict[str, NDArray[Any] | list[Any]]


@dataclass(frozen=True, kw_only=True, eq=False)
class Result(ABC):
    """Subclasses add the arrays that their view draws. The methods run on the GUI thread, so they stay cheap."""

    settings: Settings
    # Below 1 in a partial result.
    progress: float = 1.0

    @abstractmethod
    def values(self) -> Values:
        """Named numbers, words and lists. None or NaN means undefined."""

    @abstractmethod
    def table(self) -> Table:
        """The plotted numbers, as columns of one length."""

    @abstractmethod
    def sentence(self, step: int) -> str:
        """Plain text that reads the picture at this step of the transport."""

    @property
    def words(self) -> Vocabulary:
        return vocabulary(self.settings)

    @property
    def steps(self) -> int:
        """The transport runs from 0 to this. A still view has none."""
        return 0

    def step_label(self, step: int) -> str:
        return f"draw {step:,}"

    @property
    def dwell(self) -> NDArray[Any] | None:
        """How long playing stays on each of steps 1, 2, …, as multiples of the usual time. None plays evenly."""
        return None


@dataclass(frozen=True, kw_only=True)
class Study(Generic[R]):
    parameters: tuple[Parameter[Any], ...]
    # Yields any partial results, then the final one.
    run: Callable[[Settings, Workers], Iterator[R]]
    # Raises `BadInput` for settings that are each in range but do not go together.
    check: Callable[[Settings], None] | None = None
    # Presets by title, each as the settings it changes.
    examples: Mapping[str, Mapping[str, object]] = field(default_factory=dict)

    def settings(self, chosen: Mapping[str, object], validate: Collection[str] | None = None) -> Settings:
        settings = Settings(self.parameters, chosen, validate)
        if self.check:
            self.check(settings)
        return settings
