"""Walk through the estimators inside an estimator, and those that a search will try."""

from collections.abc import Iterator, Mapping
from typing import Any

from sklearn.base import clone
from sklearn.model_selection import ParameterGrid

# The settings that make a model hold out rows of its own.
_HOLDING_OUT = ("early_stopping", "n_iter_no_change", "probability")


def is_estimator(value: Any) -> bool:
    return hasattr(value, "get_params") and not isinstance(value, type)


def _grids(part: Any) -> list[dict[str, list[Any]]]:
    """Return a search's lists of choices; a distribution is given one draw."""
    grids = getattr(part, "param_grid", getattr(part, "param_distributions", []))
    return [
        {
            name: [choices.rvs(random_state=0)]
            if hasattr(choices, "rvs")
            else list(choices)
            for name, choices in grid.items()
            if hasattr(choices, "rvs") or hasattr(choices, "__iter__")
        }
        for grid in ([grids] if isinstance(grids, Mapping) else grids)
    ]


def parts(estimator: Any) -> Iterator[Any]:
    """Yield an estimator, every estimator nested in it, and every one in a grid."""
    nested = filter(is_estimator, estimator.get_params(deep=True).values())
    for part in (estimator, *nested):
        yield part
        for grid in _grids(part):
            for choices in grid.values():
                for choice in filter(is_estimator, choices):
                    yield from parts(choice)


def variants(estimator: Any) -> Iterator[Any]:
    """Yield an estimator, then each model of another make-up that its searches fit."""
    yield estimator
    for search in parts(estimator):
        for grid in _grids(search):
            structural = {
                name: choices
                for name, choices in grid.items()
                if name.endswith(_HOLDING_OUT) or any(map(is_estimator, choices))
            }
            for settings in ParameterGrid(structural) if structural else ():
                yield clone(search.estimator).set_params(**clone(settings, safe=False))


def seeded(estimator: Any, random_state: int) -> Any:
    """Return a copy in which every seed that the caller left open is set."""
    copy = clone(estimator)
    for part in parts(copy):
        if part.get_params(deep=False).get("random_state", 0) is None:
            part.set_params(random_state=random_state)
    return copy
