"""The seven named strategies, and any sampler, as a sequence of seeded stages."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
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

from ..validation.estimators import seeded


@dataclass(frozen=True)
class Strategy:
    """Samplers to run in order, and whether the model then weights its classes."""

    samplers: tuple[Any, ...] = ()
    weighted: bool = False
    lesson: str = ""
    in_words: str = ""  # for a reader who has not met it
    # Given the rare class's share: the pairs of rows compared, as a share of all pairs.
    search: Callable[[float], float] | None = None
    growth: float = 1  # about how many times longer a fit takes

    @property
    def is_plain(self) -> bool:
        return not (self.samplers or self.weighted)


NAMED = {
    "none": Strategy(lesson="09-threshold-tuning", in_words="no remedy"),
    "ros": Strategy(
        (RandomOverSampler(),),
        lesson="03-random-oversampling",
        in_words="random oversampling: copies of positives",
        growth=2,
    ),
    "smote": Strategy(
        (SMOTE(),),
        lesson="04-smote",
        in_words="SMOTE: made-up positives between real ones",
        search=lambda rare: 6 * rare**2,
        growth=2,
    ),
    "rus": Strategy(
        (RandomUnderSampler(),),
        lesson="05-undersampling",
        in_words="random undersampling: fewer negatives",
        growth=0.5,
    ),
    "enn": Strategy(
        (EditedNearestNeighbours(),),
        lesson="06-enn",
        in_words="edited nearest neighbours: no negatives next to positives",
        search=lambda rare: min(1, 7 * rare),
    ),
    "smoteenn": Strategy(
        (SMOTEENN(),),
        lesson="07-smoteenn",
        in_words="SMOTE, then edited nearest neighbours",
        search=lambda rare: 6 * rare**2 + 2 * (1 - rare) ** 2,
        growth=2,
    ),
    "class_weight": Strategy(
        weighted=True,
        lesson="08-class-weight",
        in_words="class weights: positives count for more",
    ),
}
STRATEGIES = tuple(NAMED)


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
    is_named = isinstance(choice, str) and choice in NAMED
    strategy = NAMED[choice] if is_named else Strategy((choice,))
    stages = [part for s in strategy.samplers for part in _stages(s, random_state)]
    return replace(strategy, samplers=tuple(stages))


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
