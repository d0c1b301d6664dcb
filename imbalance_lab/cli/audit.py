"""`imbalance-lab audit`: judge a file's scores against its labels."""

import sys
from argparse import Namespace

from ..auditing.table import audit_table, labelled_rows
from ..reports import audit_text
from ..tables.files import read_table
from .options import READING, given
from .shared import check_shared_options, goal_of, keywords, print_json, reading_code

_AUDITING = (
    "positive",
    "threshold",
    "flag",
    "by",
    "against",
    "group",
    "weight",
    "prevalence",
)


def _code(options: Namespace) -> str:
    arguments = (
        f"{options.target!r}, {options.score!r}{keywords(given(options, _AUDITING))}"
    )
    return f"""\
{reading_code(options)}
result = lab.audit_table(table, {arguments}, goal=lab.{goal_of(options)!r})
print(result)
print(result.per_thousand, result.workload, result.calibration, sep="\\n")
print(result.segments, result.against, sep="\\n")
"""


def run(options: Namespace) -> None:
    check_shared_options(options)
    goal, table = goal_of(options), read_table(options.file, **given(options, READING))
    result = audit_table(
        table, options.target, options.score, goal=goal, **given(options, _AUDITING)
    )
    rows = labelled_rows(table, options.target, options.positive, options.group)
    read = audit_text.what_was_read(result, rows, len(table))
    if options.json:
        print_json(audit_text.as_record(result, rows, len(table)))
    else:
        print(audit_text.as_text(result, read, options))
    if options.report:
        from ..reports.audit_page import audit_page  # matplotlib is slow to import
        from ..reports.page import write_page

        page = audit_page(options, result, rows, read, _code(options))
        write_page(page, options.report, options.site)
        print(f"Wrote {options.report}.", file=sys.stderr)
