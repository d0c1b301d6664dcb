"""DeLong's test of two AUCs measured on the same rows."""

from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

from ..validation.labels import Mask
from ..validation.scores import labelled_scores
from .intervals import check_two_of_each
from .tally import Counts, Tally


class DeLongResult(NamedTuple):
    """What `delong_test` returns."""

    statistic: float
    pvalue: float


def _twice_outscored(own: NDArray[Any], other: NDArray[Any]) -> Counts:
    """For each of `own`, twice the number of `other` that it beats; a tie is half."""
    below, at = Tally.of(other).around(own)
    return 2 * below + at


def _twice_wins(positive: Mask, scores: NDArray[Any]) -> tuple[Counts, Counts]:
    positives, negatives = scores[positive], scores[~positive]
    return _twice_outscored(positives, negatives), _twice_outscored(
        negatives, positives
    )


def delong_test(
    y_true: ArrayLike,
    score_a: ArrayLike,
    score_b: ArrayLike,
    *,
    pos_label: Hashable | None = None,
) -> DeLongResult:
    """Test whether two fitted models, scored on the same rows, differ in ROC AUC.

    Pairing cancels the sampling variation that both share. It allows for the test
    rows only, not for training; to compare methods, use `compare`. Two sets of
    scores that rank the rows alike give a statistic of 0 and a p-value of 1.

    Returns a named pair: the z ``statistic``, above 0 if `score_a` is ahead, and the
    two-sided ``pvalue``.

    Examples
    --------
    >>> y = [0, 0, 0, 1, 1, 1]
    >>> result = lab.delong_test(y, [1, 2, 3, 4, 5, 6], [1, 5, 3, 4, 2, 6])
    >>> round(result.statistic, 2), round(result.pvalue, 2)
    (1.22, 0.22)
    """
    positive, first = labelled_scores(y_true, score_a, pos_label, "score_a")
    _, second = labelled_scores(y_true, score_b, pos_label, "score_b")
    pairs = zip(
        _twice_wins(positive, first), _twice_wins(positive, second), strict=True
    )
    of_positives, of_negatives = (a - b for a, b in pairs)
    m, n = len(of_positives), len(of_negatives)
    check_two_of_each(m, n)
    difference = of_positives.mean() / (2 * n)
    variance = of_positives.var(ddof=1) / (4 * n**2 * m) + of_negatives.var(ddof=1) / (
        4 * m**2 * n
    )
    if variance == 0:
        if difference == 0:
            return DeLongResult(0.0, 1.0)
        raise ValueError(
            f"The AUCs differ by {difference:.3f} in exactly the same way for every "
            "row, as when one model is perfect and the other constant, so the test "
            "has no variance to work with. Use roc_auc_interval on each."
        )
    statistic = float(difference / np.sqrt(variance))
    return DeLongResult(statistic, float(2 * special.ndtr(-abs(statistic))))
