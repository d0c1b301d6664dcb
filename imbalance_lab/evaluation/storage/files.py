"""`save_model` and `load_model`: a skops file, with a header that says what made it."""

import json
import warnings
import zipfile
from collections.abc import Iterable, Mapping
from copy import copy, deepcopy
from dataclasses import replace
from importlib.metadata import PackageNotFoundError, version
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import skops.io
from sklearn.exceptions import InconsistentVersionWarning
from sklearn.utils.validation import check_is_fitted

from ...tables.schema import Schema
from ...validation.destination import replacing
from ...validation.estimators import fitted_parts
from ..final_model import FinalModel
from .probes import make_probes, probe_scores
from .trust import is_trusted

FORMAT = 3
_OLDEST = 2  # 1 was a pickle; see upgrade.py
_HEADER = "imbalance_lab.json"
_LIBRARIES = (
    "imbalance-lab",
    "imbalanced-learn",
    "lightgbm",
    "numpy",
    "pandas",
    "scikit-learn",
    "scipy",
    "skops",
    "xgboost",
    "xgboost-cpu",
)
# Where the estimators that score by comparing with training rows keep them.
_ROW_STORES = (
    "_fit_X",
    "support_vectors_",
    "X_train_",
    "X_fit_",
    "X_",
    "component_indices_",
)


def _versions() -> dict[str, str]:
    found = {}
    for library in _LIBRARIES:
        try:
            found[library] = version(library)
        except PackageNotFoundError:
            continue
    return found


def row_keepers(model: FinalModel) -> list[str]:
    """Name the parts of a model that cannot score without its training rows."""
    parts = fitted_parts(model.estimator_)
    return sorted(
        {type(p).__name__ for p in parts if vars(p).keys() & set(_ROW_STORES)}
    )


def _storable(model: FinalModel) -> FinalModel:
    """Copy a model, with draws for a search's distributions, which hold code."""
    model = deepcopy(model)
    for part in fitted_parts(model):
        grids = getattr(part, "param_distributions", [])
        for grid in [grids] if isinstance(grids, dict) else grids:
            for name, choices in grid.items():
                if hasattr(choices, "rvs"):
                    grid[name] = choices.rvs(size=100, random_state=0).tolist()
    return model


def _with_schema(model: FinalModel, schema: Schema) -> FinalModel:
    if not isinstance(schema, Schema):
        raise ValueError(
            f"features must be an Inspection's features, got {type(schema).__name__}."
        )
    names = [column.name for column in model.layout_.columns]
    if absent := [name for name in names if name not in schema.spellings]:
        raise ValueError(f"The model needs {absent}, which features does not prepare.")
    model = copy(model)
    spellings = {name: schema.spellings[name] for name in names}
    model.schema_ = replace(schema, spellings=spellings)
    return model


def save_model(
    model: FinalModel,
    path: str | PathLike[str],
    *,
    features: Schema | None = None,
    with_training_rows: bool = False,
) -> None:
    """Write a model from `Comparison.refit` to a file, for `load_model`.

    The file holds the model, its format, the libraries' versions, and the scores of a
    few made-up rows. It holds the names of categories and a text model's vocabulary,
    but no training row. It is read back before it replaces any existing file.

    Parameters
    ----------
    features
        The `Inspection.features` that made the training rows. The file then also holds
        how the table was read and prepared, and the names of its identifiers, so that
        `score_file` needs no options.
    with_training_rows
        Nearest neighbours and kernel methods such as ``SVC`` score by comparing with
        training rows. They are refused unless this says that the file may hold those.

    Examples
    --------
    >>> from sklearn.linear_model import LogisticRegression
    >>> X, y = lab.load_wine()
    >>> model = lab.compare(LogisticRegression(), X, y, strategies=["none"]).refit()
    >>> lab.save_model(model, folder / "wine.skops")
    >>> lab.load_model(folder / "wine.skops").predict(X[:3])
    array([0, 0, 0])
    """
    if not isinstance(model, FinalModel):
        raise ValueError(
            f"model must come from Comparison.refit, got {type(model).__name__}."
        )
    check_is_fitted(model)
    if (keepers := row_keepers(model)) and not with_training_rows:
        raise ValueError(
            f"{keepers[0]} needs its training rows to score, so the file would hold "
            "them. Use another model or, if whoever gets the file may see those rows, "
            "pass with_training_rows=True."
        )
    if features is not None:
        model = _with_schema(model, features)
    with replacing(Path(path)) as draft:
        try:
            probes = make_probes(model)
            header = {
                "format": FORMAT,
                "versions": _versions(),
                "scores": probe_scores(model, probes).tolist(),
            }
            content = {"model": _storable(model), "probes": probes}
            skops.io.dump(content, draft, compression=zipfile.ZIP_DEFLATED)
            with zipfile.ZipFile(draft, "a") as archive:
                archive.writestr(_HEADER, json.dumps(header, indent=2))
            _verified(draft, header, skops.io.get_untrusted_types(file=draft))
        except OSError:
            raise
        except Exception as error:
            message = f"This model cannot be stored: {error}."
            if "<lambda>" in message or "<locals>" in message:
                message += (
                    " The file can hold no code, so each function needs a name in a "
                    "module that can be imported; a lambda has none."
                )
            raise ValueError(message) from error


