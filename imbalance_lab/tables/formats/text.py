"""Text files, gzipped or not."""

import gzip
import zlib
from pathlib import Path

import pandas as pd

from ...validation.wording import option
from ..limits import MOST, check_size
from ..reading import Reading
from .arff import is_arff, read_arff
from .delimited import read_delimited


def _text(path: Path, encoding: str) -> str:
    try:
        with (gzip.open if path.suffix.lower() == ".gz" else open)(
            path, "rb"
        ) as stream:
            content = stream.read(MOST["bytes"] + 1)
        check_size(len(content), "bytes")
        return content.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise ValueError(
            f"Line {line} is not {encoding} text. Name the file's encoding, as in "
            f"{option('encoding', 'gbk')}; others are big5, cp1252 and utf-16."
        ) from error
    except LookupError as error:
        raise ValueError(f"{option('encoding', encoding)} is not known.") from error
    except (EOFError, zlib.error) as error:
        raise ValueError(f"{path.name} is damaged: {error}") from error


def read_text(path: Path, reading: Reading) -> pd.DataFrame:
    text = _text(path, reading.encoding)
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise ValueError(
            f"Line {line} holds a NUL character. Try {option('encoding', 'utf-16')}; a "
            "workbook, a Parquet file or an archive must have its usual ending."
        )
    return read_arff(text) if is_arff(text) else read_delimited(text, reading)
