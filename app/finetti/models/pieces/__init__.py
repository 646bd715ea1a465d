"""What each law of a prior becomes after the data."""

from typing import Any

import numpy as np

from finetti.engine.cache import cached
from finetti.maths.arrays import floats
from finetti.models.data import Data, Events, Measurements, Sums, Trials
from finetti.models.laws import range_of
from finetti.models.pieces.beta import BetaPiece, CutBetaPiece
from finetti.models.pieces.conjugate import GammaPiece, StudentPiece
from finetti.models.pieces.integrated import LARGEST_EXACT_SHAPE, Function, Piece, log_constant
from finetti.models.prior import WHOLE_LINE, Part

__all__ = ["Function", "Piece", "log_kept", "piece_of"]

_MOST_HISTORIES_KEPT = 256


def piece_of(law: Part, data: Data) -> Piece[Any]:
    if not isinstance(data, Sums):
        raise TypeError(f"{type(data).__name__} can weigh only points.")
    data = data.ravel()
    if data.shape[0] > _MOST_HISTORIES_KEPT:
        return _new_piece(law, data)
    return _kept_piece(law, type(data), tuple(floats(each).tobytes() for each in data.sums))


@cached(32)
def _kept_piece(law: Part, model: type[Sums], sums: tuple[bytes, ...]) -> Piece[Any]:
    """An edit moves one part of a prior, or one group's data, and the other integrals still hold."""
    return _new_piece(law, model(*(np.frombuffer(each) for each in sums)))


def _new_piece(law: Part, data: Sums) -> Piece[Any]:
    low, high = range_of(law, data.coordinate.support)
    whole = (low, high) == data.coordinate.support
    if isinstance(data, Trials) and law.kind == "beta":
        if whole:
            return BetaPiece(law, data)
        if low == 0 and sum(law.numbers) + data.trials.max() <= LARGEST_EXACT_SHAPE:
            return CutBetaPiece(law, data)
    if isinstance(data, Events) and law.kind in ("gamma", "power") and whole:
        return GammaPiece(law, data)
    if isinstance(data, Measurements) and law.kind == "constant":
        return StudentPiece(law, data)
    return Piece(law, data)


@cached(24)
def log_kept(law: Part, model: type[Sums]) -> float:
    """The log of the share of a law that its cut and the model's range leave."""
    if range_of(law, model.coordinate.support) == range_of(Part(law.kind, law.numbers), WHOLE_LINE):
        return 0.0
    return log_constant(law, model) - log_constant(Part(law.kind, law.numbers), Measurements)
