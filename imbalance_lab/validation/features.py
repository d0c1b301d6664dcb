"""Check a table of features and tell its numbers from its categories."""

from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

MOST_CATEGORIES = 500


def _pandas_column(column: nw.Series[Any]) -> pd.Series:
    # Through NumPy, because converting whole frames needs pyarrow.
    if column.dtype == nw.Decimal:
        column = column.cast(nw.Float64)
    if column.dtype.is_nested():
        return pd.Series(column.to_list()).map("nested {}".format, na_action="ignore")
    values = pd.Series(column.to_numpy())
    is_category = column.dtype in (nw.Categorical, nw.Enum)
    return values.astype("category") if is_category else values


def is_frame(X: Any) -> bool:
    """Say whether X is any library's data frame, and so has column names."""
    return isinstance(nw.from_native(X, pass_through=True), nw.DataFrame | nw.LazyFrame)


def to_pandas(X: Any) -> Any:
    """Return another library's data frame as pandas', and anything else as it is."""
    if isinstance(X, pd.DataFrame) or not is_frame(X):
        return X
    frame = nw.from_native(X)
    frame = frame.collect() if isinstance(frame, nw.LazyFrame) else frame
    return pd.DataFrame({name: _pandas_column(frame[name]) for name in frame.columns})


def is_documents(X: Any) -> bool:
    """Say whether X is one text for each row, as a vectoriser takes them."""
    is_flat = isinstance(X, list | tuple) or len(getattr(X, "shape", ())) == 1
    return is_flat and not sparse.issparse(X) and any(isinstance(x, str) for x in X)


def as_features(X: Any, *, takes_dates: bool = False) -> Any:
    """Return the features as a data frame, or as a sparse matrix if they are one."""
    if is_documents(X):
        return pd.DataFrame({"text": list(X)})
    if not sparse.issparse(X):
        return as_frame(X, takes_dates=takes_dates)
    matrix = sparse.csr_matrix(X, dtype=np.float64, copy=True)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    return matrix


def as_frame(X: Any, *, takes_dates: bool = False) -> pd.DataFrame:
    """Return the features as a data frame whose index is the row's position."""
    if sparse.issparse(X):
        raise ValueError("X is sparse; pass a data frame or a dense array.")
    X = to_pandas(X)
    if not isinstance(X, pd.DataFrame | list | tuple):
        X = np.asarray(X)
    if np.ndim(X) == 2 and not np.shape(X)[1]:
        raise ValueError(
            f"X has 0 feature(s) (shape={np.shape(X)}) while a minimum of 1 is "
            "required."
        )
    if np.ndim(X) != 2 or 0 in np.shape(X):
        raise ValueError(
            f"X must be a table that is not empty, but has shape {np.shape(X)}. "
            "Reshape your data to a row for each sample and a column for each feature."
        )
    frame = pd.DataFrame(X).infer_objects().reset_index(drop=True)
    if frame.columns.has_duplicates:
        repeated = frame.columns[frame.columns.duplicated()].tolist()
        raise ValueError(f"X repeats the column names {repeated}. Rename them.")
    for name, column in frame.items():
        if takes_dates and column.dtype.kind == "m":
            frame[name] = column.dt.total_seconds()
        if not takes_dates and column.dtype.kind in "mM":
            raise ValueError(
                f"Column {name!r} holds dates or durations. Turn it into a number, "
                "such as days since the start, or drop it."
            )
        if column.dtype.kind == "c":
            raise ValueError(f"Complex data not supported, as in column {name!r}.")
        if column.dtype == object and _holds_only_numbers(column):
            frame[name] = column = pd.to_numeric(column)
        if column.dtype.kind == "f" and np.isinf(column).any():
            raise ValueError(
                f"Column {name!r} holds infinite values. Replace them with NaN "
                "or a finite number."
            )
    return frame


def _holds_only_numbers(column: pd.Series) -> bool:
    kinds = {"integer", "floating", "mixed-integer-float", "decimal"}
    return pd.api.types.infer_dtype(column, skipna=True) in kinds


def numeric_columns(frame: pd.DataFrame) -> list[Any]:
    """Name the columns that can be averaged; text, booleans and categories cannot."""
    return [name for name, dtype in frame.dtypes.items() if dtype.kind in "iuf"]


def column_names(frame: pd.DataFrame, chosen: Any) -> list[Any]:
    """Resolve scikit-learn's ways to choose columns: names, positions, mask, slice."""
    if isinstance(chosen, slice):
        by_name = isinstance(chosen.start, str) or isinstance(chosen.stop, str)
        return list(frame.loc[:0, chosen] if by_name else frame.columns[chosen])
    by_position = np.asarray(chosen).dtype.kind in "biu"
    return list(
        frame.columns[np.atleast_1d(chosen)]
        if by_position
        else np.ravel(chosen).tolist()
    )


def like_features(frame: pd.DataFrame, X: Any) -> Any:
    """Return `frame` in the container that the caller used for `X`."""
    if isinstance(X, pd.DataFrame) or sparse.issparse(X):
        return frame
    if is_documents(X):
        return frame["text"].tolist()
    if not is_frame(X):
        return frame.to_numpy()
    given = nw.from_native(X).lazy().head(0).collect()
    schema = {
        name: nw.Float64() if frame[name].dtype.kind == "f" else kind
        for name, kind in given.schema.items()
    }
    values = frame.astype(object).where(frame.notna(), None)
    cells = {name: values[name].tolist() for name in schema}
    return nw.from_dict(cells, schema, backend=given.implementation).to_native()


def distinct_values(column: pd.Series) -> list[Any]:
    """List a column's values in order of appearance, with None for a gap."""
    values = pd.factorize(column, use_na_sentinel=False)[1]
    return [None if pd.isna(value) else value for value in values.tolist()]


def category_codes(column: pd.Series, seen: list[Any]) -> NDArray[np.intp]:
    """Return each value's place among those seen, or -1."""
    codes, values = pd.factorize(column)
    # In a dictionary, True matches 1 and 2 matches 2.0.
    places = {value: place for place, value in enumerate(seen)}
    return np.array([places.get(v, -1) for v in [*values.tolist(), None]])[codes]


def check_category_count(name: object, count: int) -> None:
    """Refuse a column with too many values to encode."""
    if count > MOST_CATEGORIES:
        raise ValueError(
            f"Column {name!r} has {count:,} different values; the limit "
            f"for a category is {MOST_CATEGORIES}. Drop it if it is an "
            "identifier or free text, or convert it if it holds numbers."
        )
