"""Work through a file a piece at a time."""

import io
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from .limits import TooLargeError


@contextmanager
def faults_first_in(source: Iterable[object]) -> Iterator[None]:
    """On an error, read the rest of `source`, and let an error of its own win.

    A wrong encoding explains a ragged line, even if it only shows further down. This
    also keeps the message from depending on where the pieces were cut.
    """
    try:
        yield
    except TooLargeError:
        raise
    except ValueError:
        try:
            deque(source, maxlen=0)
        except ValueError as cause:
            raise cause from cause.__cause__
        raise


def cut_at_lines(blocks: Iterable[str], newline: str) -> Iterator[str]:
    """Cut text again, so that no line is divided. `newline` is that of `open`."""
    unfinished: list[str] = []
    for block in blocks:
        # A carriage return at the very end may be half of a line's ending.
        end = max(block.rfind("\n"), -1 if newline else block.rfind("\r", 0, -1)) + 1
        if end:
            yield "".join([*unfinished, block[:end]])
            unfinished = []
        unfinished.append(block[end:])
    if rest := "".join(unfinished):
        yield rest


def lines_of(text: str, newline: str) -> list[str]:
    return io.StringIO(text, newline).readlines()
