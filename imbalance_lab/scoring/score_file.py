"""`score_file`: score and flag every row of a file, a piece at a time."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from joblib import cpu_count

from ..evaluation.column_checks import Seen
from ..evaluation.final_model import FinalModel
from ..evaluation.fitting import Scores, repeatably
from ..evaluation.storage.files import load_model
from ..metrics.thresholds import highest, within_budget
from ..metrics.truth import priority, row_thresholds
from ..tables.pieces import Piece, read_pieces
from ..validation.destination import check_distinct, check_writable, replacing
from ..validation.wording import counted, option, percent
from .features import Matching, needed_columns
from .writing import kept_as_text, write_rows

_MOST_THREADS = 4
_FAR = 1.5  # times the expected share of flags


@dataclass(frozen=True)
class ScoredFile:
    """What `score_file` did: the ``rows`` and how many were ``flagged``.

    ``expected`` is the share that the model should flag, if it knows. ``remarks``
    describe the columns that have shifted, and a share of flags far from that one.
    """

    rows: int
    flagged: int
    expected: float | None
    remarks: list[str]

    def __str__(self) -> str:
        share = percent(self.flagged / self.rows)
        rows = counted(self.rows, "row")
        done = f"Scored {rows} and flagged {self.flagged:,} ({share})."
        return "\n".join([done, *self.remarks])


class _Scored(NamedTuple):
    frame: pl.DataFrame
    seen: list[Seen]
    reaching: int  # the rows at or above their threshold
    notes: list[int]


def _score(
    piece: Piece, matching: Matching, copied: list[str], top: int | None
) -> _Scored:
    model, (rows, costs) = matching.model, matching.rows(piece)
    seen = [Seen.of(known, rows[known.name]) for known in model.layout_.columns]
    with repeatably():  # OpenMP keeps a limit for each thread
        scores = model.unchecked_scores(rows)
    reaches = priority(scores, costs) >= model.threshold
    columns = [
        kept_as_text(piece.text(name).alias(heading))
        for name, heading in matching.identifiers.items()
    ]
    columns += [kept_as_text(piece.plain_text(name), True) for name in copied]
    columns.append(pl.Series("score", scores))
    if costs is not None:
        columns.append(pl.Series("threshold", row_thresholds(model.threshold, costs)))
    columns.append(pl.Series("flag", reaches if top is None else highest(scores, top)))
    return _Scored(pl.DataFrame(columns), seen, int(reaches.sum()), piece.notes)


def _in_order(
    work: Callable[[Piece], _Scored], pieces: Iterable[Piece]
) -> Iterator[_Scored]:
    """Work on a few pieces at once. `Executor.map` would read the whole file first."""
    threads = min(cpu_count(), _MOST_THREADS)
    waiting: deque[Future[_Scored]] = deque()
    with repeatably(), ThreadPoolExecutor(threads) as pool:
        for piece in pieces:
            waiting.append(pool.submit(copy_context().run, work, piece))
            if len(waiting) > threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


@dataclass
class _Totals:
    """What must be known of the whole file before it is written."""

    rows: int = 0
    reaching: int = 0
    seen: list[Seen] = field(default_factory=list)
    notes: list[int] = field(default_factory=list)
    contenders: list[Scores] = field(default_factory=list)  # for a limited few flags

    def add(self, scored: _Scored, is_limited: bool) -> None:
        frame, pairs = scored.frame, zip(self.seen, scored.seen, strict=False)
        self.rows += len(frame)
        self.reaching += scored.reaching
        self.seen = [before + now for before, now in pairs] or scored.seen
        self.notes += scored.notes
        if is_limited:
            self.contenders.append(
                frame["score"].filter(frame["flag"]).to_numpy().copy()
            )


def _most_flags(model: FinalModel, rows: int, top: int | None) -> int | None:
    if model.budget is None:
        return top
    most = within_budget(model.budget, rows)
    if top is not None and min(top, rows) > most:
        raise ValueError(
            f"{option('top', top)} is over the model's budget, which allows {most:,} "
            f"of these {rows:,} rows."
        )
    return most if top is None else top


def _about_the_flags(model: FinalModel, totals: _Totals, flagged: int) -> Iterator[str]:
    share, due = totals.reaching / totals.rows, (model.flagged_ or 0) * totals.rows
    fewer, more = sorted([due, totals.reaching])
    if due and more > _FAR * fewer and more - fewer > 3 * math.sqrt(due + 1):
        yield (
            f"{percent(share)} of the rows reach the threshold, where about "
            f"{percent(due / totals.rows)} were expected. The rows may have changed: "
            "audit the scores when the labels are known."
        )
    if model.budget is not None and totals.reaching > flagged:
        yield (
            f"The budget of {100 * model.budget:g}% left "
            f"{counted(totals.reaching - flagged, 'row')} at or above the threshold "
            "without a flag."
        )


def _about_the_columns(totals: _Totals, matching: Matching) -> Iterator[str]:
    yield from filter(None, [seen.check() for seen in totals.seen])
    yield from chain.from_iterable(seen.shifts() for seen in totals.seen)
    if matching.lost_identifiers:
        yield f"The file lacks the identifiers {matching.lost_identifiers}."
    if totals.notes:
        notes = counted(len(totals.notes), "line")
        yield f"Passed over {notes} of notes or totals, first line {totals.notes[0]}."


def score_file(
    model: FinalModel | str | PathLike[str],
    path: str | PathLike[str],
    output: str | PathLike[str],
    *,
    top: int | None = None,
    copy: Iterable[str] = (),
    **reading: Any,
) -> ScoredFile:
    """Score a file, and write its identifiers, ``score`` and ``flag`` as CSV.

    This is :ref:`the command <predict>` ``predict``. `output` is written whole or not
    at all.

    Parameters
    ----------
    model
        A model from `Comparison.refit` or `load_model`, or the path of a saved one.
    top
        Flag this many rows, those with the highest scores, whatever the threshold.
    copy
        More columns to write, such as the target for an audit.
    reading
        Options of `read_table`, where the file differs from the model's first one.

    Examples
    --------
    >>> from sklearn.linear_model import LogisticRegression
    >>> X, y = lab.load_wine()
    >>> model = lab.compare(LogisticRegression(), X, y, strategies=["none"]).refit()
    >>> X.to_csv(folder / "new.csv", index=False)
    >>> lab.score_file(model, folder / "new.csv", folder / "out.csv", top=20).flagged
    20
    """
    path, output = Path(path), Path(output)
    if top is not None and not (isinstance(top, Integral) and top > 0):
        raise ValueError(f"{option('top', top)} must be a whole number above 0.")
    if output.suffix.lower() != ".csv":
        raise ValueError(f"The output must be a .csv file, got {output}.")
    check_writable(output)
    check_distinct(output, path, "the file to score")
    if isinstance(model, str | PathLike):
        check_distinct(output, Path(model), "the model")
        model = load_model(model)
    elif not isinstance(model, FinalModel):
        raise ValueError(f"model must come from Comparison.refit, got {model!r}.")

    saved = model.schema_.reading if model.schema_ else {}
    pieces, totals = (
        filter(len, read_pieces(path, saved, reading, needed_columns(model))),
        _Totals(),
    )
    if (first := next(pieces, None)) is None:
        raise ValueError("The file has column names, but no rows.")
    matching = Matching.of(model, first)
    wanted = (
        first.find(c, option("copy"))
        for c in ([copy] if isinstance(copy, str) else copy)
    )
    copied = [
        name for name in dict.fromkeys(wanted) if name not in matching.identifiers
    ]
    work = partial(_score, matching=matching, copied=copied, top=top)
    with replacing(output) as draft:
        stored = []
        for number, scored in enumerate(_in_order(work, chain([first], pieces))):
            totals.add(scored, top is not None or model.budget is not None)
            stored.append(draft.with_name(f"piece {number}"))
            scored.frame.write_ipc(stored[-1])
        remarks, chosen = list(_about_the_columns(totals, matching)), None
        if (most := _most_flags(model, totals.rows, top)) is not None:
            chosen = highest(np.concatenate(totals.contenders), most)
        write_rows(stored, chosen, not matching.identifiers, draft)
    flagged = totals.reaching if chosen is None else int(chosen.sum())
    remarks += _about_the_flags(
        model, totals, flagged if top is None else totals.reaching
    )
    if top is not None and model.costs:
        remarks.append(
            f"{option('top', top)} goes by the score alone, not by the costs."
        )
    return ScoredFile(totals.rows, flagged, model.flagged_, remarks)
