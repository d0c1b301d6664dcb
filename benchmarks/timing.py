"""Time rivals in turn, so that a slow moment of the machine hits them all."""

import time
import tracemalloc
from collections.abc import Callable, Iterable, Mapping
from statistics import median
from typing import Any

import numpy as np
import pandas as pd

OURS = "ours"


def race(
    rivals: Mapping[str, Callable[[], Any]],
    rounds: int,
    comparable: Callable[[Any], Any] = lambda result: result,
    tolerance: float = 1e-9,
) -> dict[str, str]:
    """Check that the rivals agree, then report their median times."""
    expected = comparable(rivals[OURS]())
    seconds: dict[str, list[float]] = {name: [] for name in rivals}
    for round_number in range(rounds):
        for name, run in rivals.items():
            start = time.perf_counter()
            result = run()
            seconds[name].append(time.perf_counter() - start)
            if round_number == 0:
                np.testing.assert_allclose(
                    comparable(result), expected, atol=tolerance, err_msg=name
                )
            del result
    medians = {name: median(times) for name, times in seconds.items()}
    fastest_peer = min(t for name, t in medians.items() if name != OURS)
    ratio = f"{fastest_peer / medians[OURS]:.1f}x"
    return {name: duration(t) for name, t in medians.items()} | {"lead": ratio}


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def peak_bytes(run: Callable[[], Any]) -> int:
    """Return the most memory that Python and NumPy held at once, beyond the input."""
    tracemalloc.start()
    run()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def show(title: str, rows: Iterable[Mapping[str, Any]]) -> None:
    table = (
        pd.DataFrame(rows).fillna("").to_markdown(index=False, disable_numparse=True)
    )
    print(f"\n### {title}\n\n{table}", flush=True)
