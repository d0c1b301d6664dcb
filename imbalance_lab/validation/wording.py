"""Word a message for its reader: in Python's terms or the command's, and in English."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_IS_COMMAND = ContextVar("is_command", default=False)


@contextmanager
def speaking_as_command() -> Iterator[None]:
    """Within this block, options are named as command-line flags."""
    token = _IS_COMMAND.set(True)
    try:
        yield
    finally:
        _IS_COMMAND.reset(token)


def option(name: str, value: object = None) -> str:
    """Write an option as the caller would: `decimal=','`, or `--decimal ","`."""
    if not _IS_COMMAND.get():
        return f"{name}=" if value is None else f"{name}={value!r}"
    flag = "--" + name.replace("_", "-")
    if value is None or value is True:
        return flag
    values = value if isinstance(value, list) else [value]
    return " ".join(
        [flag, *(f'"{v}"' if isinstance(v, str) else str(v) for v in values)]
    )


def counted(count: int, singular: str, plural: str | None = None) -> str:
    """Write "1 row" or "1,200 rows"."""
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def percent(share: float) -> str:
    """Write a share with two digits, however small it is."""
    return f"{share:.0%}" if share >= 0.1 else f"{100 * share:.2g}%"
