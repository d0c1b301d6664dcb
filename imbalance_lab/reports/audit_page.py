"""What the report says about an audit."""

from argparse import Namespace

from ..auditing.audit import Audit
from ..auditing.table import Labelled
from .audit_text import measure_table, missing_measures, paired_table
from .cells import segment_table
from .page import Page, Section


def _action(result: Audit, score: str) -> str:
    if not result.is_usable:
        return f"Do not flag rows by {score!r}: it does not clearly beat guessing."
    if not result.metrics["low"]["lift"] > 1:
        return "Do not rely on these flags, although the scores beat guessing."
    if result.chose_threshold:
        return f"Use the scores in column {score!r}. {result.rule}"
    return f"The scores beat guessing, so they can be used. {result.rule}"


def audit_page(
    options: Namespace, result: Audit, rows: Labelled, read: list[str], code: str
) -> Page:
    sections = []
    if result.against is not None:
        about = (
            "Both scores are judged on the same rows. A difference is clear if its "
            "range does not include 0. For recall, each score flags its own highest "
            "rows, as many as the rule flags."
        )
        table = paired_table(result, options.score, options.against)
        title = f"Against {options.against}"
        sections.append(Section(title, [about], [table], lesson="15-uncertainty"))
    tables, notes = [measure_table(result)], missing_measures(result)
    sections.append(
        Section("Every measure", [result.rule], tables, notes, "01-accuracy")
    )
    basis = (
        f"Measured on {result.rows:,} rows, which must be new to the model. Over many "
        "such rows, the result should fall inside each range about 19 times in 20."
    )
    return Page(
        result,
        options.file.name,
        f"{rows.y.name} is {rows.pos_label!r}",
        _action(result, options.score),
        " ".join([basis, *result.weighting]),
        result.cautions,
        None,
        [] if result.segments is None else [segment_table(result.segments, options.by)],
        sections,
        read,
        code,
    )
