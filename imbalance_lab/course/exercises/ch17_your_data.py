"""Chapter 17."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from ...metrics.ranking import roc_auc
from .judging import Wrong, exercise, expect, numbers, rare_table, run, unfixed


@exercise
def lazy_bill(answer: Any) -> None:
    for prevalence, false_alarm, miss in [(0.05, 1, 10), (0.2, 2, 30)]:
        bills = prevalence * miss, (1 - prevalence) * false_alarm
        expect(
            run(answer, prevalence, false_alarm, miss),
            min(bills),
            f"At a prevalence of {prevalence}, with costs of {false_alarm} and {miss}",
            {
                "The other trivial policy is cheaper here.": max(bills),
                "Flagging everything raises false alarms on the negatives only.": (
                    false_alarm
                ),
            },
        )


@exercise
def read_export(answer: Any) -> None:
    export = "age;tsh;ill\n61;1,5;no\n45;?;no\n?;12,25;yes\n"
    with TemporaryDirectory() as folder:
        path = Path(folder, "export.csv")
        path.write_text(export, encoding="utf-8")
        table = run(answer, str(path))
    if not (isinstance(table, pd.DataFrame) and list(table) == ["age", "tsh", "ill"]):
        raise Wrong("Return a data frame with the columns age, tsh and ill.")
    as_text = [name for name in ("age", "tsh") if table[name].dtype.kind not in "if"]
    if len(as_text) == 2:
        raise unfixed("age and tsh arrive as text, so a model would see categories.")
    if as_text:
        raise Wrong(f"{as_text[0]} is still text. Look at how its numbers are written.")
    if len(table) != 3:
        raise Wrong(
            "Keep every row. A gap in one column is no reason to lose the rest."
        )
    if table["ill"].tolist() != ["no", "no", "yes"]:
        raise Wrong("The labels in ill have changed. Convert only the number columns.")
    expect(
        table[["age", "tsh"]],
        [[61, 1.5], [45, np.nan], [np.nan, 12.25]],
        "Row by row",
        {
            "A missing value is not 0.": [[61, 1.5], [45, 0], [0, 12.25]],
            "The comma is a decimal mark.": [[61, 15], [45, np.nan], [np.nan, 1225]],
        },
    )


@exercise
def column_aucs(answer: Any) -> None:
    X, y = rare_table()
    X = X.assign(b=-X["b"], c=X["c"].mask(X.index % 3 == 0))
    result = run(answer, X, y)
    if not isinstance(result, dict | pd.Series) or set(result.keys()) != set(X):
        raise Wrong("Return a series or dictionary with an entry for each feature.")
    a, b, c = (roc_auc(y[v.notna()], v.dropna()) for _, v in X.items())
    complete = X.dropna()
    on_complete = [roc_auc(y[complete.index], v) for _, v in complete.items()]
    expect(
        numbers([result[name] for name in "abc"]),
        [a, 1 - b, c],
        "For three features, the second of which is low in positives",
        {
            "An AUC far below a half is just as useful. Subtract it from 1.": [a, b, c],
            "Leave a row out only for the feature in which it has a gap.": np.maximum(
                on_complete, np.subtract(1, on_complete)
            ),
            "Leave the gaps out, and do not fill them.": [
                a,
                1 - b,
                roc_auc(y, X["c"].fillna(0)),
            ],
        },
    )
