"""The default models. Nothing slow is imported until one is made."""

from pkgutil import resolve_name
from typing import Any

# Simplest first, because the earlier model wins a near tie.
MODELS: dict[str, tuple[str, dict[str, Any]]] = {
    "logistic": ("linear_model.LogisticRegression", {"solver": "newton-cholesky"}),
    "forest": ("ensemble.ExtraTreesClassifier", {"min_samples_leaf": 2}),
    "boosting": (
        "ensemble.HistGradientBoostingClassifier",
        {
            "max_leaf_nodes": 12,
            "min_samples_leaf": 10,
            "max_features": 0.5,
            # Without the penalty, leaves of a few rare rows take huge steps.
            "l2_regularization": 1,
            "early_stopping": False,
        },
    ),
}


def default_models() -> dict[str, Any]:
    """Return three unfitted scikit-learn classifiers, to pass to `compare`.

    ``"logistic"`` is logistic regression. ``"forest"`` is 100 extremely randomised
    trees, with at least two rows in a leaf. ``"boosting"`` is histogram gradient
    boosting, with 100 trees of 12 leaves and an L2 penalty.

    Examples
    --------
    >>> lab.default_models()["forest"]
    ExtraTreesClassifier(min_samples_leaf=2)
    """
    return {
        name: resolve_name(f"sklearn.{kind}")(**settings)
        for name, (kind, settings) in MODELS.items()
    }
