"""The order in which to try things on a question: its form, Z3 with more and more facts, points."""

import random
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate

import sympy
import z3

from ..arithmetic.intervals import Point, holds
from ..arithmetic.questions import Negation, Places, Question
from ..arithmetic.translation import Untranslatable
from ..language.terms import FALSE, Variable, declaration, free, subterms
from . import effort

# Z3's own count of its work, not seconds: a slow machine reaches the same verdict.
RESOURCE_LIMIT = 400_000
# The count misses some kinds of work. A solver that is lost in one gives way to the next.
STALL_SECONDS = 10
# The second solver tries every way to part a product's factors, and meanwhile heeds no limit.
LONGEST_PRODUCT = 18
REFINEMENTS = 12
SAMPLES = 300
ROUND_NUMBERS = [
    Fraction(text)
    for text in "1 2 1/2 3 0 1/4 3/4 4 10 1/10 9/10 100 1/100 -1 -1/2 -3 1000 1000000".split()
]


def settle(question: Question, rounds: tuple[bool, ...] = (False, True)) -> None:
    if question.goal == FALSE and _sample(question) or question.is_evident():
        return
    is_exponential = any(
        isinstance(part, sympy.exp) or part.is_Pow and not part.exp.is_Rational
        for part in subterms(question.goal)
    )
    for thorough in rounds:
        for in_logarithms in (False, True)[: 1 + is_exponential]:
            for point in _attempts(question, thorough=thorough, in_logarithms=in_logarithms):
                if point is None or _fails_near(question, point):
                    return
        if not thorough and _sample(question):
            return


def try_briefly(question: Question) -> None:
    if not question.is_evident():
        points = _attempts(question, thorough=False, in_logarithms=False)
        any(point is None or question.is_counterexample(point) for point in points)


def _attempts(question: Question, *, thorough: bool, in_logarithms: bool) -> Iterator[Point | None]:
    """Yield Z3's would-be counterexamples as it is told more, and None when it has none."""
    with suppress(Untranslatable):
        if negation := question.in_z3(in_logarithms=in_logarithms):
            for model in _rounds(negation, thorough=thorough):
                yield None if model is None else negation.point(model)


def _fails_near(question: Question, point: Point) -> bool:
    for largest in 1, 10, 1000, 10**9, 10**40:
        near = {s: x.limit_denominator(largest) for s, x in point.items()}
        if (fails := question.is_counterexample(near)) or near == point:
            break
    return fails


@lru_cache(maxsize=4096)
def _round_values(symbol: Variable) -> list[Fraction]:
    declared = declaration(symbol, symbol)
    return [x for x in ROUND_NUMBERS if all(holds(c, {symbol: x}) for c in declared)]


def _sample(question: Question) -> bool:
    """Try round numbers, the roundest first. Sampling may refute; it never proves."""
    rng = random.Random(0)
    allowed = {
        symbol: [
            value
            for value in _round_values(symbol)
            if all(
                holds(condition, {symbol: value})
                for condition in question.hypotheses
                if free(condition) == {symbol}
            )
        ]
        for symbol in question.symbols
    }
    if not all(allowed.values()):
        return False
    for trial in range(SAMPLES if question.symbols else 1):
        effort.spend(effort.SAMPLE)
        point = {s: rng.choice(values[: 2 + trial // 8]) for s, values in allowed.items()}
        if question.is_counterexample(point):
            return True
    return False


def _rounds(negation: Negation, *, thorough: bool) -> Iterator[z3.ModelRef | None]:
    """Yield a model after each batch of facts, or None once there is none.

    Facts come a batch at a time because each one that a proof does not need slows Z3 down.
    """
    for stage in _stages(negation, thorough=thorough):
        verdict, model = _solve(stage, negation, thorough=thorough)
        if verdict != z3.unknown:
            yield model
    if not thorough:
        return
    facts = _with_basic_facts(negation, negation.order_facts())
    for _ in range(REFINEMENTS):
        verdict, model = _solve(facts, negation, thorough=False)
        if verdict == z3.unknown:
            return
        yield model
        if not (lessons := negation.facts_against(model)):
            return
        facts = facts + lessons


def _stages(negation: Negation, *, thorough: bool) -> Iterator[Places]:
    """A batch is written out only when it is needed, which takes longer than most solving."""
    yield negation.basic_facts()
    batches = [negation.order_facts(), negation.tangent_facts(everywhere=False)]
    if thorough:
        batches = [batches[0] + batches[1], negation.tangent_facts(everywhere=True)]
    for more in accumulate(filter(None, batches)):
        yield _with_basic_facts(negation, more)


def _with_basic_facts(negation: Negation, more: Places) -> Places:
    """`more` may have brought in new terms, so the basic facts are fetched after it."""
    return negation.basic_facts() + more


def _solve(
    facts: Places, negation: Negation, *, thorough: bool
) -> tuple[z3.CheckSatResult, z3.ModelRef | None]:
    """Run Z3's two nonlinear solvers. The cost of the first turns on the order of variables."""
    context = negation.z3
    nlsat = z3.Tactic("qfnra-nlsat", context)
    tactics = [nlsat]
    if negation.longest_product() <= LONGEST_PRODUCT:
        # Gröbner bases can grow coefficients of millions of digits, which the limit does not count.
        tactics += [z3.With(z3.Tactic("smt", context), ctx=context, **{"arith.nl.grobner": False})]
    if thorough:
        tactics += [z3.With(nlsat, shuffle_vars=True, seed=seed, ctx=context) for seed in (1, 2, 3)]
    for tactic in tactics:
        solver = tactic.solver()
        solver.set("rlimit", RESOURCE_LIMIT)
        solver.set("timeout", 1000 * STALL_SECONDS)
        solver.set("ctrl_c", False)  # Z3 would take the signal for itself.
        verdict = negation.solve(solver, facts)
        effort.spend(effort.UNSOLVED if verdict == z3.unknown else effort.SOLVED)
        if verdict != z3.unknown:
            return verdict, solver.model() if verdict == z3.sat else None
    return z3.unknown, None
