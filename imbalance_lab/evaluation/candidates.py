"""`Candidate`: a name and a pipeline. What is cross-validated is what is refitted."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from imblearn import FunctionSampler
from imblearn.pipeline import Pipeline
from sklearn.base import clone
from sklearn.ensemble import StackingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.utils import get_tags

from ..resampling.stages import only_picks, synthesises
from ..resampling.strategies import Strategy
from ..resampling.table_sampler import TableSampler, check_declared_categories
from ..tables.dataset import Dataset
from ..validation.estimators import comes_from, parts, seeded
from . import guards, pipelines
from .model_inputs import ModelInputs, base_models, is_booster, read_categories_by_type
from .model_step import ModelStep, label_seen_as_one
from .preparation import AsArray, AsDocuments, FillGaps, OneHot, Prepare, TextNames
from .thinning import ThinnedStep
from .weights import own_remedy, weight_argument

Steps = list[tuple[str, Any]]

_BOOSTERS_REFUSE = '[]<{}":, '


@dataclass(frozen=True, eq=False)
class Candidate:
    """An unfitted pipeline of preparation, sampler and model; or why there is none."""

    name: str
    model: str | None  # None where the caller gave one classifier, with no name
    strategy: str
    is_plain: bool
    pipeline: Any
    refusal: str = ""


def _settled(estimator: Any, random_state: int) -> Any:
    """Return a copy that leaves nothing to chance, or to the number of cores."""
    estimator = seeded(estimator, random_state)
    for part in parts(estimator):
        if is_booster(part):
            part.set_params(n_jobs=1)  # they would take every core in every worker
        if comes_from(part, "lightgbm") and not {"verbose", "verbosity"} & set(
            part.get_params()
        ):
            part.set_params(verbose=-1)
        if isinstance(part, StackingClassifier) and part.final_estimator is None:
            # Its default, without which it denies having scores until it is fitted.
            part.set_params(final_estimator=LogisticRegression())
    return estimator


def _sampling(strategy: Strategy, data: Dataset, **options: Any) -> Steps:
    if not strategy.samplers:
        return []
    return [("sample", TableSampler(strategy.samplers, data.pos_label, **options))]


def _for_sparse_rows(estimator: Any, strategy: Strategy, data: Dataset) -> Steps:
    steps = _sampling(strategy, data)
    if not pipelines.has_pipeline(estimator) and not all(
        get_tags(model).input_tags.sparse for model in base_models(estimator)
    ):
        steps.append(("array", AsArray()))
    return [*steps, ("model", estimator)]


def _for_bare_model(estimator: Any, strategy: Strategy, data: Dataset) -> Steps:
    """Prepare the rows as far as the model needs, and no further."""
    needs = ModelInputs.of(estimator, data.features)
    prepare = (
        "prepare",
        Prepare(needs.fill, needs.scale, needs.codes, not needs.one_hot),
    )
    if any(isinstance(sampler, FunctionSampler) for sampler in strategy.samplers):
        steps = [*_sampling(strategy, data), prepare]  # it works in real units
    else:
        steps = [prepare, *_sampling(strategy, data, scale=not needs.scale)]
    if needs.one_hot:
        return [*steps, ("encode", OneHot()), ("model", estimator)]
    estimator = clone(estimator)
    read_categories_by_type(estimator)
    refused = _BOOSTERS_REFUSE if any(map(is_booster, parts(estimator))) else ""
    return [*steps, ("name", TextNames(refused)), ("model", estimator)]


def _for_pipeline(estimator: Any, strategy: Strategy, data: Dataset) -> Steps:
    """Leave a pipeline its caller's columns and units."""
    frame = data.features
    codes = pipelines.encoded_columns(estimator, frame)
    steps: Steps = (
        [] if pipelines.handles_gaps(estimator) else [("fill", FillGaps(codes))]
    )
    form: Steps = [] if data.form == "frame" else [("array", AsArray())]
    if data.form == "documents" or pipelines.takes_documents(estimator):
        guards.check_one_text_column(frame)
        form = [("documents", AsDocuments())]
    if pipelines.vectorisers(estimator) and not all(map(only_picks, strategy.samplers)):
        # Texts have neighbours only once they are numbers.
        guards.check_sampler_fits_in(estimator)
        *own, (_, model) = pipelines.flat_steps(estimator)
        return [*steps, *form, *own, *_sampling(strategy, data), ("model", model)]
    if any(map(synthesises, strategy.samplers)):
        pipelines.check_selectors(estimator, frame, codes)
    sampling = _sampling(strategy, data, categorical=codes)
    return [*steps, *sampling, *form, ("model", estimator)]


