"""`Finding`, and the rules that look for trouble in a table."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from .dataset import Dataset
from .giveaways import giveaway


@dataclass(frozen=True)
class Finding:
    """What one rule saw, in which column, and what to do about it."""

    rule: str
    column: str | None
    evidence: str
    action: str

    def __str__(self) -> str:
        subject = "the table" if self.column is None else repr(self.column)
        return f"{subject} {self.rule}: {self.evidence}. {self.action}"


GIVEAWAY = "gives the target away"


def _giveaways(data: Dataset) -> Iterator[Finding]:
    action = "Unless you would know it when you decide, leave it out with --drop."
    for name, column in data.features.items():
        if how := giveaway(column, data.positive):
            yield Finding(GIVEAWAY, name, how, action)


RULES: list[Callable[[Dataset], Iterator[Finding]]] = [_giveaways]
