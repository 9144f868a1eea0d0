"""Look for a proof that hypotheses imply a goal, or for a point at which they do not."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Literal

import sympy
import z3

from ..language import clock
from ..language.terms import (
    COMPARISONS,
    FALSE,
    Node,
    Term,
    Variable,
    declaration,
    free,
    subterms,
    variables,
)
from .algebra import build, signs
from .intervals import Point, holds
from .logarithms import IsPositive, is_zero
from .translation import Translation, Untranslatable, value_in

# Z3's own count of its work, not seconds: a slow machine reaches the same verdict.
RESOURCE_LIMIT = 400_000
# The count misses some kinds of work. A solver that is lost in one gives way to the next.
STALL_SECONDS = 10
REFINEMENTS = 12
SAMPLES = 300
ROUND_NUMBERS = [
    Fraction(text)
    for text in "1 2 1/2 3 0 1/4 3/4 4 10 1/10 9/10 100 1/100 -1 -1/2 -3 1000 1000000".split()
]


@dataclass(frozen=True)
class Question:
    """Do `hypotheses` imply `goal`? `facts` follow from the hypotheses and may help."""

    goal: Node
    hypotheses: Sequence[Term]
    facts: Sequence[Term]
    is_positive: IsPositive

    @cached_property
    def symbols(self) -> list[Variable]:
        return variables([self.goal, *self.hypotheses])

    def answer(self) -> Literal[True] | Point | None:
        """Return True if proved, a confirmed counterexample if refuted, and None otherwise."""
        if self.goal == FALSE and (point := self._sample()) is not None:
            return point
        if self._is_evident():
            return True
        for thorough in (False, True):
            for goal in self._equivalent_goals():
                for outcome in self._attempts(goal, thorough=thorough):
                    if outcome is True:
                        return True
                    if (point := self._confirm_near(outcome)) is not None:
                        return point
            if not thorough and (point := self._sample()) is not None:
                return point
        return None

    def is_quickly_proved(self) -> bool:
        attempts = self._attempts(self.goal, thorough=False)
        return self._is_evident() or any(outcome is True for outcome in attempts)

    def is_counterexample(self, point: Point) -> bool:
        """Test `point` with the true functions and the symbols' own assumptions."""
        declared = [c for symbol in self.symbols for c in declaration(symbol, symbol)]
        return (
            all(holds(condition, point) for condition in [*declared, *self.hypotheses])
            and holds(self.goal, point) is False
        )

    def _is_evident(self) -> bool:
        """Settle constants by enclosure, signs by their form, and identities by multiplying out."""
        if not free(self.goal) and holds(self.goal, {}):
            return True
        if self.goal.head not in COMPARISONS:
            return False
        difference = self.goal.parts[0] - self.goal.parts[1]
        allowed = {sign for sign in (-1, 0, 1) if holds(Node(self.goal.head, sign, 0), {})}
        return (
            signs(difference) <= allowed or 0 in allowed and is_zero(difference, self.is_positive)
        )

    def _equivalent_goals(self) -> Iterator[Term]:
        yield self.goal
        is_exponential = any(
            isinstance(part, sympy.exp) or part.is_Pow and not part.exp.is_Rational
            for part in subterms(self.goal)
        )
        head, sides = self.goal.head, self.goal.parts
        if head in COMPARISONS and is_exponential and all(map(self.is_positive, sides)):
            yield Node(head, *(build(sympy.log, side) for side in sides))

    def _attempts(self, goal: Term, *, thorough: bool) -> Iterator[Literal[True] | Point]:
        """Yield Z3's would-be counterexamples as it is told more, and True when it has none."""
        try:
            translation = Translation(self.is_positive)
            known = [translation.formula(fact) for fact in [*self.hypotheses, *self.facts]]
            known.append(z3.Not(translation.formula(goal)))
            unknowns = {symbol: translation.term(symbol) for symbol in self.symbols}
            translation.link_neighbours()
            for model in _rounds(translation, known, thorough=thorough):
                if model is None:
                    yield True
                    return
                yield {symbol: value_in(model, term) for symbol, term in unknowns.items()}
        except Untranslatable:
            return

    def _confirm_near(self, point: Point) -> Point | None:
        for denominator in (1, 10, 1000, 10**9, 10**40):
            near = {s: value.limit_denominator(denominator) for s, value in point.items()}
            if self.is_counterexample(near):
                return near
        return None

    def _sample(self) -> Point | None:
        """Try round numbers, the roundest first. Sampling may refute; it never proves."""
        rng = random.Random(0)
        allowed = {
            symbol: [
                value
                for value in ROUND_NUMBERS
                if all(holds(c, {symbol: value}) for c in declaration(symbol, symbol))
                and all(
                    holds(condition, {symbol: value})
                    for condition in self.hypotheses
                    if free(condition) == {symbol}
                )
            ]
            for symbol in self.symbols
        }
        if not all(allowed.values()):
            return None
        for trial in range(SAMPLES if self.symbols else 1):
            point = {s: rng.choice(values[: 2 + trial // 8]) for s, values in allowed.items()}
            if self.is_counterexample(point):
                return point
        return None


def _rounds(
    translation: Translation, known: list[z3.BoolRef], *, thorough: bool
) -> Iterator[z3.ModelRef | None]:
    """Yield a model after each batch of facts, or None once there is none.

    Facts come a batch at a time because each one that a proof does not need slows Z3 down.
    """
    batches = [list(translation.order_facts()), list(translation.tangent_facts(everywhere=False))]
    if thorough:
        batches = [batches[0] + batches[1], list(translation.tangent_facts(everywhere=True))]
    facts = known + translation.definitions
    stages = [facts]
    for batch in filter(None, batches):
        stages.append(stages[-1] + batch)
    for stage in stages:
        verdict, model = _solve(stage, translation.z3, thorough=thorough)
        if verdict != z3.unknown:
            yield model
    if not thorough:
        return
    facts = facts + list(translation.order_facts())
    for _ in range(REFINEMENTS):
        verdict, model = _solve(facts, translation.z3, thorough=False)
        if verdict == z3.unknown:
            return
        yield model
        if not (lessons := list(translation.facts_against(model))):
            return
        facts = facts + lessons


def _solve(
    facts: list[z3.BoolRef], context: z3.Context, *, thorough: bool
) -> tuple[z3.CheckSatResult, z3.ModelRef | None]:
    """Run Z3's two nonlinear solvers. The cost of the first turns on the order of variables."""
    nlsat = z3.Tactic("qfnra-nlsat", context)
    # Gröbner bases can grow coefficients of millions of digits, which the limit does not count.
    tactics = [
        nlsat,
        z3.With(z3.Tactic("smt", context), ctx=context, **{"arith.nl.grobner": False}),
    ]
    if thorough:
        tactics += [z3.With(nlsat, shuffle_vars=True, seed=seed, ctx=context) for seed in (1, 2, 3)]
    for tactic in tactics:
        solver = tactic.solver()
        solver.set("rlimit", RESOURCE_LIMIT)
        solver.set("timeout", 1000 * STALL_SECONDS)
        solver.set("ctrl_c", False)  # Z3 would take the signal for itself.
        solver.add(facts)
        with clock.solving(context):
            verdict = solver.check()
        if verdict != z3.unknown:
            return verdict, solver.model() if verdict == z3.sat else None
    return z3.unknown, None


def sign_oracle(hypotheses: Sequence[Term]) -> IsPositive:
    """Return a test that says True only of a term that is positive wherever it is defined."""
    verdicts: dict[Term, bool] = {}

    def is_positive(x: Term) -> bool:
        if signs(x) == {1} or 1 not in signs(x):
            return 1 in signs(x)
        if x not in verdicts:
            question = Question(Node(sympy.Gt, x, 0), hypotheses, (), lambda y: signs(y) == {1})
            verdicts[x] = question.is_quickly_proved()
        return verdicts[x]

    return is_positive
