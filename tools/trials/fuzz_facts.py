"""Fuzz the rules for facts: `python -m tools.trials.fuzz_facts [worlds [seed]]`.

A *world* is a random model, and facts that are true in it, but false just outside their provisos
and away from their fixed symbols. A careless prover then uses them: it ignores provisos, captures
bound symbols and generalises what is fixed. Whatever the checker accepts must hold in the model.
"""

import random
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any, NamedTuple

import sympy
from sympy import Abs, Eq, Function, Max, Min, Piecewise, Sum, Symbol, symbols

from regretbook import check
from regretbook.check.language.averages import Average

from .random_models import Model

h, s, y, k, H = INDICES = symbols("h s y k H", integer=True)
f, g = Function("f", real=True), Function("g", positive=True)
LAWS = check.average("P", over=y), check.average("R", over=s)
FACTS, ATTEMPTS, POINTS = 4, 10, 40


class Known(NamedTuple):
    """What the careless prover believes that `aid` says: low ≤ high."""

    low: Any
    high: Any
    aid: Any


def _carelessly(expr: Any, old: Symbol, new: Any) -> Any:
    """Substitute for the free occurrences of `old`, whatever that captures."""
    if old not in expr.free_symbols:
        return expr
    if isinstance(expr, Average) and expr.args[1] == old:
        return Average(*expr.args[:2], _carelessly(expr.args[2], old, new))
    if isinstance(expr, Sum) and old in expr.variables:
        return expr
    return new if expr == old else expr.func(*(_carelessly(p, old, new) for p in expr.args))


