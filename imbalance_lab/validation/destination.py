"""Write a file whole or not at all."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile


def check_writable(path: Path) -> None:
    """Refuse, before any wait, a place that cannot take a file."""
    folder = path.resolve().parent
    if path.is_dir():
        raise ValueError(f"Cannot write {path}: it is a folder.")
    if not folder.is_dir():
        raise ValueError(f"Cannot write {path}: there is no folder {path.parent}.")
    try:
        TemporaryFile(dir=folder).close()
    except OSError as error:
        raise ValueError(f"Cannot write {path}: {error.strerror}.") from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft that then takes the file's place, and its permissions."""
    check_writable(path)
    path = path.resolve()
    with TemporaryDirectory(dir=path.parent) as scratch:
        draft = Path(scratch, "draft")
        yield draft
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)


def check_distinct(destination: Path, source: Path, role: str) -> None:
    """Refuse to write over another file of the same run, under any of its names."""
    is_linked = (
        destination.exists() and source.exists() and destination.samefile(source)
    )
    if is_linked or destination.resolve() == source.resolve():
        raise ValueError(
            f"Writing {destination} would overwrite {role}. Give another name."
        )
