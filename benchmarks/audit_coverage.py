"""How often an audit's 95% intervals hold the values of the whole population."""

from functools import cache
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

import imbalance_lab as lab

from .timing import show

TRIALS, POPULATION, PREVALENCE = 300, 1_000_000, 0.05
POSITIVES, SEPARATIONS = (30, 300), (1.0, 2.5)
CASES = ["given threshold", "chosen threshold", "thinned", "weighted", "row costs"]
FAMILIES = {
    "areas": ["roc_auc", "average_precision"],
    "rates": ["precision", "recall", "flagged", "specificity", "prevalence"],
    "summaries": [
        "goal_value",
        "f1",
        "mcc",
        "balanced_accuracy",
        "lift",
        "net_benefit",
    ],
    "calibration": ["brier", "log_loss", "observed_over_expected"],
    "differences": ["roc_auc gap", "average_precision gap", "recall gap", "brier gap"],
}


def _rows(count: int, separation: float, seed: int) -> pd.DataFrame:
    """Draw calibrated scores, a noisier second score, and skewed amounts."""
    rng = np.random.default_rng(seed)
    y = rng.random(count) < PREVALENCE
    odds = separation * (rng.normal(separation * y) - separation / 2)
    odds += np.log(PREVALENCE / (1 - PREVALENCE))
    other = odds + rng.normal(0, separation / 2, count)
    scores = {"score": 1 / (1 + np.exp(-odds)), "other": 1 / (1 + np.exp(-other))}
    return pd.DataFrame({"y": y, **scores, "amount": rng.lognormal(4, 1, count)})


def _figures(rows: pd.DataFrame, **options: Any) -> tuple[pd.DataFrame, Any]:
    found = lab.audit(rows["y"], rows["score"], against=rows["other"], **options)
    gaps = found.against.rename(columns={"difference": "estimate"})
    table = pd.concat([found.metrics, gaps.add_suffix(" gap", axis=0)])
    return table, found.threshold


def _goal(case: str, rows: pd.DataFrame) -> lab.Goal:
    return lab.MinCost(10, rows["amount"]) if case == "row costs" else lab.MaxF()


def _setting(case: str, positives: int, separation: float) -> pd.Series:
    everyone = _rows(POPULATION, separation, TRIALS)

    @cache
    def truth(threshold: float) -> pd.Series:
        options = {"threshold": threshold, "goal": _goal(case, everyone)}
        if case == "chosen threshold":  # the second score is slow, and changes nothing
            found = lab.audit(everyone["y"], everyone["score"], **options)
            return found.metrics["estimate"]
        return _figures(everyone, **options)[0]["estimate"]

    held = []
    for seed in range(TRIALS):
        rows = _rows(int(positives / PREVALENCE), separation, seed)
        luck = np.random.default_rng([seed, 1]).random(len(rows))
        options: dict[str, Any] = {} if "chosen" in case else {"threshold": 0.15}
        if case == "thinned":
            rows, options["prevalence"] = rows[rows["y"] | (luck < 0.15)], PREVALENCE
        if case == "weighted":
            chance = np.clip(rows["amount"] / 60, 0.2, 1)
            rows = rows[luck < chance]
            options["sample_weight"] = 1 / chance[rows.index]
        found, threshold = _figures(rows, goal=_goal(case, rows), **options)
        real = truth(threshold).reindex(found.index)
        if case == "thinned":
            real["prevalence"] = np.nan  # it was given
        is_in = real.between(found["low"], found["high"])
        held.append(is_in.astype(float).where(found["estimate"].notna() & real.notna()))
    return pd.DataFrame(held).mean().rename((case, positives))


def main() -> None:
    settings = product(CASES, POSITIVES, SEPARATIONS)
    held = pd.DataFrame(Parallel(-1)(delayed(_setting)(*each) for each in settings))
    table = []
    for (case, positives), part in held.groupby(level=[0, 1], sort=False):
        cells = {name: part[rows].stack().dropna() for name, rows in FAMILIES.items()}
        table.append(
            {"case": case, "positives": positives}
            | {
                name: f"{100 * shares.min():.0f} to {shares.max():.0%}"
                for name, shares in cells.items()
                if len(shares)
            }
        )
    show("Coverage of an audit's intervals, from the worst measure to the best", table)
