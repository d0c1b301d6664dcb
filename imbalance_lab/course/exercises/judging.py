"""What a judge is written with: call the answer, compare, and choose the hint."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.model_selection import StratifiedKFold, cross_val_predict

Judge = Callable[[Any], None]

JUDGES: dict[str, Judge] = {}
NOT_STARTED = "Not started yet. Replace the ... with your code and run this cell again."


class Wrong(Exception):
    """The answer fails; the message is a hint."""


class Untouched(Exception):
    """The answer is still the starter."""


def exercise(judge: Judge) -> Judge:
    """Register a judge under its own name."""
    JUDGES[judge.__name__] = judge
    return judge


def unfixed(symptom: str) -> Untouched:
    """Describe a planted bug by what it does, and leave the cause to be found."""
    return Untouched(f"The bug is still there. A clue: {symptom}")


def run(function: Any, *arguments: Any) -> Any:
    """Call a student's function on copies, so that it cannot alter the evidence."""
    if function is ...:
        raise Untouched(NOT_STARTED)
    if not callable(function):
        raise Wrong("Pass the function itself, with no brackets after its name.")
    try:
        result = function(*deepcopy(arguments))
    except Exception as error:
        kinds = ", ".join(type(argument).__name__ for argument in arguments)
        passed = f" (The check passed it: {kinds}.)" if kinds else ""
        raise Wrong(
            f"It raised {type(error).__name__}: {str(error)[:200]}{passed}"
        ) from error
    if result is ...:
        raise Untouched(NOT_STARTED)
    if result is None:
        raise Wrong(
            "It returned nothing. End it with `return`; printing is not enough."
        )
    return result


def numbers(result: Any, shape: tuple[int, ...] | None = None) -> NDArray[np.float64]:
    """Read a result as numbers, in any container."""
    try:
        values = np.asarray(result, dtype=np.float64)
    except (TypeError, ValueError):
        raise Wrong(f"It should return numbers, but gave {result!r:.80}.") from None
    if shape is not None and values.shape != shape:
        if values.size == 1 == np.prod(shape):
            return values.reshape(shape)
        wanted, got = (" by ".join(map(str, s)) or "1" for s in (shape, values.shape))
        raise Wrong(f"It should return {wanted} number(s), but gave {got}.")
    return values


def _written(values: Any, start: int) -> str:
    """Show up to six values, from the place where they go wrong."""
    texts = [f"{value:,.6g}" for value in np.round(np.ravel(values), 3)]
    if len(texts) <= 6:
        return texts[0] if len(texts) == 1 else f"[{', '.join(texts)}]"
    before = "..., " if start else ""
    after = ", ..." if len(texts) > start + 6 else ""
    return f"[{before}{', '.join(texts[start : start + 6])}{after}]"


def expect(
    result: Any,
    right: Any,
    case: str,
    mistakes: Mapping[str, Any] | None = None,
    *,
    bug: Any = None,
    tolerance: float = 1e-6,
    otherwise: str = "",
) -> None:
    """Compare a result with the right one, then with those of known mistakes.

    `case` describes the input, and opens the message. `mistakes` maps each hint to
    the result that calls for it. `bug` is the result of a find-the-bug starter.
    `otherwise` is the hint for any other result.
    """
    values = numbers(result, np.shape(right))

    def matches(other: Any) -> bool:
        return other is not None and np.allclose(
            values, np.asarray(other, dtype=float), 0, tolerance, equal_nan=True
        )

    if matches(right):
        return
    about = "about " if tolerance > 1e-3 else ""
    start = int(np.isclose(values, right, 0, tolerance, equal_nan=True).argmin())
    gave, wanted = _written(values, start), _written(right, start)
    symptom = f"it gave {gave}, and should give {about}{wanted}."
    if matches(bug):
        raise unfixed(f"{case[0].lower()}{case[1:]}, {symptom}")
    hint = next(
        (hint for hint, wrong in (mistakes or {}).items() if matches(wrong)), otherwise
    )
    raise Wrong(f"{case}, {symptom} {hint}".strip())


def rare_table(
    rows: int = 600, positives: int = 48, gap: float = 1.0
) -> tuple[pd.DataFrame, pd.Series]:
    """Make three columns in different units; positives lie `gap` higher in each."""
    rng = np.random.default_rng(rows)
    y = pd.Series(rng.permutation(rows) < positives, dtype="int64", name="label")
    X = (rng.normal(size=(rows, 3)) + gap * y.to_numpy()[:, None]) * [1, 50, 0.02]
    return pd.DataFrame(X, columns=["a", "b", "c"]), y


def five_folds() -> Any:
    return StratifiedKFold(5, shuffle=True, random_state=1)


def held_out_scores(model: Any, X: Any, y: Any) -> NDArray[np.float64]:
    """Score every row out of fold, on `five_folds`."""
    scores = cross_val_predict(model, X, y, cv=five_folds(), method="predict_proba")
    return np.asarray(scores[:, 1])
