"""Turn a piece of a file into the rows that a model takes."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from ..evaluation.final_model import FinalModel
from ..evaluation.new_rows import Column
from ..tables.cells import key
from ..tables.columns import PLAIN_READER
from ..tables.pieces import Piece
from ..tables.roles import is_named_like_id
from ..tables.row_costs import row_costs
from ..tables.schema import Schema
from ..validation.amounts import Amounts


def _is_number(known: Column) -> bool:
    return not known.is_text and known.shares is None and "datetime" not in known.dtype


def _with_exact_words(known: Column, cells: pd.Series, piece: Piece) -> pd.Series:
    """Keep categories such as "NA" and "01", which a data frame held as text."""
    words = [v for v in known.values if isinstance(v, str)] if known.shares else []
    if not (misread := [v for v in words if key(PLAIN_READER.cell(v)) != key(v)]):
        return cells
    text = pd.Series(piece.text(str(cells.name)).to_list(), cells.index, object)
    return cells.astype(object).mask(text.isin(misread), text)


def _as_trained(known: Column, name: str, table: pd.DataFrame) -> pd.Series:
    """Spell a column as in training, for a model that was saved without a schema."""
    if _is_number(known):
        return Schema({name: None}, {})(table)[name]
    cells = table[name].astype(object)
    if known.shares is None:
        return cells
    spelt = {key(value): value for value in known.values} | {v: v for v in known.values}
    values = {v: spelt.get(v, spelt.get(key(v), v)) for v in cells.dropna().unique()}
    return cells.map(values)


def needed_columns(model: FinalModel) -> list[Any]:
    if model.layout_.form != "frame":
        raise ValueError(
            "This model was trained without column names, so a file's columns cannot "
            "be matched to it. Train it on a data frame, or call its predict."
        )
    return [column.name for column in model.layout_.columns]


@dataclass(frozen=True)
class Matching:
    """Which of a file's columns are the model's features, costs and identifiers."""

    model: FinalModel
    features: list[str]  # in the model's order, as the file spells them
    costs: list[str]
    identifiers: dict[str, str]  # as the file spells each, and as the first file did
    lost_identifiers: list[Any]

    @classmethod
    def of(cls, model: FinalModel, piece: Piece) -> "Matching":
        present = {key(name): name for name in piece.names}
        needed = needed_columns(model)
        if len(absent := [name for name in needed if key(name) not in present]) > 1:
            raise ValueError(
                f"The file lacks the columns {absent[:20]}, which the model needs. Its "
                f"columns are {piece.names[:40]}."
            )
        features = [piece.find(name, "feature") for name in needed]
        costs = [piece.find(c, "cost") for c in model.costs or () if isinstance(c, str)]
        saved = {key(n): n for n in (model.schema_ or Schema({}, {})).identifiers}
        identifiers = {
            name: str(saved.get(key(name), name))
            for name in piece.names
            if key(name) in saved or (is_named_like_id(name) and name not in features)
        }
        lost = [name for name in saved.values() if key(name) not in present]
        return cls(model, features, costs, identifiers, lost)

    def rows(self, piece: Piece) -> tuple[pd.DataFrame, Amounts | None]:
        """Return the features in the training layout, and any costs."""
        model = self.model
        pairs = list(zip(model.layout_.columns, self.features, strict=True))
        numbers = [name for known, name in pairs if _is_number(known)]
        table = piece.table([*numbers, *self.costs], self.features)
        for known, name in pairs:
            if known.is_text:
                table[name] = _with_exact_words(known, table[name], piece)
        if model.schema_ is not None:
            X = model.schema_(table)
        else:
            X = pd.DataFrame({k.name: _as_trained(k, n, table) for k, n in pairs})
        return model.layout_.matched(X), row_costs(model.costs, table, len(piece))