def _header(path: Path) -> dict[str, Any]:
    try:
        with zipfile.ZipFile(path) as archive:
            header = dict(json.loads(archive.read(_HEADER)))
    except (zipfile.BadZipFile, KeyError, TypeError, ValueError) as error:
        raise ValueError(
            f"{path.name} was not written by save_model, or is damaged. If it is a "
            "pickle that you made with version 0.1, convert it with "
            "`imbalance-lab upgrade`."
        ) from error
    if header.get("format") not in range(_OLDEST, FORMAT + 1):
        raise ValueError(
            f"{path.name} has format {header.get('format')}, and this version of "
            f"imbalance-lab reads up to format {FORMAT}. Install a newer version."
        )
    return header


def _verified(path: Path, header: Mapping[str, Any], trusted: list[str]) -> FinalModel:
    with warnings.catch_warnings():
        # The scores below settle what this warning can only guess at.
        warnings.simplefilter("ignore", InconsistentVersionWarning)
        content = skops.io.load(path, trusted=trusted)
    model: FinalModel = content["model"]
    if header["format"] == 2:
        model.costs = model.flagged_ = model.schema_ = None
    scores = probe_scores(model, content["probes"])
    if not np.allclose(scores, header["scores"], rtol=1e-6, atol=1e-9):
        raise ValueError("it gives other scores than when it was saved")
    return model


def _changes(then: Mapping[str, str]) -> str:
    now = _versions()
    changed = [
        f"{library} {was} (now {now.get(library, 'missing')})"
        for library, was in then.items()
        if now.get(library) != was
    ]
    if not changed:
        return (
            "No library has changed, so the file is damaged or your own code changed."
        )
    return f"It was saved with {', '.join(changed)}. Install those, or train it again."


def load_model(path: str | PathLike[str], *, trusted: Iterable[str] = ()) -> FinalModel:
    """Read a model that `save_model` wrote, and check that it still scores alike.

    No code in the file is run. It may name only the estimators of scikit-learn,
    imbalanced-learn, XGBoost and LightGBM, and their parts. If a changed library
    changes the stored scores, the file is refused. A file made to do harm can still
    crash Python, since those libraries do not check a tree's contents.

    Parameters
    ----------
    trusted
        The full names of any classes and functions of your own that the model uses.
    """
    path = Path(path)
    header, own = _header(path), set(trusted)
    try:
        names = skops.io.get_untrusted_types(file=path)
        if not (unknown := [n for n in names if n not in own and not is_trusted(n)]):
            return _verified(path, header, names)
    except Exception as error:
        changes = _changes(header.get("versions", {}))
        raise ValueError(f"{path.name} cannot be used: {error}. {changes}") from error
    raise ValueError(
        f"{path.name} would import {unknown}, which could run any code. If those are "
        f"your own, pass trusted={unknown}."
    )
