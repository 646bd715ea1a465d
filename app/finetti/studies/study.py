"""What every study is: settings in, results out."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar

from numpy.typing import NDArray

from finetti.studies.parameters import Parameter
from finetti.studies.settings import Settings

Chunk = TypeVar("Chunk")
Outcome = TypeVar("Outcome")
Values = dict[str, object]
Table = dict[str, NDArray[Any] | list[Any]]


class Workers(Protocol):
    """What a running study may ask of the engine."""

    def map(self, job: Callable[[Chunk], Outcome], chunks: Iterable[Chunk]) -> Iterator[Outcome]:
        """Run `job` on all cores, a few chunks ahead of the reader, and yield the outcomes in order."""

    def checkpoint(self) -> None:
        """Raise if the run is no longer wanted. Long work calls this, or reads from `map`, every 30 ms or so."""

    def due(self) -> bool:
        """Whether someone is waiting for another partial result."""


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
    def steps(self) -> int:
        """The transport runs from 0 to this. A still view has none."""
        return 0

    def step_label(self, step: int) -> str:
        return f"draw {step:,}"


@dataclass(frozen=True, kw_only=True)
class Study:
    parameters: tuple[Parameter[Any], ...]
    # Yields any partial results, then the final one.
    run: Callable[[Settings, Workers], Iterator[Result]]
    # "What am I looking at?": plain paragraphs.
    help: str
    # Raises `BadInput` for settings that are each in range but do not go together.
    check: Callable[[Settings], None] | None = None
    # Presets by title, each as the settings it changes.
    examples: Mapping[str, Mapping[str, object]] = field(default_factory=dict)

    def settings(self, chosen: Mapping[str, object], insist: Collection[str] | None = None) -> Settings:
        settings = Settings(self.parameters, chosen, insist)
        if self.check:
            self.check(settings)
        return settings
