"""The report: one HTML page that stands alone, for a comparison or for an audit."""

from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path

import pandas as pd
from jinja2 import Environment, StrictUndefined

from ..auditing.audit import Audit
from ..auditing.rule import free_rule
from ..evaluation.comparison import Comparison
from ..validation.destination import replacing
from ..validation.wording import percent
from .cells import Cell, Table, amount, outcome_table, plain
from .figures import calibration_figure, workload_figure

_WORKLOADS = [0.001, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5]
_MOST_FEATURES = 12


@dataclass(frozen=True)
class Section:
    """A heading, paragraphs, tables, and notes in smaller type."""

    title: str
    paragraphs: list[str]
    tables: list[Table] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    lesson: str = ""


@dataclass(frozen=True)
class Page:
    """What differs between the two commands' reports."""

    result: "Comparison | Audit"
    file: str
    positive: str  # as in: fraud is 'yes'
    action: str
    basis: str
    doubts: list[str]
    importances: pd.DataFrame | None
    segments: list[Table]
    sections: list[Section]
    read: list[str]
    code: str


def _outcome(per_thousand: pd.DataFrame) -> str:
    flagged, caught, missed = per_thousand["estimate"].iloc[:3]
    if not flagged > 0:
        return ""
    at_random = flagged / 1000 * (caught + missed)
    return (
        f"Of every 1,000 rows, that flags about {amount(flagged)} and catches "
        f"{amount(caught)} of the {amount(caught + missed)} positives. As many rows "
        f"picked at random would hold {amount(at_random)}."
    )


def _workload_table(workload: pd.DataFrame) -> Table:
    return Table(
        ["Rows flagged", "Positives caught", "Flags that are right"],
        [
            [Cell(f"top {percent(share)}"), *(plain(v, percent) for v in row)]
            for share, row in zip(
                _WORKLOADS, workload.loc[_WORKLOADS].to_numpy(), strict=True
            )
        ],
    )


def _bars(importances: pd.DataFrame) -> list[tuple[str, float, str]]:
    shown = importances["importance"].head(_MOST_FEATURES)
    longest = max(shown.max(), 0.01)
    return [
        (str(name), 100 * max(0, value) / longest, f"{value:z.3f}")
        for name, value in shown.items()
    ]


def write_page(page: Page, path: Path, site: str | None) -> None:
    result = page.result
    per_thousand, groups = result.per_thousand, result.calibration
    flagged, caught, missed = per_thousand["estimate"].iloc[:3]
    instead = free_rule(per_thousand) if result.is_usable else ""
    source = files(__package__).joinpath("page.html").read_text(encoding="utf-8")
    engine = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    html = engine.from_string(source).render(
        page=page,
        site=site and site.rstrip("/"),
        action=instead or page.action,
        outcome=_outcome(per_thousand) if result.is_usable and not instead else "",
        doubts=[doubt for doubt in page.doubts if doubt and doubt != instead],
        outcomes=outcome_table(per_thousand),
        workloads=_workload_table(result.workload),
        workload=workload_figure(
            result.workload, flagged / 1000, caught / (caught + missed)
        ),
        bars=None if page.importances is None else _bars(page.importances),
        calibration=None if groups is None else calibration_figure(groups),
    )
    with replacing(path) as draft:
        draft.write_text(html, encoding="utf-8")
