"""1,000 bootstrap AUCs beside rapidstats, and the cost of the other intervals."""

import timeit
from functools import partial

import numpy as np
import rapidstats

import imbalance_lab as lab

from .inputs import scored_rows
from .timing import OURS, duration, peak_bytes, race, show


def bootstrap_race(rows: int, share: float, rounds: int) -> dict[str, str]:
    y, score = scored_rows(rows, share)
    peer = rapidstats.Bootstrap(iterations=1000, method="percentile", seed=0)
    rivals = {
        OURS: lambda: lab.bootstrap_interval(y, score)[1:],
        "rapidstats": lambda: peer.roc_auc(y.astype(bool), score)[::2],
    }
    # The draws differ, so the ends agree only to a fraction of the interval's width.
    tolerance = 0.15 * np.ptp(rivals[OURS]())
    return {"input": f"{rows:,} rows, {share:.0%} positive"} | race(
        rivals, rounds, tolerance=tolerance
    )


def costs(rows: int) -> dict[str, str]:
    y, score = scored_rows(rows)
    jobs = {
        "bootstrap_interval": partial(lab.bootstrap_interval, y, score),
        "roc_auc_interval": partial(lab.roc_auc_interval, y, score),
        "delong_test": partial(lab.delong_test, y, score, score.round(2)),
        "reliability_table": partial(lab.reliability_table, y, score),
    }
    size = y.nbytes + score.nbytes
    return {"rows": f"{rows:,}"} | {
        name: f"{duration(min(timeit.repeat(job, number=1, repeat=3)))}, "
        f"{(size + peak_bytes(job)) / 1e6:.0f} MB"
        for name, job in jobs.items()
    }


def main() -> None:
    cases = [(10**5, 0.01, 3), (10**4, 0.01, 3), (10**5, 0.1, 1)]
    show("1,000 bootstrap AUCs", (bootstrap_race(*case) for case in cases))
    show("Time and peak memory, input included", map(costs, (10**5, 10**6)))
