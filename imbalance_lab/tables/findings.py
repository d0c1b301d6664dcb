"""`Finding`: something that was seen in a table, and what to do about it."""

from dataclasses import dataclass
from typing import Any

GIVEAWAY = "gives the target away"


@dataclass(frozen=True)
class Finding:
    """What one rule saw, in which column if any, and what to do about it."""

    rule: str
    column: Any
    evidence: str
    action: str

    def __str__(self) -> str:
        subject = "The table" if self.column is None else repr(self.column)
        return f"{subject} {self.rule}: {self.evidence}. {self.action}"
