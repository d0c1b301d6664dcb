"""Check class labels and settle which class is the positive one."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

Mask = NDArray[np.bool_]


def as_vector(values: ArrayLike, name: str) -> Any:
    """Return a non-empty 1-D NumPy or pandas array, without copying if possible."""
    vector: Any
    if isinstance(values, pd.Series | pd.Index):
        plain = isinstance(values.dtype, np.dtype)
        vector = values.to_numpy() if plain else values.array
    else:
        vector = np.asarray(values)
        if vector.dtype.kind == "U" and not isinstance(values, np.ndarray):
            # NumPy would turn a NaN among strings into the word "nan".
            vector = np.asarray(values, dtype=object)
    if vector.ndim == 2 and vector.shape[1] == 1:
        vector = vector[:, 0]
    if vector.ndim != 1:
        message = f"{name} must hold one value per row, but has shape {vector.shape}."
        if vector.ndim == 2 and "score" in name:
            message += " From predict_proba, pass the positive class's column alone."
        raise ValueError(message)
    if len(vector) == 0:
        raise ValueError(f"{name} is empty; at least one row of each class is needed.")
    return vector


def check_same_length(**lengths: int) -> None:
    """Refuse inputs that cannot be paired by position."""
    if len(set(lengths.values())) > 1:
        sizes = " and ".join(f"{name} has {size:,}" for name, size in lengths.items())
        raise ValueError(f"Lengths differ: {sizes} rows. Give one value per row.")


def check_two_classes(
    classes: Sequence[Hashable],
    name: str,
    remedy: str = "Set one class against the rest, for example with y == label.",
) -> None:
    """Refuse a list of distinct labels that is not exactly two long."""
    if len(classes) == 1:
        raise ValueError(
            f"{name} has only one class ({classes[0]!r}), so the result is "
            "undefined. Include rows of both classes."
        )
    if len(classes) > 2:
        raise ValueError(
            f"{name} has more than two classes, starting with "
            f"{', '.join(map(repr, classes[:6]))}. {remedy}"
        )


def scarcest_class(y: ArrayLike, units: ArrayLike | None = None) -> tuple[Any, int]:
    """Return the class with the fewest rows, and how many; a unit counts once."""
    if units is not None:
        y = pd.DataFrame({"y": np.asarray(y), "unit": units}).drop_duplicates()["y"]
    classes, counts = np.unique(y, return_counts=True)
    return classes.tolist()[counts.argmin()], int(counts.min())


def choose_positive(
    classes: Sequence[Hashable], pos_label: Hashable | None, name: str
) -> Hashable:
    """Return the positive one of two classes, refusing to guess."""
    check_two_classes(classes, name)
    if pos_label is None:
        if set(classes) not in ({0, 1}, {-1, 1}):
            raise ValueError(
                f"{name} has the labels {classes[0]!r} and {classes[1]!r}. Say which "
                "is positive with pos_label; a wrong guess would invert the result."
            )
        pos_label = 1
    if pos_label not in classes:
        raise ValueError(
            f"pos_label={pos_label!r} is not among the labels of {name}: "
            f"{classes[0]!r} and {classes[1]!r}."
        )
    return classes[classes.index(pos_label)]


def label_codes(vector: Any, name: str) -> tuple[NDArray[np.intp], list[Hashable]]:
    """Number the distinct labels in order of appearance, refusing missing ones."""
    codes, classes = pd.factorize(vector)
    if missing := np.count_nonzero(codes < 0):
        raise ValueError(
            f"{name} has missing values (NaN or None) in {missing:,} of its rows. "
            "Drop those rows."
        )
    return codes, classes.tolist()


def split_classes(y: ArrayLike, name: str) -> tuple[list[Hashable], list[Mask]]:
    """Return the two classes and, for each, which rows belong to it."""
    vector = as_vector(y, name)
    if isinstance(vector, np.ndarray) and vector.dtype.kind in "biufU":
        # Two comparisons are many times quicker than hashing every label.
        first = vector == vector[0]
        other = first.argmin()
        second = vector == vector[other]
        if other and np.count_nonzero(first) + np.count_nonzero(second) == len(vector):
            return vector[[0, other]].tolist(), [first, second]
    codes, classes = label_codes(vector, name)
    check_two_classes(classes, name)
    return classes, [codes == 0, codes == 1]


def positive_rows(y_true: ArrayLike, pos_label: Hashable | None) -> Mask:
    """Mark the rows of the positive class."""
    classes, masks = split_classes(y_true, "y_true")
    return masks[classes.index(choose_positive(classes, pos_label, "y_true"))]


def rare_positive(y: ArrayLike, pos_label: Hashable | None) -> tuple[Hashable, Mask]:
    """Return the positive label and its rows: the rarer class unless told."""
    classes, masks = split_classes(y, "y")
    first, second = (np.count_nonzero(mask) for mask in masks)
    if pos_label is None and first != second:
        pos_label = classes[int(second < first)]
    positive = choose_positive(classes, pos_label, "y")
    return positive, masks[classes.index(positive)]


def flagged_rows(
    y_true: ArrayLike, y_pred: ArrayLike, pos_label: Hashable | None
) -> tuple[Mask, Mask]:
    """Mark the truly positive rows and the rows predicted positive."""
    classes, masks = split_classes(y_true, "y_true")
    positive = choose_positive(classes, pos_label, "y_true")
    codes, predicted = label_codes(as_vector(y_pred, "y_pred"), "y_pred")
    check_same_length(y_true=len(masks[0]), y_pred=len(codes))
    if isinstance(predicted[0], bool) and not isinstance(positive, bool):
        if positive == 0:
            raise ValueError(
                "With pos_label=0, True in y_pred could mean 1 or flagged. Pass "
                "labels, as in np.where(score >= threshold, 0, 1)."
            )
        flags = predicted  # the result of `score >= threshold`
    elif strangers := [label for label in predicted if label not in classes]:
        raise ValueError(
            f"y_pred holds {strangers[0]!r}, which is not a label of y_true. "
            "Pass predicted labels; apply a threshold to scores first."
        )
    else:
        flags = [label == positive for label in predicted]
    return masks[classes.index(positive)], np.array(flags, dtype=bool)[codes]


def label_array(y: ArrayLike) -> NDArray[Any]:
    """Return the labels, of any number of classes, as scikit-learn accepts them."""
    codes, classes = label_codes(as_vector(y, "y"), "y")
    if len(classes) == 1:
        check_two_classes(classes, "y")
    if len({isinstance(label, str) for label in classes}) > 1:
        raise ValueError("y mixes text and numbers. Use one kind of label.")
    return np.asarray(np.array(classes)[codes])
