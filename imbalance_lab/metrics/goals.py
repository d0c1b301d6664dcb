"""What a threshold can be chosen for."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from numbers import Real
from typing import Any, ClassVar

import numpy as np

from .confusion import Confusion, Priced


class UnreachableGoal(ValueError):
    """No threshold meets the goal's constraint on these rows."""


class Goal(ABC):
    """A quantity to make as good as possible, among the thresholds allowed."""

    higher_is_better: ClassVar[bool] = True

    @property
    @abstractmethod
    def quantity(self) -> str:
        """The name of what `value` measures."""

    @property
    @abstractmethod
    def aim(self) -> str:
        """The goal in words."""

    @abstractmethod
    def value(self, counts: Confusion) -> Any:
        """Measure the quantity at each threshold."""

    def allows(self, counts: Confusion) -> Any:
        """Mark the thresholds that keep the goal's constraint or budget."""
        return True

    @property
    def budget(self) -> float | None:
        """The largest share of any batch of rows that may be flagged."""
        return None

    @property
    def row_prices(self) -> tuple[Any, Any] | None:
        """The prices of a false alarm and of a miss, if they differ between rows."""
        return None


def check_goal(goal: object) -> None:
    """Refuse anything but a goal, such as the name of a metric."""
    if not isinstance(goal, Goal):
        names = ", ".join(f"{kind.__name__}(...)" for kind in Goal.__subclasses__())
        raise ValueError(f"goal must be one of {names}, got {goal!r}.")


def _check_positive(name: str, value: object, most: float = math.inf) -> None:
    if not (isinstance(value, Real) and 0 < float(value) <= most and value != math.inf):
        limit = "finite" if most == math.inf else f"at most {most}"
        raise ValueError(f"{name} must be a number above 0 and {limit}, got {value!r}.")


@dataclass(frozen=True)
class MaxF(Goal):
    """Goal: the highest F-score. A `beta` above 1 favours recall over precision."""

    beta: float = 1

    def __post_init__(self) -> None:
        _check_positive("beta", self.beta)

    @property
    def quantity(self) -> str:
        return f"F{self.beta:g}"

    @property
    def aim(self) -> str:
        return f"the highest {self.quantity}"

    def value(self, counts: Confusion) -> Any:
        return counts.f_score(self.beta)


def price_name(price: Any) -> float | str:
    """Return a price that is one number as it is, and otherwise its column's name."""
    if isinstance(price, str) or not np.ndim(price):
        return price  # type: ignore[no-any-return]
    return str(getattr(price, "name", None) or "cost")


@dataclass(frozen=True)
class MinCost(Goal):
    """Goal: the lowest cost per row, given the price of each kind of mistake.

    In `compare` and `audit`, a price may differ from row to row: give a column, or in
    `compare` the name of one in ``X``. Each row then has a threshold of its own; see
    :ref:`row-costs`.
    """

    false_positive: Any
    false_negative: Any
    higher_is_better = False
    quantity = "cost per row"

    def __post_init__(self) -> None:
        for name, price in vars(self).items():
            if not isinstance(price_name(price), str):
                _check_positive(name, price)

    @property
    def row_prices(self) -> tuple[Any, Any] | None:
        prices = self.false_positive, self.false_negative
        return prices if any(isinstance(price_name(p), str) for p in prices) else None

    @property
    def aim(self) -> str:
        alarm, miss = (
            f"the row's {name!r}" if isinstance(name, str) else f"{name:g}"
            for name in map(price_name, vars(self).values())
        )
        return f"the lowest cost per row, at {alarm} a false alarm and {miss} a miss"

    @property
    def break_even(self) -> Any:
        """The Bayes threshold, the cheapest for calibrated scores (Elkan, 2001).

        Examples
        --------
        >>> lab.MinCost(false_positive=10, false_negative=70).break_even
        0.125
        """
        if any(isinstance(price, str) for price in vars(self).values()):
            raise ValueError("break_even needs the prices, and not a column's name.")
        return self.false_positive / (self.false_positive + self.false_negative)

    def total(self, counts: Confusion) -> Any:
        if isinstance(counts, Priced):
            return counts.cost
        if self.row_prices:
            raise ValueError(
                "Costs from a column give each row its own threshold, so no single one "
                "is best. Use audit or compare, or give one number for each cost."
            )
        return self.false_positive * counts.fp + self.false_negative * counts.fn

    def value(self, counts: Confusion) -> Any:
        return self.total(counts) / counts.rows


@dataclass(frozen=True)
class RecallAtLeast(Goal):
    """Goal: the highest precision with a recall of `r` or more.

    `choose_threshold` meets the minimum on the rows that it gets, so on new rows it
    holds about half the time. `compare` leaves a margin, for nine times in ten.
    """

    r: float
    quantity = "precision"

    def __post_init__(self) -> None:
        _check_positive("The minimum recall", self.r, 1)

    @property
    def aim(self) -> str:
        return f"the highest precision with a recall of at least {self.r:g}"

    def value(self, counts: Confusion) -> Any:
        return counts.precision

    def allows(self, counts: Confusion) -> Any:
        return counts.recall >= self.r


@dataclass(frozen=True)
class PrecisionAtLeast(Goal):
    """Goal: the highest recall with a precision of `p` or more.

    `choose_threshold` meets the minimum on the rows that it gets, so on new rows it
    holds about half the time. `compare` leaves a margin, for nine times in ten.
    """

    p: float
    quantity = "recall"

    def __post_init__(self) -> None:
        _check_positive("The minimum precision", self.p, 1)

    @property
    def aim(self) -> str:
        return f"the highest recall with a precision of at least {self.p:g}"

    def value(self, counts: Confusion) -> Any:
        return counts.recall

    def allows(self, counts: Confusion) -> Any:
        allowed = counts.precision >= self.p
        if not allowed.any():
            raise UnreachableGoal(
                f"No threshold reaches a precision of {self.p:g}; the best is "
                f"{np.nanmax(counts.precision):.3f}. Lower the minimum."
            )
        return allowed


@dataclass(frozen=True)
class FlagAtMost(Goal):
    """Goal: the highest recall while flagging at most `share` of the rows.

    A model from `compare` also holds each batch of new rows to that share.
    """

    share: float
    quantity = "recall"

    def __post_init__(self) -> None:
        _check_positive("share", self.share, 1)

    @property
    def aim(self) -> str:
        return (
            f"the highest recall while flagging at most {100 * self.share:g}% of rows"
        )

    @property
    def budget(self) -> float:
        return self.share

    def value(self, counts: Confusion) -> Any:
        return counts.recall

    def allows(self, counts: Confusion) -> Any:
        return counts.flagged / counts.rows <= self.share
