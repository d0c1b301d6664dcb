"""A progress bar for whoever is watching, and for nobody else."""

import sys
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from tqdm import tqdm

Item = TypeVar("Item")


class _NotebookLine:
    """A file-like line of cell output that can be taken back, unlike printed text."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self._handle: Any = None

    def write(self, text: str) -> None:
        content = {"text/plain": text.strip()} if text.strip() else {}
        if self._handle:
            self._handle.update(content, raw=True)
        elif content:
            display = sys.modules["IPython.display"].display
            self._handle = display(content, raw=True, display_id=True)

    def flush(self) -> None:
        pass


def with_progress(
    items: Iterable[Item], total: int, description: str
) -> Iterator[Item]:
    """Yield the items, with a bar if they take more than a second."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    kernel = getattr(shell, "kernel", None)
    where: dict[str, Any] = {"disable": None}  # tqdm's word for "on a terminal only"
    if kernel is not None:
        # Front ends accept typed input; nbval and nbconvert say that they do not.
        is_live = kernel.get_parent().get("content", {}).get("allow_stdin", False)
        where = {"file": _NotebookLine(), "disable": not is_live, "ncols": 72}
    yield from tqdm(items, description, total, leave=False, delay=1, **where)
