"""The command's entry point: parse, run, and turn bad input into a message."""

import io
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from threading import current_thread, main_thread

from ..validation.wording import speaking_as_command
from .options import parser


@contextmanager
def _unwinding_on_sigterm() -> Iterator[None]:
    """Python's default is to die at once, which would leave the workers running."""
    if current_thread() is not main_thread():
        yield
        return
    before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # as standard error does
    options = parser().parse_args(arguments)
    try:
        with speaking_as_command(), _unwinding_on_sigterm():
            # Each command's module is slow to import, so --help does without them.
            import_module(f".{options.command}", __package__).run(options)
    except (ValueError, OSError) as error:
        print(f"imbalance-lab: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0
