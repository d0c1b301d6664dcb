"""Whether `expected` holds for the next period, and for new subjects."""

from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.linear_model import LogisticRegression

import imbalance_lab as lab

from .promises import delivered, held
from .timing import show

TRIALS, ROWS, NEXT, SUBJECTS = 100, 3000, 0.1, 150
# How far the telling direction turns, how far the risk rises, and how subjects differ.
WORLDS = {
    "steady": (0, 0, 0),
    "the rule turns": (1.5, 0, 0),
    "the rate rises": (0, 1, 0),
    "steady, subjects differ": (0, 0, 0.7),
}


def _rows(world: str, time: Any, subject: Any, rng: Any) -> tuple[Any, Any]:
    turn, rise, spread = WORLDS[world]
    own = spread * rng.normal(size=(subject.max() + 1, 4))[subject]
    X = rng.normal(size=(len(time), 3)) + own[:, :3]
    risk = X[:, 0] * np.cos(turn * time) + X[:, 1] * np.sin(turn * time) + own[:, 3]
    noise = 0.5 * rng.logistic(size=len(time))
    return X, (risk + rise * (time - 0.5) + noise > 1.8).astype(int)


def trial(world: str, is_timed: bool, seed: int) -> dict[str, bool]:
    rng, time = np.random.default_rng(seed), np.linspace(0, 1, ROWS)
    subject = rng.integers(SUBJECTS, size=ROWS)
    result = lab.compare(
        LogisticRegression(),
        *_rows(world, time, subject, rng),
        strategies=["none"],
        time=time if is_timed else None,
        groups=subject if WORLDS[world][2] else None,
        n_jobs=1,
    )
    later = 1 + NEXT * rng.random(20_000)
    new = _rows(world, later, np.arange(len(later)), rng)
    return held(result, delivered(result, *new)) | {"says drift": bool(result.drift)}


def main() -> None:
    rows = []
    for world in WORLDS:
        for is_timed in (True, False):
            jobs = (delayed(trial)(world, is_timed, seed) for seed in range(TRIALS))
            shares = pd.DataFrame(Parallel(-1)(jobs)).mean().map("{:.0%}".format)
            rows.append(
                {"world": world, "time=": "yes" if is_timed else "no", **shares}
            )
    show("`expected` holds the next period", rows)
