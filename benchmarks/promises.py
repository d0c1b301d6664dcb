"""Whether what `compare` says of a sample is true of new rows."""

from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

import imbalance_lab as lab
from imbalance_lab.auditing.probabilities import misplaced_share
from imbalance_lab.evaluation import contest
from imbalance_lab.evaluation.differences import ranking_differences
from imbalance_lab.metrics.confusion import Confusion
from imbalance_lab.metrics.rates import rates
from imbalance_lab.metrics.truth import Truth

from .populations import POPULATIONS, sample
from .timing import show

# Only the simulated tables have rows enough to judge a sample of 600 positives.
SETTINGS = [(table, positives) for positives in (30, 150) for table in POPULATIONS]
SETTINGS += [("clusters", 600), ("curved", 600)]
SEEDS = range(300, 350)  # none of which the method was developed on
GOALS = {
    "F1": lab.MaxF(),
    "cost": lab.MinCost(1, 10),
    "recall": lab.RecallAtLeast(0.8),
    "precision": lab.PrecisionAtLeast(0.4),
}
PAIRS = {
    "logistic": ["forest", "boosting", "logistic+rus"],
    "forest": ["boosting", "forest+rus"],
    "boosting": ["boosting+rus"],
}
Rows = list[dict[str, Any]]


def small_models() -> dict[str, Any]:
    """Return the default models with a quarter of the trees, to afford many samples."""
    models = lab.default_models()
    models["forest"].set_params(n_estimators=25)
    models["boosting"].set_params(max_iter=25, learning_rate=0.25, max_bins=32)
    return models


def delivered(result: Any, X: Any, y: Any, name: str | None = None) -> dict[str, Any]:
    """Measure a final model on new rows."""
    model = result.refit(name)
    scores = model.predict_proba(X)[:, 1]
    return {
        "roc_auc": lab.roc_auc(y, scores),
        "average_precision": lab.average_precision(y, scores),
        "misplaced": misplaced_share(Truth(y == 1), scores),
    } | rates(Confusion.of(y == 1, scores >= model.threshold), result.goal)


def held(result: Any, truth: dict[str, Any]) -> dict[str, bool]:
    expected = result.expected.dropna()
    return {n: low <= truth[n] <= high for n, _, low, high in expected.itertuples()}


def _differences(result: Any, new: tuple[Any, Any]) -> tuple[Rows, Rows]:
    """Set intervals beside the truth: those that are reported, and fixed pairs'."""
    truth = pd.DataFrame({n: delivered(result, *new, n) for n in result.scores}).T
    gap = truth - truth.loc[result.baseline]
    reported = [
        {"pair": (result.baseline, name), "measure": measure, "gap": gap[measure][name]}
        | row.to_dict()
        for measure in ("average_precision", "goal_value")
        for name, row in result.differences(measure).drop(result.baseline).iterrows()
    ]
    fixed = []
    for baseline, names in PAIRS.items():
        results = {n: result._outcome.results[n] for n in [baseline, *names]}
        table = ranking_differences(results, baseline)
        gaps = truth["average_precision"] - truth["average_precision"][baseline]
        fixed += [
            {"pair": (baseline, n), "gap": gaps[n]} | table.loc[n].to_dict()
            for n in names
        ]
    return reported, fixed


def trial(table: str, positives: int, seed: int) -> dict[str, Rows]:
    rows, new = sample(table, positives, seed)
    fits: list[Any] = []
    cross_fit = contest.cross_fit

    def once(
        *arguments: Any,
    ) -> Any:  # with named strategies, no fit depends on the goal
        fits.append(fits[0] if fits else cross_fit(*arguments))
        return fits[0]

    found: dict[str, Rows] = {"promises": []}
    for name, goal in GOALS.items():
        with patch.object(contest, "cross_fit", once):
            result = lab.compare(
                small_models(),
                *rows,
                strategies=["none", "rus"],
                goal=goal,
                n_jobs=1,
                random_state=seed,
            )
        if name == "F1":
            found["reported"], found["fixed"] = _differences(result, new)
        if result.expected["estimate"].isna()["recall"]:
            continue
        try:
            truth = delivered(result, *new)
        except lab.UnreachableGoal:
            continue
        doubts = ("cannot be promised", "do not rely", "no clear sign")
        found["promises"].append(
            {
                "goal": name,
                "held": held(result, truth),
                "truth": truth,
                "bonus": result.expected["estimate"]["goal_value"]
                - truth["goal_value"],
                "width": np.ptp(result.expected.loc["goal_value"]),
                "is_promised": not any(words in result.advice for words in doubts),
                "gives_probabilities": result.gives_probabilities,
            }
        )
    setting = {"table": table, "positives": positives, "seed": seed}
    return {kind: [setting | row for row in each] for kind, each in found.items()}


