"""`imbalance-lab compare`: read, inspect, compare, report and save."""

import sys
from argparse import Namespace
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import pandas as pd

from ..auditing.segments import as_segments
from ..auditing.table import segments_of, with_cost_columns
from ..evaluation.compare import compare
from ..evaluation.comparison import Comparison
from ..evaluation.inspection import Inspection, inspect_table
from ..evaluation.models import default_models
from ..evaluation.study import Study, study
from ..reports import comparison_text, records
from ..reports.cells import segment_table
from ..resampling.strategies import STRATEGIES
from ..tables.columns import find_column
from ..tables.files import read_table
from ..validation.destination import check_distinct, check_writable
from .options import INSPECTING, ORDERING, READING, given
from .shared import check_shared_options, goal_of, keywords, print_json, reading_code

_MOST_SEGMENTS = 12  # in a report, unless they were asked for


def _check_options(options: Namespace) -> None:
    check_shared_options(options)
    if not 0 <= options.seed < 2**32:
        raise ValueError(f"--seed must be from 0 to {2**32 - 1}, got {options.seed}.")
    if unknown := [name for name in options.strategies or () if name not in STRATEGIES]:
        raise ValueError(
            f"--strategies takes {', '.join(STRATEGIES)}, got {unknown[0]!r}."
        )
    if options.save:
        check_writable(options.save)
        check_distinct(options.save, options.file, "the table")
        if options.report:
            check_distinct(options.save, options.report, "the report")


def _strategies(options: Namespace, data: Inspection) -> list[str] | None:
    if options.strategies:
        return list(dict.fromkeys(["none", *options.strategies]))
    return None if options.model == "auto" else data.strategies


def _inspecting(options: Namespace, more: Iterable[str] = ()) -> dict[str, Any]:
    """Return the options of `inspect_table`, with more columns to drop."""
    drop = [*(options.drop or ()), *more]
    return given(options, INSPECTING) | ({"drop": drop} if drop else {})


def _code(options: Namespace, found: Study, by: list[str]) -> str:
    """Write the reported run as Python. `by` holds the code of each set of segments."""
    models, goal = "lab.default_models()", found.result.goal
    if options.model != "auto":
        models = f"{{{options.model!r}: {models}[{options.model!r}]}}"
    prices = (
        f"rows[{price!r}]" if isinstance(price, str) else repr(price)
        for price in goal.row_prices or ()
    )
    inspecting = keywords(_inspecting(options, found.suspects))
    segments = "".join(f"print(result.segments({code}))\n" for code in by)
    return f"""\
{reading_code(options)}
data = lab.inspect_table(table, {options.target!r}{inspecting})
rows = table.loc[data.y.index]
result = lab.compare(
    {models},
    data.X,
    data.y,
    strategies={_strategies(options, found.data)!r},
    goal=lab.{f"MinCost({', '.join(prices)})" if goal.row_prices else repr(goal)},
    groups=data.groups,
    time={"data.time" if found.is_in_time_order else None},
    sample_weight=data.weights,
    prevalence={options.prevalence},
    pos_label=data.pos_label,
    random_state={options.seed},
)
print(result.rule, result.per_thousand, result.workload, sep="\\n")
print(result.importances(), result.calibration, sep="\\n")
{segments}print(result.summary[["goal_value", "average_precision", "verdict"]])
"""


def _study(options: Namespace) -> tuple[Inspection, Study, pd.Series | None]:
    """Return the inspection that was asked for, the comparisons, and any segments."""
    goal = goal_of(options)
    models = {n: m for n, m in default_models().items() if options.model in ("auto", n)}
    table = read_table(options.file, **given(options, READING))

    def without(columns: list[str]) -> Inspection:
        return inspect_table(table, options.target, **_inspecting(options, columns))

    data, by = without([]), None
    if options.by or goal.row_prices:
        rows = table.loc[data.y.index]
        goal = with_cost_columns(goal, rows)
        if options.by:
            name = find_column(rows, options.by, "--by")
            by = data.X[name] if name in data.X else segments_of(rows, name)
            as_segments(by, len(by))  # any refusal should come before the wait

    def run(data: Inspection, time: pd.Series | None, is_plain: bool) -> Comparison:
        rows = "shuffled folds" if time is None else "later rows"
        again = ", with every column" if is_plain else ""
        print(f"Comparing {', '.join(models)} on {rows}{again}...", file=sys.stderr)
        return compare(
            models,
            data.X,
            data.y,
            strategies=["none"] if is_plain else _strategies(options, data),
            goal=goal,
            groups=data.groups,
            time=time,
            sample_weight=data.weights,
            prevalence=options.prevalence,
            pos_label=data.pos_label,
            random_state=options.seed,
        )

    # Only a named model is given every strategy that the inspection allows.
    if options.strategies or options.model == "auto":
        data = replace(data, left_out={})
    print(data, file=sys.stderr if options.json else sys.stdout, flush=True)
    return data, study(data, without, run, is_told=bool(given(options, ORDERING))), by


def _report(
    options: Namespace, data: Inspection, found: Study, by: pd.Series | None
) -> None:
    from ..reports.comparison_page import (
        comparison_page,
    )  # matplotlib is slow to import
    from ..reports.page import write_page

    result, X = found.result, found.data.X
    importances = result.importances()
    if by is None:
        columns = (X[name] for name in importances.index if X[name].dtype == "category")
        by = next((each for each in columns if each.nunique() <= _MOST_SEGMENTS), None)
    parts: dict[str, tuple[str, Any]] = {}
    if by is not None:
        parts[str(by.name)] = f"{'data.X' if by.name in X else 'rows'}[{by.name!r}]", by
    if found.is_in_time_order:
        parts["Period, earliest first"] = (
            "result.fold_of_row + 1",
            result.fold_of_row + 1,
        )
    parts = parts if result.is_usable else {}
    page = comparison_page(
        options.file.name,
        data,
        found,
        importances,
        {heading: result.segments(values) for heading, (_, values) in parts.items()},
        _code(options, found, [code for code, _ in parts.values()]),
    )
    write_page(page, options.report, options.site)
    print(f"Wrote {options.report}.", file=sys.stderr)


def _save(options: Namespace, data: Inspection, found: Study) -> None:
    from ..evaluation.storage.files import save_model  # so is skops

    if suspects := list(dict.fromkeys([*data.giveaways, *found.data.giveaways])):
        raise ValueError(
            f"No model was saved, because {suspects} may give the target away. If you "
            "would know a column when you decide, name it with --keep; if not, with "
            "--drop."
        )
    save_model(found.result.refit(), options.save, features=found.data.features)
    print(f"Wrote {options.save}.", file=sys.stderr)


def run(options: Namespace) -> None:
    _check_options(options)
    data, found, by = _study(options)
    segments = None
    if by is not None and found.result.is_usable:
        segments = found.result.segments(by)
    if options.json:
        print_json(
            comparison_text.as_record(data, found) | records.of_segments(segments)
        )
    else:
        print(comparison_text.as_text(data, found))
        if segments is not None:
            print(f"\n{segment_table(segments, options.by)}")
    if options.report:
        _report(options, data, found, by)
    if options.save:
        _save(options, data, found)
