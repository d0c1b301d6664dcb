"""Read, inspect, compare and report, with the helpers that chapter 17 uses."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import pandas as pd

from ..evaluation.compare import compare
from ..evaluation.comparison import Comparison
from ..evaluation.inspection import Inspection, inspect_table
from ..evaluation.models import default_models
from ..evaluation.study import Study, study
from ..metrics import goals
from ..reports import text
from ..resampling.strategies import STRATEGIES
from ..tables.files import read_table
from ..validation.destination import check_writable
from ..validation.wording import option
from .options import GOALS, INSPECTING, ORDERING, READING, given


def _goal(options: Namespace) -> goals.Goal:
    for name, values in given(options, tuple(GOALS)).items():
        try:
            goal: goals.Goal = getattr(goals, GOALS[name][0])(*values)
        except ValueError as error:
            wanted = str(error).partition(" must ")[2]
            raise ValueError(f"{option(name)} must {wanted}") from error
        return goal
    return goals.MaxF()


def _check_options(options: Namespace) -> None:
    """Refuse now what would otherwise fail after the wait."""
    if not 0 <= options.seed < 2**32:
        raise ValueError(f"--seed must be from 0 to {2**32 - 1}, got {options.seed}.")
    if unknown := [name for name in options.strategies or () if name not in STRATEGIES]:
        raise ValueError(
            f"--strategies takes {', '.join(STRATEGIES)}, got {unknown[0]!r}."
        )
    if not options.site.startswith(("http://", "https://", "file://")):
        raise ValueError("--site must start with http://, https:// or file://.")
    if report := options.report:
        if report.suffix.lower() not in (".html", ".htm") or report.is_dir():
            raise ValueError(f"--report must name an .html file, got {report}.")
        check_writable(report)
        if report.exists() and report.samefile(options.file):
            raise ValueError("--report would overwrite the table.")


def _strategies(options: Namespace, data: Inspection) -> list[str] | None:
    if options.strategies:
        return list(dict.fromkeys(["none", *options.strategies]))
    return None if options.model == "auto" else data.strategies


def _inspecting(options: Namespace, more: Iterable[str] = ()) -> dict[str, Any]:
    """Return the options of `inspect_table`, with more columns to drop."""
    drop = [*(options.drop or ()), *more]
    return given(options, INSPECTING) | ({"drop": drop} if drop else {})


def _code(options: Namespace, found: Study) -> str:
    """Write the reported run as Python. `repr` keeps every name a string."""

    def keywords(values: dict[str, Any]) -> str:
        return "".join(f", {name}={value!r}" for name, value in values.items())

    models = "lab.default_models()"
    if options.model != "auto":
        models = f"{{{options.model!r}: {models}[{options.model!r}]}}"
    inspecting = keywords(_inspecting(options, found.suspects))
    return f"""\
import imbalance_lab as lab

table = lab.read_table({str(options.file)!r}{keywords(given(options, READING))})
data = lab.inspect_table(table, {options.target!r}{inspecting})
result = lab.compare(
    {models},
    data.X,
    data.y,
    strategies={_strategies(options, found.data)!r},
    goal=lab.{found.result.goal!r},
    groups=data.groups,
    time={"data.time" if found.is_in_time_order else None},
    pos_label=data.pos_label,
    random_state={options.seed},
)
print(result)
"""


def _study(options: Namespace) -> tuple[Inspection, Study]:
    """Return the inspection of the table as it was asked for, and the comparisons."""
    goal = _goal(options)
    models = {n: m for n, m in default_models().items() if options.model in ("auto", n)}
    table = read_table(options.file, **given(options, READING))

    def without(columns: list[str]) -> Inspection:
        return inspect_table(table, options.target, **_inspecting(options, columns))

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
            pos_label=data.pos_label,
            random_state=options.seed,
        )

    data = without([])
    # Only a named model is given every strategy that the inspection allows.
    if options.strategies or options.model == "auto":
        data = replace(data, left_out={})
    print(data, file=sys.stderr if options.json else sys.stdout, flush=True)
    return data, study(data, without, run, is_told=bool(given(options, ORDERING)))


def run(options: Namespace) -> None:
    _check_options(options)
    data, found = _study(options)
    if options.json:
        print(json.dumps(text.as_record(data, found), indent=2, allow_nan=False))
    else:
        print(text.as_text(data, found))
    if options.report:
        from ..reports.page import write_report  # matplotlib is slow to import

        write_report(options, data, found, _code(options, found))
        print(f"Wrote {options.report}.", file=sys.stderr)
