"""Refuse, before any fit, a comparison that would fail or mislead."""

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from imblearn.pipeline import make_pipeline
from sklearn.base import clone, is_classifier
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline

from ..resampling.stages import rows_needed
from ..resampling.strategies import Strategy
from ..tables.dataset import Dataset
from ..tables.roles import holds_numbers
from ..validation.estimators import comes_from, parts, variants
from ..validation.features import check_category_count, numeric_columns
from ..validation.labels import Mask
from .pipelines import flat_steps, vectorisers
from .plan import Plan

# Documented under HistGradientBoostingClassifier's early_stopping="auto".
_AUTO_STOPPING_ROWS = 10_000


class ValidatesOnResampledRows(ValueError):
    """A model behind a sampler would hold out copies of its own training rows."""


def check_classifier(estimator: Any) -> None:
    if isinstance(estimator, type) or not (
        hasattr(estimator, "__sklearn_tags__") and is_classifier(estimator)
    ):
        raise ValueError(
            "estimator must be a scikit-learn classifier, such as "
            "LogisticRegression(), or a pipeline whose last step is one even before a "
            f"search; got {estimator!r}."
        )


def _check_pipeline(pipeline: Any) -> None:
    """Refuse what the libraries would, but with the way out."""
    before_last = [step for _, step in pipeline.steps[:-1]]
    if comes_from(pipeline, "imblearn"):
        if any(isinstance(step, Pipeline) for step in before_last):
            raise ValueError(
                "imbalanced-learn's Pipeline takes no pipeline as a middle step. List "
                "the inner one's steps in the outer one, as in "
                "make_pipeline(*inner, SMOTE(), model)."
            )
        return
    for step in before_last:
        if hasattr(step, "fit_resample"):
            raise ValueError(
                f"scikit-learn's Pipeline cannot run {type(step).__name__}. Build one "
                "flat pipeline with imblearn.pipeline.make_pipeline, or take the "
                "sampler out and pass it in strategies."
            )


def check_estimator(estimator: Any) -> None:
    """Refuse a classifier that cannot be refitted, or cannot rank rows."""
    for part in parts(estimator):
        if isinstance(part, Pipeline):
            _check_pipeline(part)
    if any(
        isinstance(p, FrozenEstimator) and is_classifier(p) for p in parts(estimator)
    ):
        raise ValueError(
            "A FrozenEstimator is never refitted, so it could be tested on its own "
            "training rows. Pass the unfitted model."
        )
    if not (
        hasattr(estimator, "predict_proba") or hasattr(estimator, "decision_function")
    ):
        raise ValueError(
            f"{type(estimator).__name__} has neither predict_proba nor "
            "decision_function, so it gives no scores to set a threshold on."
        )


def check_categories(data: Dataset) -> None:
    """Refuse numbers stored as text, and columns with too many values to encode."""
    for name, column in data.features.drop(
        columns=numeric_columns(data.features)
    ).items():
        if (strays := holds_numbers(column)) is not None:
            cause = f", because of {strays[:3]}" if strays else ""
            raise ValueError(
                f"Column {name!r} holds numbers as text{cause}. Use "
                'pd.to_numeric, or .astype("category") if they are codes.'
            )
        check_category_count(name, column.nunique(dropna=False))


def check_no_dates(data: Dataset) -> None:
    """Refuse to look for neighbours among dates that a pipeline has yet to read."""
    columns = data.features.items() if data.form == "frame" else ()
    if dates := [name for name, column in columns if column.dtype.kind == "M"]:
        raise ValueError(
            f"neighbours cannot be found while {dates[0]!r} is a date. Turn it into "
            "numbers before compare, or put the sampler inside the pipeline."
        )


def check_one_text_column(frame: Any) -> None:
    if frame.shape[1] != 1:
        raise ValueError(
            f"The pipeline starts with a vectoriser, which reads one column, but X has "
            f"{frame.shape[1]}. Pass the text column alone, or choose it with a "
            "ColumnTransformer."
        )


def check_sampler_fits_in(estimator: Any) -> None:
    """Refuse a text model with no place for a sampler between vectoriser and model."""
    if not isinstance(estimator, Pipeline) or vectorisers(flat_steps(estimator)[-1][1]):
        raise ValueError(
            "this sampler must run after the vectoriser, which is out of reach inside "
            "the estimator. Put the vectoriser first in a pipeline."
        )


