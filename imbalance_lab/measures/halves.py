"""Share one large array's work between two threads."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from numpy.typing import NDArray

WORTH_A_THREAD = 250_000  # rows

Result = TypeVar("Result")


def on_both_halves(
    work: Callable[[NDArray[Any]], Result], values: NDArray[Any]
) -> list[Result]:
    """Run `work` at once on the views before and from ``len(values) // 2``."""
    middle = len(values) // 2
    with ThreadPoolExecutor(1) as helper:
        lower = helper.submit(work, values[:middle])
        upper = work(values[middle:])
        return [lower.result(), upper]
