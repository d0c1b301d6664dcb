"""The seven named strategies, and any sampler, as a sequence of seeded stages."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from imblearn.combine import SMOTEENN, SMOTETomek
from imblearn.over_sampling import SMOTE, RandomOverSampler
from imblearn.under_sampling import (
    EditedNearestNeighbours,
    RandomUnderSampler,
    TomekLinks,
)
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from .nesting import parts

STRATEGIES = ("none", "ros", "smote", "rus", "enn", "smoteenn", "class_weight")

_SAMPLERS = {
    "ros": RandomOverSampler,
    "smote": SMOTE,
    "rus": RandomUnderSampler,
    "enn": EditedNearestNeighbours,
    "smoteenn": SMOTEENN,
}


@dataclass(frozen=True)
class Strategy:
    """Samplers to run in order, and whether the model then weights its classes."""

    stages: tuple[Any, ...] = ()
    weighted: bool = False

    @property
    def is_plain(self) -> bool:
        return not (self.stages or self.weighted)


def seeded(estimator: Any, random_state: int) -> Any:
    """Return a copy in which every seed that the caller left open is set."""
    copy = clone(estimator)
    for part in parts(copy):
        if part.get_params(deep=False).get("random_state", 0) is None:
            part.set_params(random_state=random_state)
    return copy


def _two_stages(combined: Any) -> tuple[Any, Any]:
    """Unpack SMOTEENN or SMOTETomek, passing on the seed and ratio that it ignores."""
    smote = SMOTE() if combined.smote is None else clone(combined.smote)
    if smote.sampling_strategy == "auto":
        smote.set_params(sampling_strategy=combined.sampling_strategy)
    if isinstance(combined, SMOTEENN):
        cleaner = combined.enn or EditedNearestNeighbours(sampling_strategy="all")
    else:
        cleaner = combined.tomek or TomekLinks(sampling_strategy="all")
    return smote, cleaner


def _stages(sampler: Any, random_state: int) -> tuple[Any, ...]:
    if isinstance(sampler, Pipeline):
        pieces = [step for _, step in sampler.steps]
    elif isinstance(sampler, SMOTEENN | SMOTETomek):
        pieces = list(_two_stages(sampler))
        if sampler.random_state is not None:
            random_state = sampler.random_state
    elif hasattr(sampler, "fit_resample") and not isinstance(sampler, type):
        return (seeded(sampler, random_state),)
    else:
        raise ValueError(
            f"A strategy must be one of {', '.join(map(repr, STRATEGIES))}, or an "
            f"imbalanced-learn sampler, got {sampler!r}."
        )
    return tuple(stage for piece in pieces for stage in _stages(piece, random_state))


def as_strategy(choice: Any, random_state: int) -> Strategy:
    """Resolve a name, a sampler, or a pipeline of samplers."""
    if isinstance(choice, str):
        if choice in ("none", "class_weight"):
            return Strategy(weighted=choice == "class_weight")
        if choice in _SAMPLERS:
            choice = _SAMPLERS[choice]()
    return Strategy(_stages(choice, random_state))


def as_strategies(
    choices: Iterable[str] | Mapping[str, Any] | None, random_state: int
) -> dict[str, Strategy]:
    """Resolve the `strategies` argument of `compare`."""
    if choices is None:
        choices = STRATEGIES
    if not isinstance(choices, Mapping):
        is_list = isinstance(choices, Iterable) and not isinstance(choices, str)
        names: list[Any] = list(choices) if is_list else [choices]
        if not all(isinstance(name, str) for name in names):
            raise ValueError(
                "To compare samplers of your own, name them: "
                'strategies={"none": "none", "mine": sampler}.'
            )
        choices = {name: name for name in names}
    if not all(isinstance(name, str) for name in choices):
        raise ValueError(f"Strategies must be named with text, got {list(choices)}.")
    if not choices:
        raise ValueError(f"strategies is empty; choose from {STRATEGIES}.")
    return {name: as_strategy(choice, random_state) for name, choice in choices.items()}
