"""Decide which spellings in a column are one category."""

import re
from dataclasses import dataclass
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd
from scipy import special

from ..validation.labels import Mask
from .cells import as_word, is_mixed_case, key

_GENOTYPE = re.compile(r"(?:([a-z])[/|]?\1 ?)+", re.IGNORECASE)
_FULL_STOP = re.compile(r"(?<=[^\W\d]{2})\.$")
_SHORT = 3  # letters
_CHANCE = 0.001


def _loose(value: object) -> str:
    """Ignore letter case, full-width forms, and a full stop after a word."""
    name = normalize("NFKC", key(value))
    return _FULL_STOP.sub("", name) if name.endswith(".") else name


def _tally(column: pd.Series, positive: Mask | None) -> pd.DataFrame:
    """Count each word's rows, and its positives if known; the commonest is first."""
    codes, values = pd.factorize(column)
    word_of, words = pd.factorize(np.fromiter(map(as_word, values.tolist()), object))
    is_filled = codes >= 0
    codes = word_of[codes[is_filled]]
    counts = {"rows": np.bincount(codes)}
    if positive is not None:
        counts["hits"] = np.bincount(codes[positive[is_filled]], minlength=len(words))
    tally = pd.DataFrame(counts, pd.Index(words, dtype=object))
    return tally.sort_values("rows", ascending=False, kind="stable")


def _differ_in_rate(variants: pd.DataFrame) -> bool:
    """Test whether the spellings of one word have different shares of positives."""
    rows, hits = variants["rows"].to_numpy(), variants["hits"].to_numpy()
    rate = hits.sum() / rows.sum()
    if (due := rows * rate * (1 - rate)).min() < 2:
        return False
    statistic = np.sum((hits - rows * rate) ** 2 / due)
    return bool(special.chdtrc(len(variants) - 1, statistic) < _CHANCE)


def _case_matters(variants: list[str], tally: pd.DataFrame) -> bool:
    """Tell AA, Aa and aa, or mW and MW, from Lyon and LYON."""
    mixed = [word for word in variants if is_mixed_case(word)]
    if mixed and (_GENOTYPE.fullmatch(mixed[0]) or any(map(_is_unusual, mixed))):
        return True
    is_short = len(variants[0]) <= _SHORT
    return "hits" in tally and is_short and _differ_in_rate(tally.loc[variants])


def _is_unusual(word: str) -> bool:
    """Say whether a short word has capitals where typing would not put them."""
    return len(word) <= _SHORT and word != word.title()


@dataclass(frozen=True)
class Spelling:
    """The one way in which each of a column's categories is written."""

    known: dict[str, str]
    keeps_case: bool
    merged: dict[str, str]  # each spelling that was replaced, and by what

    @classmethod
    def of(cls, column: pd.Series, positive: Mask | None = None) -> "Spelling":
        """Prefer the commonest spelling, unless letter case carries the meaning."""
        tally = _tally(column, positive)
        by_key: dict[str, list[str]] = {}
        for word in tally.index.tolist():
            by_key.setdefault(_loose(word), []).append(word)
        clashes = [variants for variants in by_key.values() if len(variants) > 1]
        if any(_case_matters(variants, tally) for variants in clashes):
            return cls({}, True, {})
        merged = {word: first for first, *others in clashes for word in others}
        return cls(
            {name: variants[0] for name, variants in by_key.items()}, False, merged
        )

    def written(self, value: Any) -> str:
        name = _loose(value)
        # A file's "01" was read as 1, and a data frame's may still be text.
        unpadded = name.lstrip("0") if name.isdigit() else name
        return self.known.get(name) or self.known.get(unpadded, as_word(value))

    def categories(self, column: pd.Series) -> pd.Series:
        """Write each value as text, in its known spelling if it has one."""
        codes, values = pd.factorize(column)
        words = pd.Series([*map(self.written, values.tolist()), None], dtype="str")
        categories = words.astype("category").array.take(codes)
        return pd.Series(categories, column.index, name=column.name)
