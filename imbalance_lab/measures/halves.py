"""Share one large array's work between two threads."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

WORTH_A_THREAD = 250_000  # rows

Part = TypeVar("Part")
Result = TypeVar("Result")


def at_once(work: Callable[[Part], Result], first: Part, second: Part) -> list[Result]:
    """Run `work` on two parts, each in a thread of its own."""
    with ThreadPoolExecutor(1) as helper:
        waiting = helper.submit(work, first)
        latter = work(second)
        return [waiting.result(), latter]


def in_halves(work: Callable[[slice], Result], rows: int) -> list[Result]:
    """Run `work` on slices that cover the rows: one slice, or two if they are many."""
    if rows < WORTH_A_THREAD:
        return [work(slice(0, rows))]
    return at_once(work, slice(0, rows // 2), slice(rows // 2, rows))


def batches(rows: slice, at_least: int = 0) -> list[slice]:
    """Cut a slice into pieces small enough to stay in the processor's cache."""
    step = max(at_least, 65_536)
    starts = range(rows.start, rows.stop, step)
    return [slice(start, min(start + step, rows.stop)) for start in starts]
