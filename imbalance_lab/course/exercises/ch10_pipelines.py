"""Chapter 10."""

from typing import Any

from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier

from ...metrics.confusion import Confusion
from .judging import Wrong, exercise, expect, five_folds, rare_table, run, unfixed

_GRID = {"n_neighbors": [3, 7, 15, 31]}


def _search(scoring: str) -> Any:
    return GridSearchCV(KNeighborsClassifier(), _GRID, scoring=scoring, cv=3)


@exercise
def ppv(answer: Any) -> None:
    for tpr, fpr, prevalence in [(0.9, 0.05, 0.01), (0.6, 0.2, 0.3)]:
        rates = Confusion(tpr, fpr, 1 - tpr, 1 - fpr)
        caught = tpr * prevalence
        expect(
            run(answer, tpr, fpr, prevalence),
            rates.at_prevalence(prevalence).precision,
            f"With TPR {tpr}, FPR {fpr} and a prevalence of {prevalence}",
            {
                "Weight each rate by the size of its class.": rates.precision,
                "The FPR applies to the negatives only.": caught / (caught + fpr),
            },
        )


@exercise
def make_search(answer: Any) -> None:
    X, y = rare_table(300, 30, gap=0.6)
    search = run(answer, KNeighborsClassifier(), _GRID, 3)
    if not hasattr(search, "fit"):
        raise Wrong("Return the search itself, not yet fitted.")
    score = run(lambda: search.fit(X, y).best_score_)
    best = {
        scoring: _search(scoring).fit(X, y).best_score_
        for scoring in ("average_precision", "accuracy", "f1", "roc_auc")
    }
    if score == best["accuracy"]:
        raise unfixed(f"on weak data with 10% positives, best_score_ is {score:.2f}.")
    expect(
        score,
        best["average_precision"],
        "As its best_score_",
        {
            "That score judges one threshold. Judge the ranking.": best["f1"],
            "AUC does judge the ranking, but the task asks for AP.": best["roc_auc"],
        },
        otherwise="Ask for the score by name, so that the search ranks by "
        "scores and not by one threshold.",
    )


@exercise
def fold_winners(answer: Any) -> None:
    X, y = rare_table(400, 40, gap=1.5)
    search, splits = _search("average_precision"), list(five_folds().split(X, y))
    result = run(answer, search, X, y, five_folds())
    try:
        chosen = [settings["n_neighbors"] for settings in result]
    except (TypeError, KeyError, IndexError):
        raise Wrong("Return a list with each outer fold's best_params_.") from None

    def winner(rows: Any) -> Any:
        return clone(search).fit(X.loc[rows], y.loc[rows]).best_params_["n_neighbors"]

    expect(
        chosen,
        [winner(train) for train, _ in splits],
        "Searching over n_neighbors",
        {
            "Every search saw all the rows. Fit on the training part.": winner(X.index),
            "The search ran on the test part.": [winner(test) for _, test in splits],
        },
    )
