"""Walk through the estimators inside an estimator, and those that a search will try."""

from collections.abc import Iterator, Mapping
from copy import copy
from typing import Any

from sklearn.base import clone
from sklearn.model_selection import ParameterGrid

# The settings that make a model hold out rows of its own.
_HOLDING_OUT = ("early_stopping", "n_iter_no_change", "probability")
_DRAWS = 1000


def is_estimator(value: Any) -> bool:
    return hasattr(value, "get_params") and not isinstance(value, type)


def comes_from(estimator: Any, *libraries: str) -> bool:
    """Say whether an estimator, or a class it inherits from, is a library's."""
    return any(
        kind.__module__.startswith(libraries) for kind in type(estimator).__mro__
    )


def _grids(part: Any) -> list[dict[str, list[Any]]]:
    """Return a search's lists of choices; a distribution gives its two extremes."""

    def listed(choices: Any) -> list[Any]:
        if not hasattr(choices, "rvs"):
            return list(choices)
        draws = choices.rvs(size=_DRAWS, random_state=0)
        return [draws.min(), draws.max()]

    grids = getattr(part, "param_grid", getattr(part, "param_distributions", []))
    return [
        {
            name: listed(choices)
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


def settings(estimator: Any) -> Iterator[tuple[str, Any]]:
    """Yield the name and value of each setting, at any depth and in any grid."""
    for part in parts(estimator):
        yield from part.get_params(deep=False).items()
        for grid in _grids(part):
            for path, choices in grid.items():
                yield from ((path.rpartition("__")[2], choice) for choice in choices)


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
            for chosen in ParameterGrid(structural) if structural else ():
                yield clone(search.estimator).set_params(**clone(chosen, safe=False))


def fitted_parts(value: Any, seen: set[int] | None = None) -> Iterator[Any]:
    """Yield every estimator that a fitted one holds, learned copies included."""
    seen = set() if seen is None else seen
    if id(value) in seen:
        return
    seen.add(id(value))
    if is_estimator(value):
        yield value
    if isinstance(value, Mapping):
        children = list(value.values())
    elif isinstance(value, list | tuple):
        children = list(value)
    elif is_estimator(value) or comes_from(value, "sklearn.calibration"):
        children = list(vars(value).values())
    else:
        return
    for child in children:
        yield from fitted_parts(child, seen)


def seeded_splitter(cv: Any, random_state: int) -> Any:
    """Return a splitter that always shuffles alike. The caller's is left as it is."""
    if getattr(cv, "random_state", 0) is None:
        cv = copy(cv)
        cv.random_state = random_state
    return cv


def seeded(estimator: Any, random_state: int) -> Any:
    """Return a copy in which every seed that the caller left open is set."""
    estimator = clone(estimator)
    for part in parts(estimator):
        given = part.get_params(deep=False)
        if given.get("random_state", 0) is None:
            part.set_params(random_state=random_state)
        if "cv" in given:
            part.set_params(cv=seeded_splitter(given["cv"], random_state))
    return estimator
