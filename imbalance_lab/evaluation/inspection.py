"""`inspect_table`: look a table over before anything is fitted to it."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from textwrap import fill

import pandas as pd

from ..resampling.strategies import STRATEGIES
from ..tables import roles
from ..tables.dataset import Dataset
from ..tables.duplicates import inseparable_rows
from ..tables.findings import GIVEAWAY, RULES, Finding
from ..tables.giveaways import single_column_auc
from ..tables.groups import group_numbers, repeating_identifier
from ..tables.target import check_enough, two_classes
from .workload import too_slow

_USED = (roles.NUMBER, roles.CATEGORY)
_GROUP = "group"


@dataclass(frozen=True, eq=False, repr=False)
class Inspection:
    """A table made ready for `compare`, and what was found on the way.

    Attributes
    ----------
    X
        The number and category columns, to pass to `compare` with the next three.
    y
        The labels, each in one spelling.
    groups
        A number for each row's subject, or None if no subject repeats.
    pos_label
        The positive class.
    roles
        Each column's role, such as ``"number"``, ``"category"`` or ``"identifier"``.
    without_target
        How many rows were left out for having no label.
    duplicates
        How many rows repeat another, and what is done about them, in words.
    column_aucs
        How well each column ranks the rows by itself, best first.
    giveaways
        The columns that give the target away, and how. They are still in `X`,
        since only you can tell a leak from a very good measurement.
    left_out
        The strategies that would take too long on a table of this size, and why.
    """

    X: pd.DataFrame
    y: pd.Series
    groups: pd.Series | None
    pos_label: Hashable
    roles: Mapping[str, str]
    without_target: int
    duplicates: str
    column_aucs: pd.Series
    left_out: Mapping[str, str]
    _warnings: list[Finding]

    @property
    def giveaways(self) -> dict[str, str]:
        return {str(f.column): f.evidence for f in self._warnings if f.rule == GIVEAWAY}

    @property
    def strategies(self) -> list[str]:
        """The strategies to pass to `compare`: all but those `left_out`."""
        return [name for name in STRATEGIES if name not in self.left_out]

    @property
    def positives(self) -> int:
        """How many rows are positive."""
        return int((self.y == self.pos_label).sum())

    def features(self, table: pd.DataFrame) -> pd.DataFrame:
        """Prepare new rows for a fitted model, as `X` was prepared."""
        columns = {}
        for name, known in self.X.items():
            column = table[roles.find_column(table, name, "feature")]
            columns[name] = (
                roles.as_numbers(column)
                if known.dtype.kind == "f"
                else roles.as_categories(column, roles.spellings(known))
            )
        return pd.DataFrame(columns)

    def _columns_by_role(self) -> dict[str, list[str]]:
        named: dict[str, list[str]] = {role: [] for role in _USED}
        for name, role in self.roles.items():
            named.setdefault(role, []).append(name)
        return {role: names for role, names in named.items() if names}

    def findings(self) -> dict[str, list[str]]:
        """Say what was found, in sentences under five topics."""
        rows, best = len(self.y), self.column_aucs.index[0]
        headings = {
            roles.NUMBER: "Numbers",
            roles.CATEGORY: "Categories",
            _GROUP: "Groups",
        }
        counts = [
            f"{rows:,} rows. The positive class is {self.y.name} = {self.pos_label!r}: "
            f"{self.positives:,} rows, or {self.positives / rows:.1%}."
        ]
        if more := self.without_target:
            counts.append(f"Left out for having no target: {more:,} more rows.")
        splitting = [self.duplicates]
        if roles.DATE in self.roles.values():
            splitting.append(
                "The rows have dates. If they drift, also test on the latest ones."
            )
        return {
            "leaks": [f"Warning: {finding}" for finding in self._warnings],
            "rows": counts,
            "columns": [
                f"{headings.get(role, f'Left out ({role})')}: {', '.join(names)}."
                for role, names in self._columns_by_role().items()
            ]
            + [
                f"The strongest single column is {best!r}, "
                f"with an AUC of {self.column_aucs[best]:.2f}."
            ],
            "splitting": splitting,
            "strategies": [
                f"Not comparing {name}: {why}." for name, why in self.left_out.items()
            ],
        }

    def __repr__(self) -> str:
        lines = (line for topic in self.findings().values() for line in topic)
        return "\n".join(
            fill(
                line,
                80,
                subsequent_indent="  ",
                break_on_hyphens=False,
                break_long_words=False,
            )
            for line in lines
        )


def inspect_table(
    table: pd.DataFrame,
    target: str,
    *,
    positive: object = None,
    drop: Iterable[str] = (),
    group: str | None = None,
    numeric: Iterable[str] = (),
    categorical: Iterable[str] = (),
) -> Inspection:
    """Give each column a role, and look for leaks, repeats and gaps in the target.

    Identifiers, constants, free text and dates are left out. Spaces and letter case
    do not matter in names, labels or categories. The options are those of
    :doc:`the command <command>`.

    Examples
    --------
    >>> data = lab.inspect_table(lab.read_table(lab.example_file()), "Diagnosis")
    >>> data.pos_label, data.positives, data.roles["sex"]
    ('hypothyroid', 151, 'category')
    """
    name = roles.find_column(table, target, "target")
    labelled = table[table[name].notna()].infer_objects()
    if labelled.empty:
        raise ValueError(f"Column {name!r} has no labels at all.")
    y, pos_label = two_classes(labelled[name], positive)

    check_enough(y)
    told = {
        roles.find_column(table, column, purpose): role
        for purpose, role, columns in [
            ("--numeric", roles.NUMBER, numeric),
            ("--categorical", roles.CATEGORY, categorical),
            ("--drop", "as asked", drop),
            ("--group", _GROUP, [] if group is None else [group]),
        ]
        for column in ([columns] if isinstance(columns, str) else columns)
    }
    if name in told:
        raise ValueError(f"{name!r} is the target, so it can have no other role.")
    rest = labelled.drop(columns=name)
    found = {c: told.get(c) or roles.role_of(rest[c]) for c in rest}
    subject = (
        repeating_identifier(rest, found)
        if group is None
        else roles.find_column(table, group, "--group")
    )
    if subject is not None:
        found[subject] = _GROUP

    X = pd.DataFrame(
        {
            c: roles.as_numbers(rest[c])
            if role == roles.NUMBER
            else roles.as_categories(rest[c], roles.spellings(rest[c]))
            for c, role in found.items()
            if role in _USED
        }
    )
    if X.empty:
        raise ValueError(f"No column is left to learn from. Their roles are {found}.")
    groups = None if subject is None else group_numbers(rest[subject])
    data = Dataset.of(X, y, groups, pos_label)
    left_out = too_slow(X, data.positive)
    units, duplicates = inseparable_rows(data)
    check_enough(y, units)
    aucs = pd.Series({c: single_column_auc(X[c], data.positive) for c in X}, name="AUC")
    return Inspection(
        X,
        y,
        groups,
        pos_label,
        found,
        len(table) - len(labelled),
        duplicates,
        aucs.sort_values(ascending=False, kind="stable"),
        left_out,
        [finding for rule in RULES for finding in rule(data)],
    )
