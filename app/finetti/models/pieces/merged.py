"""A prior's laws as one piece, so that an integral over two posteriors costs no more for a mixture than for one law."""

from collections.abc import Sequence
from functools import cached_property, reduce
from typing import Any

import numpy as np

from finetti.maths.adaptive import Layout
from finetti.maths.arrays import Floats
from finetti.models.pieces.integrated import Piece
from finetti.models.thetas import Thetas

# Each integral is itself only about this exact.
_LOG_TOLERANCE = 5e-10


class _Merged(Piece[Any]):
    """It answers only `quick_cdf` and `expect`."""

    def __init__(self, pieces: Sequence[Piece[Any]], log_weights: Floats) -> None:
        super().__init__(pieces[0].law, pieces[0].data)
        self._pieces, self._log_weights = pieces, log_weights
        self._log_shares = log_weights[:, None] + [piece.log_fit for piece in pieces]
        self._ends = self._coordinate.of(Thetas([piece.range for piece in pieces]))

    @property
    def is_whole(self) -> bool:
        """Whether its integral finds all the mass that the pieces' own do. A narrow law can hide in a wide one."""
        with np.errstate(invalid="ignore"):
            missed = self._integral.log_total - np.logaddexp.reduce(self._log_shares)
        return bool(((np.abs(missed) < _LOG_TOLERANCE) | np.isnan(self.defined)).all())

    def _log_law(self, u: Floats, thetas: Thetas) -> Floats:
        # Panels end at the cuts, so a panel's middle says whether it lies within a law.
        middles, logs = u[len(u) // 2], []
        for piece, log_weight, (low, high) in zip(self._pieces, self._log_weights, self._ends, strict=True):
            log_scale = np.where((low < middles) & (middles < high), log_weight - piece._log_constant, -np.inf)
            logs.append(piece._log_law(u, thetas) + log_scale)
        return reduce(np.logaddexp, logs)

    @cached_property
    def _breaks(self) -> Floats:
        cuts = np.tile(self._ends[np.isfinite(self._ends)], (*self.data.shape, 1))
        return np.hstack([cuts, *(piece._breaks for piece in self._pieces)])

    @cached_property
    def _breaks_for_means(self) -> Floats:
        """Those of the integral that is known to be whole."""
        return self._integral.breaks

    @cached_property
    def _layout(self) -> Layout:
        """About the heaviest piece, and reaching as far as any."""
        layouts = [piece._layout for piece in self._pieces]
        centres, sds, lows, highs = np.stack([(each.centre, each.sd, each.low, each.high) for each in layouts], axis=1)
        heaviest = self._log_shares.argmax(axis=0), np.arange(self.data.shape[0])
        return Layout(centres[heaviest], sds[heaviest], lows.min(axis=0), highs.max(axis=0), layouts[0].coarseness)


def merged(pieces: Sequence[Piece[Any]], log_weights: Floats) -> Piece[Any] | None:
    """None where they are better kept apart."""
    if len(pieces) < 2 or len({piece._coordinate for piece in pieces}) > 1:
        return None
    together = _Merged(pieces, log_weights)
    return together if together.is_whole else None