def _fewest_in_training(rare: int, folds: int) -> int:
    """Rare rows left once the two fullest of evenly dealt folds are held out."""
    return rare - 2 * (rare // folds) - min(2, rare % folds)


def check_neighbours(
    strategies: Mapping[str, Strategy], positive: Mask, plan: Plan
) -> None:
    """Refuse if some training set has too few rare rows for a sampler's neighbours."""
    rare, kind = (
        (positive, "positives") if positive.mean() <= 0.5 else (~positive, "negatives")
    )
    total, folds = int(rare.sum()), len(plan.rounds)
    have = min(int(rare[plan.rows(*train)].sum()) for train in plan.fits())
    for name, strategy in strategies.items():
        needed = rows_needed(strategy.samplers[0]) if strategy.samplers else 1
        if have >= needed:
            continue
        enough = max(total + 1, needed)
        while _fewest_in_training(enough, folds) < needed:
            enough += 1
        ways = [f"at least {enough} {kind}, spread evenly over the folds"]
        if (
            total >= needed + 2
            and (more := math.ceil(2 * total / (total - needed))) <= total
        ):
            while _fewest_in_training(total, more) < needed:
                more += 1
            if more > folds:
                ways.append(f"cv={more}")
        if have > 1:
            ways.append(f"a sampler with k_neighbors={have - 1}")
        raise ValueError(
            f"Too few {kind} for {name!r}: it needs {needed} in every training set to "
            f"find {needed - 1} neighbours. With {total} {kind} and {folds} "
            f"folds, one held out to test and one to tune, only {have} remain. Use "
            f"{'; or '.join(ways)}; or leave that strategy out."
        )


def _check_behind_sampler(model: Any, is_large: Callable[[], bool]) -> None:
    for part in parts(model):
        name, settings = type(part).__name__, part.get_params(deep=False)
        if settings.get("probability") in (True,):
            raise ValidatesOnResampledRows(
                f"With probability=True, {name} cross-validates inside, so behind a "
                "sampler it would validate on resampled rows. Leave that setting out: "
                "a threshold works as well on its decision_function."
            )
        if "cv" in settings:
            raise ValidatesOnResampledRows(
                f"{name} cross-validates inside, so behind a sampler it would validate "
                "on resampled rows. Put the sampler after it if it is an encoder, and "
                "otherwise inside it, as in "
                "GridSearchCV(imblearn.pipeline.make_pipeline(SMOTE(), model), grid), "
                'and compare that with strategies=["none"].'
            )
        # Gradient boosting has no switch: setting the patience turns it on.
        stopping = settings.get(
            "early_stopping",
            settings.get("n_iter_no_change") and "subsample" in settings,
        )
        if isinstance(part, HistGradientBoostingClassifier) and stopping == "auto":
            stopping = is_large()
        if stopping:
            off = (
                "early_stopping=False"
                if "early_stopping" in settings
                else "n_iter_no_change=None"
            )
            raise ValidatesOnResampledRows(
                f"{name} would use early stopping, and behind a sampler it would "
                f"validate on resampled rows. Set {off}."
            )


def _is_large(steps: list[Any], data: Dataset) -> bool:
    """Say whether these steps leave enough rows to turn early stopping on."""
    try:
        y = clone(make_pipeline(*steps)).fit_resample(data.features, data.labels)[1]
    except Exception:
        return False  # the comparison will report this strategy as failed
    return len(y) > _AUTO_STOPPING_ROWS


def check_nesting(estimator: Any, data: Dataset) -> None:
    """Refuse a sampler ahead of a model that holds out rows of its own."""
    tried = (part for variant in variants(estimator) for part in parts(variant))
    for pipeline in (part for part in tried if isinstance(part, Pipeline)):
        steps = [step for _, step in pipeline.steps if hasattr(step, "get_params")]
        sampling: list[Any] = []
        for place, step in enumerate(steps):
            if hasattr(step, "fit_resample"):
                sampling = steps[: place + 1]
            elif sampling:
                _check_behind_sampler(step, partial(_is_large, sampling, data))
