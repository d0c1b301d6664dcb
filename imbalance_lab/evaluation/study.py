"""The procedure for a table: no unsettled leak, and later rows if they do worse."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import pandas as pd

from ..validation.wording import option
from .comparison import Comparison
from .forward import TooFewInTime
from .inspection import Inspection
from .later_rows import how_worse

# Runs `compare` on a table's rows: with this time, and with only the plain models?
Run = Callable[[Inspection, "pd.Series | None", bool], Comparison]


def _figures(result: Comparison) -> str:
    estimate = result.expected["estimate"]
    named = {
        "AUC": "roc_auc",
        "AP": "average_precision",
        result.goal.quantity: "goal_value",
    }
    return ", ".join(
        f"{word} {estimate[row]:.3f}"
        for word, row in named.items()
        if pd.notna(estimate[row])
    )


@dataclass(frozen=True, eq=False)
class Study:
    """The comparison to act on, the rows behind it, and the others that were run."""

    data: Inspection
    result: Comparison
    is_in_time_order: bool
    shuffled: Comparison | None = None  # these two if both were run
    later: Comparison | None = None
    how_worse: str = ""
    untested: str = ""  # why later rows could not be tested
    suspects: tuple[str, ...] = ()  # they give the target away, and were left out
    with_suspects: Comparison | None = None

    @property
    def tested_on(self) -> str:
        return "later rows" if self.is_in_time_order else "shuffled folds"

    @property
    def remarks(self) -> list[str]:
        """Say what the figures rest on, and what the other comparisons gave."""
        lines = []
        if self.with_suspects is not None:
            lines.append(
                f"These figures leave out {', '.join(map(repr, self.suspects))}, for "
                f"giving the target away: {_figures(self.result)}. With nothing left "
                f"out they are {_figures(self.with_suspects)}. Settle each column with "
                f"{option('drop')} or {option('keep')}."
            )
        if self.later is not None and self.shuffled is not None:
            later, shuffled = _figures(self.later), _figures(self.shuffled)
            lines.append(
                f"Later rows did worse than shuffled folds: {self.how_worse}. So the "
                f"choice and the figures come from later rows ({later})."
                if self.is_in_time_order
                else f"Later rows did not do clearly worse ({later}), so the figures "
                f"come from shuffled folds ({shuffled})."
            )
        if self.untested:
            lines.append(f"The figures come from shuffled folds. {self.untested}")
        return lines


def _in_the_safe_order(data: Inspection, run: Run, is_told: bool) -> Study:
    if is_told or data.time is None:
        return Study(data, run(data, data.time, False), data.time is not None)
    shuffled = run(data, None, False)
    try:
        later = run(data, data.time, False)
    except TooFewInTime as error:
        return Study(data, shuffled, False, untested=str(error))
    worse = how_worse(later, shuffled)
    # Either way the drift has been tested, so it is no longer a caution.
    shuffled = replace(shuffled, drift="")
    return Study(
        data, later if worse else shuffled, bool(worse), shuffled, later, worse
    )


def study(
    data: Inspection,
    without: Callable[[list[str]], Inspection],
    run: Run,
    is_told: bool,
) -> Study:
    """Compare on a table. `without` inspects it again, less some columns.

    `is_told` says that the caller has settled whether the rows are in time order.
    """
    suspects = list(data.giveaways)
    if not suspects or len(suspects) == data.X.shape[1]:
        return _in_the_safe_order(data, run, is_told)
    found = _in_the_safe_order(without(suspects), run, is_told)
    time = found.data.time if found.is_in_time_order else None
    return replace(found, suspects=tuple(suspects), with_suspects=run(data, time, True))
