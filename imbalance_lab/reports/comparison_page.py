"""What the report says about a comparison."""

import pandas as pd

from ..auditing.rule import cheaper_without_model, few_positives
from ..evaluation.comparison import Comparison
from ..evaluation.inspection import Inspection
from ..evaluation.study import Study
from ..resampling.strategies import NAMED
from ..tables.findings import GIVEAWAY
from .cells import Cell, Table, decimals, plain, segment_table
from .comparison_text import notes
from .page import Page, Section

_MODELS = {
    "logistic": "logistic regression",
    "forest": "a forest of trees",
    "boosting": "gradient boosting",
}
_VERDICTS = {"better": "clearly better", "worse": "clearly worse"}


def _about_the_table(data: Inspection, found: Study) -> list[str]:
    doubts = []
    for finding in data.warnings:
        if finding.rule != GIVEAWAY:
            doubts.append(str(finding))
            continue
        fate = "is left out of" if finding.column in found.suspects else "is behind"
        doubts.append(
            f"Column {finding.column!r} almost gives the answer: {finding.evidence}. "
            f"It {fate} these figures. Someone who knows the data must say whether it "
            "is known at the time of the decision."
        )
    if found.how_worse:
        doubts.append(
            "The pattern changes over time: the model did worse on later rows than on "
            "a random mix. These figures are from the later rows. Train it again often."
        )
    if found.untested:
        doubts.append("The rows have a time, but too few to test on later ones.")
    return doubts


def _leaning(result: Comparison, importances: pd.DataFrame) -> str:
    name, loss = next(iter(importances["importance"].items()))
    if (
        len(importances) == 1
        or loss < result.expected["estimate"]["average_precision"] / 2
    ):
        return ""
    return (
        f"The model leans heavily on {name!r}. The figures hold only if that is known "
        "at the time of the decision."
    )


def _candidates(result: Comparison) -> Table:
    rows = []
    for name, row in result.summary.iterrows():
        model, _, strategy = str(name).partition("+")
        chosen = " (chosen)" if name == result.choice else ""
        verdict = _VERDICTS.get(row["verdict"], row["verdict"])
        rows.append(
            [
                Cell(
                    _MODELS[model].capitalize() + chosen,
                    NAMED[strategy or "none"].in_words,
                ),
                plain(row["goal_value"], decimals),
                Cell(plain(row["average_precision"], decimals).main, verdict),
            ]
        )
    quantity = result.goal.quantity
    return Table(
        ["Model and remedy", quantity[0].upper() + quantity[1:], "Ranking"], rows
    )


def _comparison(found: Study) -> Section:
    result = found.result
    better = "Higher" if result.goal.higher_is_better else "Lower"
    recent = " in the latest periods" if found.is_in_time_order else ""
    untried = "; ".join(f"{n} is {NAMED[n].in_words}" for n in result.left_out)
    return Section(
        "What else was tried",
        [
            "Each model, and each remedy for the rare class, got its own best "
            f"threshold. {better} is better for "
            f"{result.goal.quantity}. The choice need not have the best figure here: "
            f"it must also do well at nearby thresholds{recent}, and a near "
            "tie goes to the simpler one.",
            "The last column is average precision: how well the positives are put at "
            "the top, from near 0 to 1. Under it is a test against the chosen model "
            "with no remedy. The best of several results is a little too good, so "
            "the figures at the top of this page correct for that.",
        ],
        [_candidates(result)],
        [
            *notes(result),
            *result.shortcuts,
            *([f"Of those, {untried}."] if untried else []),
            *(f"For the analyst: {remark}" for remark in found.remarks),
        ],
        "16-verdict",
    )


def comparison_page(
    file: str,
    data: Inspection,
    found: Study,
    importances: pd.DataFrame,
    segments: dict[str, pd.DataFrame],
    code: str,
) -> Page:
    result, read = found.result, data.findings()
    is_tested = result.fold_of_row >= 0
    positives = int((data.y == data.pos_label)[is_tested].sum())
    rows = "later rows" if found.is_in_time_order else "rows"
    use = f"Use {_MODELS[str(result.model)]}"
    if not (strategy := NAMED[result.strategy]).is_plain:
        use += f", trained with {strategy.in_words.partition(':')[0]}"
    return Page(
        result,
        file,
        f"{data.y.name} is {data.pos_label!r}",
        f"{use if result.is_usable else 'Use no model'}. {result.rule}",
        " ".join(
            [
                f"Measured on {is_tested.sum():,} {rows} that the model had not seen. "
                "Over many new rows, the result should fall inside each range at least "
                "nine times in ten.",
                *result.weighting,
            ]
        ),
        [
            *_about_the_table(data, found),
            cheaper_without_model(result.per_thousand),
            _leaning(result, importances),
            few_positives(positives),
            *result.cautions,
        ],
        importances,
        [segment_table(table, heading) for heading, table in segments.items()],
        [_comparison(found)],
        [*read["rows"], *read["columns"], result.grouping, *read["strategies"]],
        code,
    )