def _share(marks: Any) -> str:
    return f"{np.mean(marks):.1%}" if len(marks) else ""


def _method_gaps(reported: pd.DataFrame) -> pd.Series:
    """Average each pair's true gap over the samples, whichever was the baseline."""
    setting = ["positives", "table", "measure"]
    rows = reported.assign(name=reported["pair"].str[1])
    wide = rows.pivot(index=[*setting, "seed"], columns="name", values="gap")
    means = wide.fillna(0).groupby(level=setting).mean()  # the baseline's gap is 0
    return reported.apply(
        lambda row: np.diff(means.loc[tuple(row[setting]), list(row["pair"])])[0],
        axis=1,
    )


def show_verdicts(reported: pd.DataFrame, fixed: pd.DataFrame) -> None:
    pairs = fixed.groupby(["positives", "table", "pair"])
    fixed["mean gap"] = pairs["gap"].transform("mean")
    truths = {"methods": _method_gaps(reported), "models": reported["gap"]}
    covers = pd.DataFrame(
        {n: t.between(reported["low"], reported["high"]) for n, t in truths.items()}
    )
    measure = reported["measure"].map({"average_precision": "AP", "goal_value": "F1"})
    table = covers.groupby([reported["positives"], reported["table"], measure]).mean()
    table = table.unstack().swaplevel(axis=1).sort_index(axis=1).map("{:.1%}".format)
    table.columns = table.columns.map(", ".join)
    show("Intervals on a difference", table.reset_index().to_dict("records"))

    large = fixed.query("positives == 150 and abs(`mean gap`) >= 0.04")
    sizes = pd.cut(large["mean gap"].abs(), [0.04, 0.06, 0.1, 1], include_lowest=True)
    parts = [("all", large), *large.groupby(sizes.astype(str))]
    show(
        "Gaps found with 150 positives",
        (
            {
                "true gap": size,
                "mean": f"{part['mean gap'].abs().mean():.3f}",
                "tests": len(part),
                "found": _share(_is_found(part)),
            }
            for size, part in parts
        ),
    )


def _is_found(pairs: pd.DataFrame) -> Any:
    return np.where(pairs["mean gap"] > 0, pairs["low"] > 0, pairs["high"] < 0)


def show_promises(promises: pd.DataFrame) -> None:
    is_held, truth = (pd.DataFrame(promises[c].tolist()) for c in ("held", "truth"))
    is_held, by_size = is_held.astype(float), promises["positives"]
    coverage = is_held.groupby(by_size).mean().map("{:.1%}".format)
    worst = is_held.groupby([by_size, promises["table"]]).mean().min(axis=1)
    f1 = promises.query("goal == 'F1'").groupby("positives")
    coverage["worst table and row"] = worst.groupby(level=0).min().map("{:.1%}".format)
    coverage["F1, estimate less truth"] = f1["bonus"].mean().map("{:+.3f}".format)
    coverage["F1, width"] = f1["width"].mean().map("{:.2f}".format)
    show(
        "`expected` holds the delivered model",
        coverage.reset_index().to_dict("records"),
    )

    rows = []
    for rate, floor in [
        ("recall", GOALS["recall"].r),
        ("precision", GOALS["precision"].p),
    ]:
        for positives, part in promises.query("goal == @rate").groupby("positives"):
            samples = len(SEEDS) * sum(size == positives for _, size in SETTINGS)
            reached = truth[rate][part.index[part["is_promised"]]]
            rows.append(
                {
                    "floor": f"{rate} {floor}",
                    "positives": positives,
                    "promised": f"{len(reached)} of {samples}",
                    "held": _share(reached >= floor),
                    "mean reached": f"{reached.mean():.2f}",
                }
            )
    show("Floors", rows)

    groups = truth["misplaced"].groupby([by_size, promises["gives_probabilities"]])
    table = groups.agg(results="size", median="median", top=lambda e: e.quantile(0.95))
    show(
        "Probabilities: the error on new rows",
        table.round(2).reset_index().to_dict("records"),
    )


def run_trials() -> dict[str, pd.DataFrame]:
    trials = Parallel(-1)(
        delayed(trial)(table, positives, seed)
        for table, positives in SETTINGS
        for seed in SEEDS
    )
    return {k: pd.DataFrame([row for t in trials for row in t[k]]) for k in trials[0]}


def main() -> None:
    found = run_trials()
    show_verdicts(found["reported"], found["fixed"])
    show_promises(found["promises"])
