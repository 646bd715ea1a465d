"""What each law of a prior becomes after the data."""

from finetti.models.data import Data, Trials
from finetti.models.pieces.beta import BetaPiece
from finetti.models.pieces.piece import Piece
from finetti.models.prior import Part

__all__ = ["Piece", "piece_of"]


def piece_of(law: Part, data: Data) -> Piece:
    if isinstance(data, Trials) and law.kind == "beta":
        return BetaPiece(law, data.ravel())
    raise TypeError(f"{type(data).__name__} cannot weigh {law}.")
