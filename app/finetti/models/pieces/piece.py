"""What the learner needs of each law in its prior."""

from abc import ABC, abstractmethod

from finetti.maths.arrays import Floats, Integers
from finetti.models.thetas import Thetas


class Piece(ABC):
    """The posterior from one law of a prior, for a flat array of histories. `rows` say which history each θ is for."""

    @property
    @abstractmethod
    def log_fit(self) -> Floats:
        """The log of the mean, under that law, of the likelihood over its peak."""

    @property
    @abstractmethod
    def mean(self) -> Floats: ...

    @property
    @abstractmethod
    def variance(self) -> Floats: ...

    @abstractmethod
    def log_density(self, thetas: Thetas, rows: Integers) -> Floats: ...

    @abstractmethod
    def cdf(self, thetas: Thetas, rows: Integers) -> Floats: ...