def make_pipeline(
    estimator: Any,
    strategy: Strategy,
    data: Dataset,
    kept: tuple[float, float] | None = None,
    random_state: int = 0,
) -> Any:
    """Join a model and a strategy. This looks at the columns, and learns nothing."""
    if data.form == "sparse":
        steps = _for_sparse_rows(estimator, strategy, data)
    elif pipelines.has_pipeline(estimator):
        steps = _for_pipeline(estimator, strategy, data)
    else:
        steps = _for_bare_model(estimator, strategy, data)
    name, model = steps[-1]
    settings = model, label_seen_as_one(model, data.classes.tolist()), strategy.weighted
    last = ModelStep(*settings)
    if kept or (data.negative_weight != 1 and hasattr(model, "predict_proba")):
        kept = kept or (1, 1)
        odds = kept[0] / kept[1] / data.negative_weight
        # A remedy sets a prevalence of its own, so then there is none to go back to.
        odds = odds if strategy.is_plain and not own_remedy(model) else 1
        last = ThinnedStep(*settings, kept, odds, data.pos_label, random_state)
    return Pipeline([*steps[:-1], (name, last)])


def make_candidates(
    model: str | None,
    estimator: Any,
    strategies: Mapping[str, Strategy],
    data: Dataset,
    random_state: int,
    were_named: bool,
    kept: tuple[float, float] | None = None,
) -> list[Candidate]:
    """Make a candidate of each strategy, or record why it is not run.

    A strategy that would validate on resampled rows is an error if the caller named
    it, and is left out otherwise.
    """
    estimator = _settled(estimator, random_state)
    candidates: list[Candidate] = []
    guards.check_estimator(estimator)
    guards.check_nesting(estimator, data)
    if data.form != "sparse" and not pipelines.has_pipeline(estimator):
        guards.check_categories(data)
    if data.weights is not None:
        weight_argument(estimator)
    if data.costs is not None and not hasattr(estimator, "predict_proba"):
        raise ValueError(
            f"Costs from a column need probabilities, and {type(estimator).__name__} "
            "gives none. Wrap it in CalibratedClassifierCV."
        )
    remedy = own_remedy(estimator)
    for key, strategy in strategies.items():
        pipeline, refusal = None, ""
        try:
            if remedy and not strategy.is_plain:
                raise ValueError(
                    f"the model is already {remedy}, so this would correct it twice. "
                    "Pass the model without that to compare strategies."
                )
            check_declared_categories(strategy.samplers, data.features)
            if not all(map(only_picks, strategy.samplers)):
                guards.check_no_dates(data)
            pipeline = make_pipeline(estimator, strategy, data, kept, random_state)
            guards.check_nesting(pipeline, data)
        except ValueError as error:
            is_leak = isinstance(error, guards.ValidatesOnResampledRows)
            if strategy.is_plain or (is_leak and were_named):
                raise
            refusal = f"not run: {error}"
        name = key
        if model is not None:
            is_first_plain = strategy.is_plain and not any(
                c.is_plain for c in candidates
            )
            name = model if is_first_plain else f"{model}+{key}"
        candidates.append(
            Candidate(name, model, key, strategy.is_plain, pipeline, refusal)
        )
    return candidates
