"""Text files, gzipped or not."""

import codecs
import gzip
import sys
import zlib
from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import chain
from pathlib import Path

from ...validation.wording import option
from ..limits import check_size
from ..packed import PackedTable
from ..reading import Reading
from ..streams import faults_first_in
from .arff import could_yet_be_arff, is_arff, read_arff
from .delimited import OPENING_LENGTH, read_delimited
from .regular import RegularTable

BLOCK_BYTES = 1 << 18
_BYTE_ORDER_MARKS = {
    "utf-16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE),
    "utf-32": (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE),
}


def _byte_blocks(path: Path, has_limit: bool) -> Generator[bytes]:
    size, is_gzipped = 0, path.suffix.lower() == ".gz"
    try:
        with (gzip.open if is_gzipped else open)(path, "rb") as stream:
            while block := stream.read(BLOCK_BYTES):
                if has_limit:
                    check_size(size := size + len(block), "bytes")
                yield block
    except (EOFError, zlib.error) as error:
        raise ValueError(f"{path.name} is damaged: {error}") from error


def _decoder(encoding: str, start: bytes) -> codecs.IncrementalDecoder:
    try:
        start.decode(encoding, "ignore")  # also refuses codecs that give no text
        name = codecs.lookup(encoding).name
    except LookupError as error:
        raise ValueError(f"{option('encoding', encoding)} is not known.") from error
    # Unlike `bytes.decode`, these two decoders refuse a file that has no mark.
    if name in _BYTE_ORDER_MARKS and not start.startswith(_BYTE_ORDER_MARKS[name]):
        encoding = f"{name}-{sys.byteorder[0]}e"
    return codecs.getincrementaldecoder(encoding)()


def _decoded(blocks: Iterator[bytes], encoding: str) -> Iterator[str]:
    if not (start := next(blocks, b"")):
        return
    with faults_first_in(blocks):
        decoder, newlines = _decoder(encoding, start), 0
        try:
            for block in chain([start], blocks, [b""]):
                newlines += block.count(b"\n")
                yield decoder.decode(block, final=not block)
        except UnicodeDecodeError as error:
            line = newlines - error.object.count(b"\n", error.start) + 1
            likely = "gbk" if codecs.lookup(encoding).name == "utf-8" else "utf-8"
            raise ValueError(
                f"Line {line} is not {encoding} text. Name the file's encoding, as in "
                f"{option('encoding', likely)}; others are big5, cp1252 and utf-16."
            ) from error


def _without_nul(blocks: Iterator[str]) -> Iterator[str]:
    line = 1
    with faults_first_in(blocks):
        for block in blocks:
            if "\0" in block:
                line += block.count("\n", 0, block.index("\0"))
                raise ValueError(
                    f"Line {line} holds a NUL character. Try "
                    f"{option('encoding', 'utf-16')}; a workbook, a Parquet file or an "
                    "archive must have its usual ending."
                )
            line += block.count("\n")
            yield block


def _opening(blocks: Iterator[str]) -> str:
    """Take enough text to tell the file's format and its separator."""
    taken, length, wanted = [], 0, OPENING_LENGTH
    for block in blocks:
        taken.append(block)
        if (length := length + len(block)) > wanted:
            if not could_yet_be_arff("".join(taken).removeprefix("\ufeff")):
                break
            wanted = 2 * length
    return "".join(taken).removeprefix("\ufeff")


def read_text(path: Path, reading: Reading) -> Iterator[PackedTable | RegularTable]:
    with closing(_byte_blocks(path, not reading.in_pieces)) as content:
        blocks = _without_nul(_decoded(content, reading.encoding))
        with faults_first_in(blocks):
            opening = _opening(blocks)
            text = chain([opening], blocks)
            if is_arff(opening):
                yield from read_arff(text, reading.in_pieces)
            else:
                yield from read_delimited(text, opening, reading)
