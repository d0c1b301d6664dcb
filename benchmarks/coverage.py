"""How often each 95% interval contains the truth, on scores of several shapes."""

from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from scipy import optimize, stats

import imbalance_lab as lab

from .timing import show

TRIALS = 2000
BOOTSTRAP_TRIALS = 200

# Negatives are standard normal. Only order matters, so the positives' law is the shape.
SHAPES: dict[str, Callable[[float], Any]] = {
    "equal spread": lambda shift: stats.Normal(mu=shift),
    "positives 3 times wider": lambda shift: stats.Normal(mu=3 * shift, sigma=3),
    "positives half as wide": lambda shift: stats.Normal(mu=shift, sigma=0.5),
    "heavy tails": lambda shift: 0.5 * stats.make_distribution(stats.t)(df=3) + shift,
    "some positives hidden": lambda shift: stats.Mixture(
        [stats.Normal(mu=0), stats.Normal(mu=4)],
        weights=[np.exp(-shift), -np.expm1(-shift)],
    ),
    "skewed positives": lambda shift: stats.make_distribution(stats.gumbel_l)() + shift,
    "flat positives": lambda shift: stats.Uniform(a=shift - 2, b=shift + 2),
    "whole-number scores": lambda shift: stats.Normal(mu=shift),
}


def true_areas(positives: Any, is_rounded: bool, ratio: int = 1) -> tuple[float, float]:
    """Integrate the population's ROC AUC and average precision."""
    cuts = np.arange(40.5, -41, -1) if is_rounded else np.linspace(8, -8, 32_001)
    tpr = np.r_[0, positives.ccdf(cuts), 1]
    fpr = np.r_[0, stats.norm.sf(cuts), 1]
    precision = tpr[1:] / np.maximum(tpr + ratio * fpr, 1e-300)[1:]
    return np.trapezoid(tpr, fpr), np.diff(tpr) @ precision


def coverage(
    shape: str, auc: float, count: int, ratio: int, seed: int
) -> dict[str, Any]:
    is_rounded = shape == "whole-number scores"
    shift = optimize.brentq(
        lambda s: true_areas(SHAPES[shape](s), is_rounded)[0] - auc, 0.01, 10
    )
    law = SHAPES[shape](shift)
    area = true_areas(law, is_rounded, ratio)[1]
    methods = {
        "roc_auc_interval": (lab.roc_auc_interval, auc, TRIALS),
        "average_precision_interval": (lab.average_precision_interval, area, TRIALS),
        "bootstrap AUC": (lab.bootstrap_interval, auc, BOOTSTRAP_TRIALS),
        "bootstrap AP": (
            lambda *rows: lab.bootstrap_interval(*rows, "average_precision"),
            area,
            BOOTSTRAP_TRIALS,
        ),
    }
    rng = np.random.default_rng(seed)
    y = np.repeat([1, 0], [count, ratio * count])
    hits: dict[str, list[bool]] = {name: [] for name in methods}
    for trial, positives in enumerate(law.sample((TRIALS, count), rng=rng)):
        score = np.r_[positives, rng.normal(size=len(y) - count)]
        for name, (method, truth, trials) in methods.items():
            if trial < trials:
                _, low, high = method(y, score.round() if is_rounded else score)
                hits[name].append(low <= truth <= high)
    setting = {
        "shape": shape,
        "AUC": auc,
        "positives": count,
        "negatives per positive": ratio,
    }
    return setting | {name: np.mean(hit) for name, hit in hits.items()}


def main() -> None:
    aucs = (0.75, 0.9, 0.95, 0.99)
    settings = [
        *product(SHAPES, aucs, (20, 100, 1000), [20]),
        *product(SHAPES, aucs, (20, 100), (2, 200)),
    ]
    results = pd.DataFrame(
        Parallel(-1)(delayed(coverage)(*s, seed) for seed, s in enumerate(settings))
    )
    methods = list(results.columns[4:])
    for by in (["positives", "AUC"], ["shape"], ["negatives per positive"]):
        ranges = results.groupby(by)[methods].agg(
            lambda c: f"{c.min():.1%} to {c.max():.1%}"
        )
        show(f"Coverage by {' and '.join(by)}", ranges.reset_index().to_dict("records"))
