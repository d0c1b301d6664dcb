"""Read, inspect, compare and report, with the helpers that chapter 17 uses."""

import json
import sys
from argparse import Namespace
from pkgutil import resolve_name
from typing import Any

from ..evaluation.comparison import compare
from ..evaluation.inspection import Inspection, inspect_table
from ..metrics import goals
from ..reports import text
from ..tables.files import read_table
from ..validation.destination import check_writable
from ..validation.wording import option
from .options import GOALS, INSPECTING, MODELS, READING, given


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
    if not options.site.startswith(("http://", "https://", "file://")):
        raise ValueError("--site must start with http://, https:// or file://.")
    if report := options.report:
        if report.suffix.lower() not in (".html", ".htm") or report.is_dir():
            raise ValueError(f"--report must name an .html file, got {report}.")
        check_writable(report)
        if report.exists() and report.samefile(options.file):
            raise ValueError("--report would overwrite the table.")


def _code(options: Namespace, data: Inspection, model: Any, goal: goals.Goal) -> str:
    """Write the same run as Python. `repr` keeps every name a string."""

    def keywords(names: tuple[str, ...]) -> str:
        return "".join(f", {k}={v!r}" for k, v in given(options, names).items())

    library = ".".join(type(model).__module__.split(".")[:2])
    return f"""\
import imbalance_lab as lab
from {library} import {type(model).__name__}

table = lab.read_table({str(options.file)!r}{keywords(READING)})
data = lab.inspect_table(table, {options.target!r}{keywords(INSPECTING)})
result = lab.compare(
    {model!r},
    data.X,
    data.y,
    strategies={data.strategies!r},
    goal=lab.{goal!r},
    groups=data.groups,
    pos_label=data.pos_label,
    random_state={options.seed},
)
print(result)
"""


def run(options: Namespace) -> None:
    _check_options(options)
    goal, (kind, settings, most_rows) = _goal(options), MODELS[options.model]
    model = resolve_name(f"sklearn.{kind}")(**settings)
    table = read_table(options.file, **given(options, READING))
    if len(table) > most_rows:
        raise ValueError(
            f"--model {options.model} takes at most {most_rows:,} rows, and there are "
            f"{len(table):,}. Use --model boosting, or a sample."
        )
    data = inspect_table(table, options.target, **given(options, INSPECTING))
    del table
    print(data, file=sys.stderr if options.json else sys.stdout, flush=True)
    print(f"Comparing {len(data.strategies)} strategies on 5 folds...", file=sys.stderr)
    result = compare(
        model,
        data.X,
        data.y,
        strategies=data.strategies,
        goal=goal,
        groups=data.groups,
        pos_label=data.pos_label,
        random_state=options.seed,
    )
    if options.json:
        record = text.as_record(data, result, options.model)
        print(json.dumps(record, indent=2, allow_nan=False))
    else:
        print(text.as_text(data, result, options.model))
    if options.report:
        from ..reports.page import write_report  # matplotlib is slow to import

        write_report(options, data, result, _code(options, data, model, goal))
        print(f"Wrote {options.report}.", file=sys.stderr)
