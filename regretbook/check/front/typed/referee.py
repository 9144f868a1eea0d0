"""Follow an answer to a set task: keep a verdict for each line, and go on past one that fails."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from sympy import Basic, Integral, Sum
from sympy.core.function import AppliedUndef

from ... import search
from ...kernel.citations import Citation
from ...kernel.derivations import posited
from ...kernel.justifications import Justification
from ...kernel.rules import assumed
from ...language.clock import timed
from ...language.errors import NotProved, Refuted, Undecided, Unreadable
from ...language.expressions import compare, symbols_of
from ...language.text import written
from ...search.instances import parts_of
from .justifying import Step
from .lines import Line
from .sizes import terms_in

MOST_STEPS, MOST_FAULTS = 80, 3
LARGEST_FORMULA = 1000  # symbols and digits, written out


class Verdict(NamedTuple):
    line: Line
    outcome: Literal["holds", "open", "fails"]
    statement: Basic
    fault: NotProved | None = None


@dataclass
class Referee:
    """A step that fails, or is left open, is assumed. So the claim then proves nothing."""

    facts_per_line: int
    goal: Basic
    facts: list[Basic]  # all that the task lets her cite
    verdicts: list[Verdict] = field(default_factory=list)

    @property
    def has_assumed(self) -> bool:
        return any(verdict.outcome != "holds" for verdict in self.verdicts)

    def has_a_fact_on(self, statement: Basic) -> bool:
        """Whether some fact is just about letters, and shares one with `statement`."""
        plain = (x for x in self.facts if not x.has(AppliedUndef, Sum))
        return any(x.free_symbols & statement.free_symbols for x in plain)

    def require_modest(self, formula: Basic, size: int) -> None:
        """Nothing counts sympy's work on a formula, so an answer's are kept small."""
        if size * terms_in(formula) > LARGEST_FORMULA:
            raise ValueError(f"written out, this would have over {LARGEST_FORMULA:,} symbols")
        if formula.has(Integral) and not Basic(self.goal, *self.facts).has(Integral):
            raise ValueError("this task has no integral, so its answer may have none")

    def judged(
        self, line: Line, step: Step, justify: Callable[[Step], Justification]
    ) -> Justification:
        if len(self.verdicts) >= MOST_STEPS:
            raise Unreadable(f"an answer may have at most {MOST_STEPS} steps")
        statement = compare(step.left, step.relation, step.right)
        try:
            if not step.reasons.is_open:
                self._require_few_facts(line, step)
                by = justify(step)
                self.verdicts.append(Verdict(line, "holds", statement))
                return by
            if timed(lambda: step.is_pure_algebra):
                self._require_not_false(step, justify)
            self.verdicts.append(Verdict(line, "open", statement))
        except NotProved as fault:
            if sum(verdict.outcome == "fails" for verdict in self.verdicts) + 1 >= MOST_FAULTS:
                raise
            self.verdicts.append(Verdict(line, "fails", statement, fault))
        return Justification(timed(lambda: self._on_trust(statement, step)))

    def _require_few_facts(self, line: Line, step: Step) -> None:
        names = sorted({use.name for use in step.reasons.uses + step.reasons.served} - {""})
        if len(names) > (most := self.facts_per_line):
            uncited = [name for name in names if name.lower() not in line.text.lower()]
            why = f". It is defined only thanks to {', '.join(uncited)}" * bool(uncited)
            raise Undecided(
                f"this line uses {len(names)} facts or claims ({', '.join(names)}), "
                f"and may use {most}{why}. Split it into smaller steps"
            )

    def _require_not_false(self, step: Step, justify: Callable[[Step], Justification]) -> None:
        """No reason could save a step that is false at values which no fact can rule out."""
        try:
            justify(step)
        except NotProved as fault:
            has_letters = step.left.free_symbols | step.right.free_symbols
            if isinstance(fault, Refuted) and not (self.facts and has_letters):
                raise

    def _on_trust(self, statement: Basic, step: Step) -> tuple[Citation, ...]:
        """If it is defined only thanks to some facts, assume it only where they hold."""
        with suppress(NotProved):
            return (self._assumed(statement, step.given),)
        known = (written(x) for cited in step.wide.lemmas for x in parts_of(cited)[:1])
        return *step.wide.lemmas, self._assumed(statement, (*step.given, *known))

    def _assumed(self, statement: Basic, given: tuple[Basic, ...]) -> Citation:
        lemma, variables = posited(statement, tuple(symbols_of([statement, *given])), given, search)
        name = f"step {len(self.verdicts)}, which is not proved"
        return Citation.of(assumed(name, lemma, variables, is_hypothesis=True), name)
