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


def whole_lines(blocks: Iterable[str], newline: str) -> Iterator[list[str]]:
    """Cut blocks of text into lists of lines. `newline` is that of `open`."""
    unfinished: list[str] = []
    for block in blocks:
        unfinished.append(block)
        if any(ending in block for ending in newline or "\r\n"):
            *lines, last = io.StringIO("".join(unfinished), newline).readlines()
            unfinished = [last]
            yield lines
    yield io.StringIO("".join(unfinished), newline).readlines()
