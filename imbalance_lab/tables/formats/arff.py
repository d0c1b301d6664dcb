"""Weka's ARFF, and KEEL's dialect of it.

SciPy's reader takes neither KEEL's headers, nor text columns, nor quoted categories.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from ...validation.wording import counted
from ..packed import PackedTable, packed
from ..streams import cut_at_lines, lines_of

_PREAMBLE = re.compile(r"(?:\s*%.*\n)*\s*")
_RELATION = re.compile(r"@relation\b", re.IGNORECASE)
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_COMMENT = re.compile(rf"({_QUOTED})|(?:^|\s)%.*")
_CELL = re.compile(rf"(?:^|,)\s*((?:\d+\s+)?(?:{_QUOTED})|[^,]*)\s*")


class _Attribute(NamedTuple):
    name: str
    categories: list[str]


def _after_preamble(text: str) -> str:
    return _PREAMBLE.sub("", text, count=1)


def is_arff(opening: str) -> bool:
    return bool(_RELATION.match(_after_preamble(opening)))


def could_yet_be_arff(opening: str) -> bool:
    """Say whether the start of a file holds too little besides comments to tell."""
    rest = _after_preamble(opening)
    return rest.startswith("%") or len(rest) <= len("@relation")


def _unquoted(cell: str) -> str:
    cell = cell.strip()
    if len(cell) > 1 and cell[0] == cell[-1] and cell[0] in "'\"":
        return re.sub(r"\\(.)", lambda m: " " if m[1] in "nrt" else m[1], cell[1:-1])
    return cell


def _attribute(line: str, number: int) -> _Attribute:
    match = _ATTRIBUTE.match(line)
    if not match or match[2].lower().startswith("relational"):
        raise ValueError(f"Line {number} does not declare a column of a flat table.")
    listed = re.match(r"\{(.*)\}", match[2])
    categories = list(map(_unquoted, _CELL.findall(listed[1]))) if listed else []
    return _Attribute(_unquoted(match[1]), categories)


def _sparse_cells(line: str, number: int, attributes: list[_Attribute]) -> list[str]:
    """Expand {1 x, 3 y}. A cell that is left out holds 0, or the first category."""
    cells = [(attribute.categories or ["0"])[0] for attribute in attributes]
    for entry in filter(None, _CELL.findall(line[1:-1].strip())):
        match = re.fullmatch(r"(\d+)\s+(.*)", entry)
        if not match or int(match[1]) >= len(cells):
            raise ValueError(f"Line {number} has {entry!r}, which names no column.")
        cells[int(match[1])] = _unquoted(match[2])
    return cells


def _statements(text: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Give each line that holds more than a comment, with its number."""
    lines = (line for part in cut_at_lines(text, "\n") for line in lines_of(part, "\n"))
    for number, line in enumerate(map(str.strip, lines), 1):
        if "%" in line:
            line = _COMMENT.sub(lambda match: match[1] or "", line).strip()
        if line:
            yield number, line


def _row(line: str, number: int, attributes: list[_Attribute]) -> list[str]:
    if line[0] == "{" and line[-1] == "}":
        cells = _sparse_cells(line, number, attributes)
    elif "'" in line or '"' in line:
        cells = list(map(_unquoted, _CELL.findall(line)))
    else:
        cells = line.split(",")
    if len(cells) != len(attributes):
        raise ValueError(
            f"Line {number} has {counted(len(cells), 'cell')}, but the header "
            f"declares {counted(len(attributes), 'column')}."
        )
    return cells


def read_arff(text: Iterable[str], in_pieces: bool) -> Iterator[PackedTable]:
    attributes: list[_Attribute] = []
    statements = _statements(text)
    for number, line in statements:
        if line.lower().startswith("@attribute"):
            attributes.append(_attribute(line, number))
        elif line[0] != "@":
            statements = chain([(number, line)], statements)
            break
    # Codes such as {1, 2, 3} are categories, because the header says so.
    categorical = {a.name for a in attributes if len(a.categories) > 2}
    rows = ((n, _row(line, n, attributes)) for n, line in statements if line[0] != "@")
    return packed([a.name for a in attributes], rows, in_pieces, categorical)
