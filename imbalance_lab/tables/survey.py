"""Settle what each column of a table is for."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ..validation.labels import Mask
from ..validation.wording import option
from . import roles
from .columns import find_column
from .findings import Finding
from .groups import hidden_subject, is_measurement, repeating_identifier
from .schema import Schema, units_of
from .spelling import Spelling

_TOLD_ROLES = {
    "numeric": roles.NUMBER,
    "categorical": roles.CATEGORY,
    "drop": "as asked",
    "group": roles.GROUP,
    "time": roles.TIME,
    "weight": roles.WEIGHT,
}


def told_roles(table: pd.DataFrame, **named: Iterable[str] | None) -> dict[Any, str]:
    """Find the columns that the caller gave a role."""
    return {
        find_column(table, column, option(name)): role
        for name, role in _TOLD_ROLES.items()
        for columns in [named[name] or ()]
        for column in ([columns] if isinstance(columns, str) else columns)
    }


def kept_columns(
    table: pd.DataFrame, keep: Iterable[str], told: Mapping[Any, str]
) -> list[Any]:
    """Find the columns that the caller vouches for."""
    names = [keep] if isinstance(keep, str) else keep
    kept = [find_column(table, name, option("keep")) for name in names]
    for name in kept:
        if told.get(name) == _TOLD_ROLES["drop"]:
            raise ValueError(f"{name!r} cannot be both kept and dropped.")
    return kept


def spelling_findings(name: Any, spelling: Spelling) -> list[Finding]:
    if spelling.keeps_case:
        evidence = "letter case seems to carry meaning there"
        return [Finding("keeps its letter case", name, evidence, "Values stay apart.")]
    if not spelling.merged:
        return []
    pairs = [f"{old!r} is read as {new!r}" for old, new in spelling.merged.items()]
    evidence = ", ".join(pairs[:3]) + (
        f", and {len(pairs) - 3} more" if pairs[3:] else ""
    )
    action = "If they mean different things, rename them."
    return [Finding("has spellings that were merged", name, evidence, action)]


def _identifiers(
    table: pd.DataFrame, found: Mapping[Any, str], spellings: Mapping[Any, Spelling]
) -> tuple[Any, ...]:
    """Name the columns that say which row is which, even if they were dropped."""

    def role(name: Any) -> str:
        if found[name] != _TOLD_ROLES["drop"]:
            return found[name]
        return roles.role_of(table[name], spellings.get(name))

    naming = roles.IDENTIFIER, roles.GROUP, roles.SAVED_INDEX
    return tuple(name for name in table if role(name) in naming)


@dataclass(frozen=True)
class Survey:
    """Each column's role, the column that names the subjects, and what was decided."""

    roles: Mapping[Any, str]
    subject: Any
    schema: Schema
    findings: list[Finding]

    @classmethod
    def of(
        cls, table: pd.DataFrame, positive: Mask, told: Mapping[Any, str]
    ) -> "Survey":
        spellings = {
            name: Spelling.of(column, positive)
            for name, column in table.items()
            if column.dtype.kind in "Ob"
        }
        found = {
            c: told.get(c) or roles.role_of(table[c], spellings.get(c)) for c in table
        }
        # pandas writes its index first, under no name.
        if "column 2" not in found and found.get("column 1") == roles.NUMBER:
            first = table["column 1"]
            if first.is_unique and not is_measurement(first) and "column 1" not in told:
                found["column 1"] = roles.SAVED_INDEX
        may_hide = (roles.NUMBER, roles.CATEGORY, roles.TOO_VARIED)
        open_to = [c for c in table if c not in told and found[c] in may_hide]
        hidden, findings = hidden_subject(table, found, open_to, positive), []
        if hidden is not None and not is_measurement(table[hidden]):
            found[hidden] = roles.IDENTIFIER
        subject = next((c for c in told if told[c] == roles.GROUP), None)
        if subject is None:
            subject = repeating_identifier(table, found)
        if subject is not None:
            found[subject] = roles.GROUP
        if hidden is not None and subject in (None, hidden):
            subject = hidden
            findings.append(
                Finding(
                    "seems to name subjects",
                    hidden,
                    "rows that share its value are near-identical",
                    "They share a fold. If it is a real feature, name it with "
                    f"{option('categorical')} or {option('numeric')}.",
                )
            )
        used = {
            c: spellings.get(c) or Spelling.of(table[c])
            if role == roles.CATEGORY
            else None
            for c, role in found.items()
            if role in (roles.NUMBER, roles.CATEGORY)
        }
        if not used:
            raise ValueError(
                f"No column is left to learn from. Their roles are {found}."
            )
        for name, spelling in used.items():
            findings += spelling_findings(name, spelling) if spelling else []
        reading = dict(table.attrs.get("reading", {}))
        identifiers = _identifiers(table, found, spellings)
        schema = Schema(used, dict(units_of(table)), identifiers, reading)
        return cls(found, subject, schema, findings)
