"""Made-up rows, whose stored scores show whether a loaded model still answers alike."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ...validation.estimators import fitted_parts
from ..final_model import FinalModel
from ..fitting import Scores

_ROWS, _WORDS = 48, 12


def _texts(model: FinalModel, rng: np.random.Generator) -> list[str]:
    parts = fitted_parts(model.estimator_)
    words = sorted(
        {word for part in parts for word in getattr(part, "vocabulary_", ())}
    )
    words = words or ["the", "price", "of", "a", "call", "is", "free", "today"]
    return [
        " ".join(words[n] for n in row)
        for row in rng.integers(len(words), size=(_ROWS, _WORDS))
    ]


def make_probes(model: FinalModel) -> Any:
    """Draw each column on its own from its typical values, so that no row is real."""
    layout, rng = model.layout_, np.random.default_rng(0)
    if layout.form == "sparse":
        density = min(0.5, _WORDS / layout.width)
        return sparse.csr_matrix(
            sparse.random_array((_ROWS, layout.width), density=density, rng=rng)
        )
    columns = []
    for column in layout.columns:
        values = column.values or [None if column.is_text else np.nan]
        if column.is_document:
            values = _texts(model, rng)
        elif 0 < column.filled < 1:
            values = [*values, np.nan]
        columns.append(
            [
                values[n % len(values)]
                for n in rng.permutation(max(_ROWS, len(values)))[:_ROWS]
            ]
        )
    return columns


def probe_scores(model: FinalModel, probes: Any) -> Scores:
    if not sparse.issparse(probes):
        names = [column.name for column in model.layout_.columns]
        probes = pd.DataFrame(dict(zip(names, probes, strict=True)))
    return model.unchecked_scores(model.layout_.matched(probes))
