"""What `compare` and `audit` both do with their options."""

import json
import math
from argparse import Namespace
from typing import Any

from ..metrics import goals
from ..validation.amounts import check_prevalence
from ..validation.destination import check_distinct, check_writable
from ..validation.wording import option
from .options import GOALS, READING, given


def goal_of(options: Namespace) -> goals.Goal:
    for name, values in given(options, tuple(GOALS)).items():
        try:
            goal: goals.Goal = getattr(goals, GOALS[name][0])(*values)
        except ValueError as error:
            wanted = str(error).partition(" must ")[2]
            raise ValueError(f"{option(name)} must {wanted}") from error
        return goal
    return goals.MaxF()


def check_shared_options(options: Namespace) -> None:
    """Refuse now what would otherwise fail after the wait."""
    if options.prevalence is not None:
        check_prevalence(options.prevalence)
    if options.site and not options.site.startswith(("http://", "https://", "file://")):
        raise ValueError("--site must start with http://, https:// or file://.")
    if report := options.report:
        if report.suffix.lower() not in (".html", ".htm") or report.is_dir():
            raise ValueError(f"--report must name an .html file, got {report}.")
        check_writable(report)
        check_distinct(report, options.file, "the table")


def keywords(values: dict[str, Any]) -> str:
    """Write arguments as Python. `repr` keeps every name a string."""
    texts = {
        name: f"float('{value}')" if value in (math.inf, -math.inf) else repr(value)
        for name, value in values.items()
    }
    return "".join(f", {name}={text}" for name, text in texts.items())


def reading_code(options: Namespace) -> str:
    reading = keywords(given(options, READING))
    return (
        "import imbalance_lab as lab\n\n"
        f"table = lab.read_table({str(options.file)!r}{reading})"
    )


def print_json(record: dict[str, Any]) -> None:
    print(json.dumps(record, indent=2, allow_nan=False))