class World:
    def __init__(self, seed: int):
        self.rng, self.model = random.Random(seed), Model(seed)
        self.home = {symbol: Fraction(self.rng.randint(0, 3)) for symbol in INDICES}
        self.fixed: dict[str, set[Symbol]] = {}  # by the fact's name
        self.known = [self._defined(f"T{i}") for i in range(FACTS)]

    def _index(self) -> Any:
        return self.rng.choice([*INDICES, *INDICES, h + 1, k - 1, sympy.S(0), sympy.S(2)])

    def _condition(self) -> Any:
        return self.rng.choice([h <= H, h >= 1, s >= 0, y >= 0, k >= 1, H >= 0, Eq(s, y), f(s) > 0])

    def _limits(self) -> tuple[Any, Any]:
        return self.rng.choice([(1, H), (0, 2), (1, H + 1), (h, H), (1, Max(H, 1)), (1, Abs(H))])

    def _formula(self, depth: int = 2) -> Any:
        if depth == 0:
            return self.rng.choice([f(self._index()), g(self._index()), f(h, s), self._index()])
        a, b = self._formula(depth - 1), self._formula(0)
        return self.rng.choice([
            a + b, a - b, a * b, a / g(self._index()), Min(a, b, evaluate=False),
            Piecewise((a, self._condition()), (0, True)),
            self.rng.choice(LAWS)(a, self._index()), Sum(a, (k, 1, Abs(H))),
        ])  # fmt: skip

    def _fact(self, name: str, statement: Any, general: list[Symbol], given: list[Any]) -> Any:
        present = sympy.Tuple(statement, *given).free_symbols
        self.fixed[name] = present - set(general)
        return check.fact(name, statement, [x for x in general if x in present], given)

    def _defined(self, name: str) -> Known:
        """Make a table that lies below a formula wherever a new fact says so, and only there."""
        formula, place = self._formula(), [h, s, y, k]
        general = [symbol for symbol in place if self.rng.random() < 0.85]
        given = [self._condition() for _ in range(self.rng.randint(0, 1))]

        def entry(*values: Fraction) -> Fraction:
            point = self.home | dict(zip(place, values, strict=True))
            is_covered = all(point[x] == self.home[x] for x in place if x not in general)
            is_covered &= all(self.model.value(condition, point) for condition in given)
            return Fraction(self.model.value(formula, point) + (0 if is_covered else 50))

        self.model.definitions[name] = entry
        table = Function(name, real=True)(*place)
        return Known(table, formula, self._fact(name, table <= formula, general, given))

    def _used(self, known: Known) -> Known:
        low, high, aid = known
        way = self.rng.choice(["at", "at", "averaged", "summed"])
        if way == "at":
            old, new = self.rng.choice(INDICES), self._index()
            return Known(
                _carelessly(low, old, new), _carelessly(high, old, new), aid.at({old: new})
            )
        if way == "averaged":
            law, where = self.rng.choice(LAWS), self._index()
            return Known(law(low, where), law(high, where), aid.averaged(law, where))
        limits = self.rng.choice([k, s]), *self._limits()
        return Known(Sum(low, limits), Sum(high, limits), aid.summed(*limits))

    def _step(self) -> tuple[Any, Any, list[Any], Any]:
        low, high, by = self.rng.choice(self.known)
        for _ in range(self.rng.randint(0, 2)):
            low, high, by = self._used(Known(low, high, by))
        if self.rng.random() < 0.2:
            by = check.cases((self._condition(), by), (self.rng.choice([h >= 0, s <= 0, True]), by))
        if self.rng.random() < 0.2:  # Try a law of sums or averages too, true or not.
            more = self._formula()
            low, high = low + more, high + self.rng.choice([sympy.expand, self._spoilt])(more)
        given = [self._condition() for _ in range(self.rng.randint(0, 3))]
        return low, high, given, check.at_most(low, high, given, by)

    def _spoilt(self, formula: Any) -> Any:
        return _carelessly(formula, self.rng.choice(INDICES), self._index())

    def _induction(self) -> tuple[Any, Any, list[Any], Any]:
        """V gains at most 1 a stage, from 0 at stage H. The facts may cover too little of that."""
        name = f"V{len(self.fixed)}"
        V, (P, _) = Function(name, real=True), LAWS
        general = self.rng.choice([[h, s], [h, s], [h], [s]])
        first = self.rng.choice([0, 1])

        def entry(stage: Fraction, state: Fraction) -> Fraction:
            point = self.home | {h: stage, s: state}
            if stage >= point[H]:
                return Fraction(0 if stage == point[H] else 50)
            is_covered = all(point[x] == self.home[x] for x in (h, s) if x not in general)
            gain = 1 if is_covered and stage >= first else 50
            return Fraction(gain + self.model.value(P(V(h + 1, y), s), point))

        self.model.definitions[name] = entry
        last = self._fact(f"{name} ends", Eq(V(H, s), 0), [s], [])
        grows = V(h, s) <= 1 + P(V(h + 1, y), s)
        each = self._fact(f"{name} grows", grows, general, [h >= first, h < H])
        bound = self.rng.choice([H - h, H - h, H - h - 1, (H - h) / 2])
        given = [h >= self.rng.choice([0, 1, 1])]
        start = self.rng.choice([H, H, H, H + 1])
        stages = check.backward_induction(V(h, s) <= bound, h, start, [s], given)
        later = stages.hypothesis.at({s: y}).averaged(P, s)
        if self.rng.random() < 0.15:
            later = stages.hypothesis.at({h: h - 1})
        return V(h, s), bound, [*given, h <= start], stages.conclude(last, [each, later])

    def _is_true(self, low: Any, high: Any, given: list[Any], rests_on: frozenset[str]) -> bool:
        fixed = {x: self.home[x] for name in rests_on for x in self.fixed[name]}
        rng = random.Random(0)
        for _ in range(POINTS):
            point = {x: Fraction(rng.randint(-1, 3)) for x in INDICES} | fixed
            if all(self.model.value(sympy.sympify(condition), point) for condition in given):
                try:
                    if self.model.value(low, point) > self.model.value(high, point):
                        return False
                except ArithmeticError:
                    return False
        return True

    def verdicts(self) -> Iterator[tuple[str, Any]]:
        attempts: list[Callable[[], Any]] = [self._induction, *[self._step] * (ATTEMPTS - 1)]
        for attempt in attempts:
            try:
                low, high, given, claim = attempt()
            except (check.NotProved, ValueError):
                yield "refused", None
                continue
            self.known.append(Known(low, high, claim))
            is_true = self._is_true(low, high, given, claim.rests_on)
            yield "derived" if is_true else "wrongly derived", claim


def main(worlds: int = 500, seed: int = 1000) -> int:
    tally: Counter[str] = Counter()
    for number in range(seed, seed + worlds):
        for verdict, claim in World(number).verdicts():
            tally[verdict] += 1
            if verdict.startswith("wrongly"):
                print(f"world {number}: {claim}", flush=True)
    print(dict(tally))
    return tally["wrongly derived"] > 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
