"""The rates at a threshold, and draws of the counts that give each an interval."""

from typing import Any

import numpy as np

from ..validation.labels import Mask
from .confusion import Confusion, Priced
from .goals import Goal
from .truth import Truth
from .weighting import Bins, row_size

_DRAWS = 4000


def rates(counts: Confusion, goal: Goal) -> dict[str, Any]:
    return {
        "precision": counts.precision,
        "recall": counts.recall,
        "flagged": counts.flagged / counts.rows,
        "goal_value": goal.value(counts),
    }


def outcomes(counts: Confusion) -> dict[str, Any]:
    """Return what becomes of the rows, as shares of them all."""
    named = {"caught": counts.tp, "missed": counts.fn, "false_alarms": counts.fp}
    return {name: count / counts.rows for name, count in named.items()}


def _drawn_sums(
    positive: Mask, flags: Mask, weights: Any, design_effect: float, seed: int
) -> Any:
    """Draw the sums of tp, fp, fn and tn: gammas, with half a row more in each.

    For equal weights their shares follow Jeffreys' posterior. Otherwise each gamma has
    its cell's mean and variance.
    """
    cells = 2 * ~flags + ~positive
    if weights is None:
        sums, sizes = np.bincount(cells, minlength=4), np.ones(4)
    else:
        bins = Bins.of(cells, weights, 4)
        classes = (Bins(bins.weights[k::2], bins.squares[k::2], 0) for k in (0, 1))
        typical: Any = np.tile([c.typical or bins.typical or 1 for c in classes], 2)
        sums, sizes = bins.weights, row_size(bins.weights, bins.squares, typical)
    shapes = sums / sizes / design_effect + 0.5
    drawn = np.random.default_rng(seed).standard_gamma(shapes, (_DRAWS, 4))
    return (drawn * sizes * design_effect).T


def drawn_counts(truth: Truth, flags: Mask, design_effect: float) -> Confusion:
    """Draw what the counts could be in the long run, for a table of this size."""
    drawn = _drawn_sums(truth.positive, flags, truth.weights, design_effect, 0)
    drawn *= truth.each.sum() / drawn.sum(axis=0)
    if (stakes := truth.stakes) is None:
        return Confusion(*drawn)
    _, alarms, misses, _ = _drawn_sums(truth.positive, flags, stakes, design_effect, 1)
    tp, fp, fn, tn = drawn
    return Priced(tp, fp, fn, tn, alarms + misses)
