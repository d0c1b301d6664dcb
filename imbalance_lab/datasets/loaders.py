"""The course's data sets. Each loader returns ``X, y`` with the rare class as 1."""

from pathlib import Path

import pandas as pd

Loaded = tuple[pd.DataFrame, pd.Series]


def _file(name: str) -> Path:
    return Path(__file__).with_name("data") / f"{name}.csv.gz"


def _read(name: str) -> pd.DataFrame:
    return pd.read_csv(_file(name))


def example_file() -> Path:
    """Return the path of the hypothyroid file, whose target is ``diagnosis``."""
    return _file("hypothyroid")


def _indicator(is_positive: pd.Series, name: str) -> pd.Series:
    return is_positive.astype("int64").rename(name)


def load_wine_grades(*, duplicates: bool = False) -> Loaded:
    """Load white wines with their tasting grade, from 3 to 9.

    Parameters
    ----------
    duplicates
        Keep the 937 rows that repeat an earlier row. They leak across a split.

    Examples
    --------
    >>> X, grade = lab.load_wine_grades()
    >>> X.shape, grade.nunique()
    ((3961, 11), 7)
    """
    wines = _read("wine_white")
    if not duplicates:
        wines = wines.drop_duplicates(ignore_index=True)
    return wines.drop(columns="quality"), wines["quality"]


def load_wine() -> Loaded:
    """Load 3,961 distinct white wines; the 173 graded 4 or lower are "poor".

    Examples
    --------
    >>> X, y = lab.load_wine()
    >>> y.name, int(y.sum())
    ('poor', 173)
    """
    X, grade = load_wine_grades()
    return X, _indicator(grade <= 4, "poor")


def load_bank(*, duration: bool = False) -> Loaded:
    """Load 45,211 marketing calls in date order; 5,289 ended in a subscription.

    Parameters
    ----------
    duration
        Keep the length of the call. It is known only afterwards, so a model
        that uses it cannot help to decide whom to call.
    """
    calls = _read("bank_marketing")
    dropped = ["y"] if duration else ["y", "duration"]
    return calls.drop(columns=dropped), _indicator(calls["y"] == "yes", "subscribed")


def load_yeast() -> Loaded:
    """Load 1,484 yeast proteins; 35 end up outside the cell."""
    proteins = _read("yeast")
    y = _indicator(proteins["site"] == "EXC", "extracellular")
    return proteins.drop(columns=["sequence", "site"]), y


def load_hypothyroid() -> Loaded:
    """Load 3,163 patients, with gaps and text columns; 151 are hypothyroid."""
    patients = _read("hypothyroid")
    y = _indicator(patients["diagnosis"] == "hypothyroid", "hypothyroid")
    return patients.drop(columns="diagnosis"), y


def load_breast_cancer(*, malignant: int = 212) -> Loaded:
    """Load 357 benign tumours and up to 212 malignant ones, coded as 1.

    scikit-learn's own loader codes malignant as 0.

    Parameters
    ----------
    malignant
        How many malignant rows to keep, from the top. 40 makes the class rare.

    Examples
    --------
    >>> X, y = lab.load_breast_cancer(malignant=40)
    >>> y.value_counts().to_dict()
    {0: 357, 1: 40}
    """
    from sklearn import datasets  # slow to import, and only this loader needs it

    X, target = datasets.load_breast_cancer(return_X_y=True, as_frame=True)
    y = _indicator(target == 0, "malignant")
    if not 1 <= malignant <= y.sum():
        raise ValueError(f"malignant must be from 1 to {y.sum()}, got {malignant!r}.")
    keep = (y == 0) | (y.cumsum() <= malignant)
    return X[keep].reset_index(drop=True), y[keep].reset_index(drop=True)
