"""Run the candidates, and choose among them: once for use, and once in each round."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ..metrics.goals import Goal
from ..resampling.strategies import Strategy
from ..tables.dataset import Dataset
from ..validation.wording import option
from .candidates import Candidate, make_candidates
from .choice import choose
from .crossfit import Scored, cross_fit
from .plan import Plan
from .workload import Workload


@dataclass(frozen=True, eq=False)
class Outcome:
    """The candidates that ran in every round, and what was chosen."""

    results: dict[str, Scored]
    choice: Scored | None  # None if every candidate failed
    choice_by_round: list[Scored]  # each from that round's tuning rows alone
    left_out: dict[str, str] = field(default_factory=dict)

    @property
    def baseline(self) -> str | None:
        """The name of the chosen model with no remedy, if that was run."""
        model = self.choice and self.choice.candidate.model
        plain = [s.candidate for s in self.results.values() if s.candidate.is_plain]
        ran = [c for c in plain if not self.results[c.name].failure]
        return next((c.name for c in ran if c.model == model), None)

    @property
    def unseen_pairs(self) -> int:
        """Count the pairs of other models, since any might have been the baseline."""
        return math.comb(len({s.candidate.model for s in self.results.values()}) - 1, 2)


@dataclass(frozen=True, eq=False)
class Contest:
    """Everything that stays the same while the candidates are run."""

    models: Mapping[Any, Any]  # a lone classifier goes under None
    strategies: Mapping[str, Strategy]
    were_named: bool
    data: Dataset
    plan: Plan
    goal: Goal
    n_jobs: int | None
    random_state: int

    def run(self) -> Outcome:
        is_lone = None in self.models
        workload = (
            None if is_lone else Workload.of(self.data.features, self.data.positive)
        )
        if workload and not self.were_named:
            return self._models_then_remedies(workload)
        entries = [
            (self._candidates(model, list(self.strategies), workload), self.plan)
            for model in self.models
        ]
        everyone = [candidate for candidates, _ in entries for candidate in candidates]
        if all(candidate.refusal for candidate in everyone):
            raise ValueError(f"{everyone[0].name!r} was {everyone[0].refusal}")
        return self._chosen_from(self._fit(entries, "Comparing"))

    def _candidates(
        self, model: str | None, names: list[str], workload: Workload | None
    ) -> list[Candidate]:
        estimator = self.models[model]
        return make_candidates(
            model,
            estimator,
            {name: s for name, s in self.strategies.items() if name in names},
            self.data,
            self.random_state,
            self.were_named,
            workload.kept(estimator) if workload else None,
        )

    def _fit(
        self, entries: list[tuple[list[Candidate], Plan]], description: str
    ) -> dict[str, Scored]:
        is_only = len(self.models) == 1
        return cross_fit(entries, self.data, is_only, self.n_jobs, description)

    def _chosen_from(self, results: dict[str, Scored]) -> Outcome:
        scored, plan = results.values(), self.plan
        if all(each.failure for each in scored):
            return Outcome(results, None, [])
        by_round = [choose(scored, each.tuning, self.goal) for each in plan.rounds]
        return Outcome(results, choose(scored, plan.final, self.goal), by_round)

    def _models_then_remedies(self, workload: Workload) -> Outcome:
        """Try the remedies on the best plain model only, as far as the size allows.

        A round whose tuning rows prefer another model tries them on that one, so that
        its test rows have no say in which candidates it can choose from.
        """
        plan = self.plan
        plain = [(self._candidates(m, ["none"], workload), plan) for m in self.models]
        first = self._chosen_from(self._fit(plain, "Comparing models"))
        if first.choice is None:
            name, failed = next(iter(first.results.items()))
            raise ValueError(f"No model could be fitted. {name!r} {failed.failure}")
        best = first.choice.candidate.name
        winners = [scored.candidate.name for scored in first.choice_by_round]
        entries = []
        for model in dict.fromkeys([best, *winners]):
            pairs = zip(plan.rounds, winners, strict=True)
            rounds = tuple(each for each, name in pairs if model in (best, name))
            names = workload.affordable(self.models, model)
            candidates = self._candidates(model, names, workload)
            entries.append((candidates, replace(plan, rounds=rounds)))
        remedies = self._fit(entries, "Comparing remedies")

        def tried_on(model: str) -> dict[str, Scored]:
            own = {n: s for n, s in remedies.items() if s.candidate.model == model}
            return {model: first.results[model]} | own

        by_round = [
            choose(tried_on(model).values(), each.tuning, self.goal)
            for each, model in zip(plan.rounds, winners, strict=True)
        ]
        tried = {scored.candidate.strategy for scored in tried_on(best).values()}
        reason = (
            f"With {best}, that would take long on a table of this size. To compare "
            f"any of them, name it with {option('strategies')}."
        )
        return Outcome(
            first.results | tried_on(best),
            choose(tried_on(best).values(), plan.final, self.goal),
            by_round,
            {name: reason for name in self.strategies if name not in tried},
        )
