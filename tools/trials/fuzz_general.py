"""Fuzz the rules for chance: `python -m tools.trials.fuzz_general [worlds [seed]]`.

A *world* is a run of three coins, whose laws may depend on the past. A careless prover calls any
formula known, cites general statements without regard to their premises or to bound symbols, and
starts inductions anywhere. Whatever the checker accepts must hold at every outcome.
"""

import math
import random
import sys
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from typing import Any

from sympy import Basic

from regretbook import check, probability
from regretbook.check.language.averages import Average
from regretbook.check.language.expressions import Elsewhere, compare, symbols_of

from .random_models import Model, Point

COINS, ATTEMPTS, POINTS = 3, 8, 60
OUTCOMES = [Fraction(bits) for bits in range(2**COINS)]
DECLARATIONS = """
let i, j, k, m, n positive integer
let f table
let X[k], Y[k], W random
let Z[k] adapted
fact X_known: known(X(k), k + 1)   for all k
fact Z_known: known(Z(k), k)   for all k
fact Y_alone: independent(Y(j), j)   for all j
fact f_grows: f(k + 1) <= f(k) + 1   for all k with k >= 2
fact f_start: f(2) <= 2
"""


def _kept(outcome: Fraction, first: Fraction, last: Fraction) -> Fraction:
    mask = sum(2**i for i in range(COINS) if first <= i + 1 <= last)
    return Fraction(int(outcome) & mask)


class Coins(Model):
    """Bit k − 1 of the outcome is draw k. After the last coin, every draw is 0."""

    def __init__(self, seed: int, *, are_independent: bool):
        super().__init__(seed)
        self.are_independent, one = are_independent, Fraction(1)
        self.definitions |= {
            "draw": lambda k, w: _kept(w, k, k) / 2 ** (k - 1),
            "past": lambda k, w: _kept(w, one, k - 1),
            "parts": lambda first, last, w: _kept(w, first, last),
            "E_k": self._heads,
            "X": lambda k, w: Fraction(self.noise("X", k, _kept(w, one, k)) - 1),
            "Y": lambda k, w: Fraction(self.noise("Y", k, _kept(w, k, k)) - 1),
            "Z": lambda k, path, w: Fraction(self.noise("Z", k, path, _kept(w, one, k - 1)) - 1),
            "f": lambda k: k if k >= 2 else Fraction(50),
        }

    def _heads(self, k: Fraction, outcome: Fraction) -> Fraction:
        past = None if self.are_independent else _kept(outcome, Fraction(1), k - 1)
        return Fraction(1 + self.noise("coin", k, past), 5) * (k <= COINS)

    def _chance(self, outcome: Fraction) -> Any:
        heads = (self._heads(Fraction(i + 1), outcome) for i in range(COINS))
        return math.prod(p if int(outcome) >> i & 1 else 1 - p for i, p in enumerate(heads))

    def value(self, expr: Basic, point: Point) -> Any:
        if isinstance(expr, Elsewhere):
            formula, symbol, other = expr.args
            return self.value(formula, {**point, symbol: self.value(other, point)})
        if not isinstance(expr, Average):
            return super().value(expr, point)
        body, drawn, law = expr.args
        if law.name == "E":
            weights = {outcome: self._chance(outcome) for outcome in OUTCOMES}
        else:
            weights = {Fraction(1): (p := self.value(law, point)), Fraction(0): 1 - p}
        return sum(w * self.value(body, {**point, drawn: x}) for x, w in weights.items())


class World:
    def __init__(self, seed: int):
        self.rng = random.Random(seed)
        self.model = Coins(seed, are_independent=seed % 2 == 0)

    def _index(self) -> str:
        return self.rng.choice(["k", "k", "k + 1", "j", "1", "2", "m"])

    def _formula(self, tables: str, depth: int = 2) -> str:
        if depth == 0:
            table = self.rng.choice([*tables * 3, "f", "W"])
            return "W" if table == "W" else f"{table}({self._index()})"
        a, b = self._formula(tables, depth - 1), self._formula(tables, 0)
        return self.rng.choice([
            a, f"({a} + {b})", f"({a} * {b})", f"max({a}, {b})", f"indicator({a} > {b})",
            f"sum({a} for j in 1..{self.rng.choice(['k - 1', 'k', 'm'])})", f"E({a})",
            f"E_k({a}, {self._index()})", f"really({a}, {self._index()})", f"X(1 + ({a})^2)",
        ])  # fmt: skip

    def _known(self) -> str:
        step = self.rng.choice(["k", "k + 1", "k + 2", "k + m + j"])
        return f"known({self._formula('XZ')}, {step})   by X_known, Z_known"

    def _tower(self) -> str:
        x, k = self._formula("XZ", 1), self.rng.choice(["k", "k + 1", "k + 2"])
        cited = f"tower_property(X = {x}, k = {k}), X_known, Z_known"
        return f"E(really({x}, {k})) = E(E_k({x}, {self.rng.choice([k, k, 'k'])}))   by {cited}"

    def _product(self) -> str:
        if not self.model.are_independent:
            return self._tower()
        x, j = self._formula("Y", 1), self.rng.choice(["k", "k + 1", "k + 2", "k + m + j"])
        y = self.rng.choice([f"Y({j})", f"Y({j})^2", self._formula("Y", 1)])
        return f"E({x} * {y}) = E({x}) E({y})   by product_rule(X = {x}, Y = {y}, j = {j}), Y_alone"

    def _markov(self) -> str:
        x = self.rng.choice(["{}", "|{}|", "({})^2"]).format(self._formula("XY", 1))
        level = self.rng.choice(["1", "m", "1 + W^2"])
        return f"Pr({x} >= {level}) <= E({x})/({level})   by markov(X = {x}, x = {level})"

    def _another_law(self) -> str:
        x = self.rng.choice(["{}", "|{}|", "({})^2"]).format(self._formula("XZ", 1))
        level, k = self.rng.choice(["1", "1 + W^2", "1 + Z(k)^2"]), self._index()
        cited = f"markov(X = {x}, x = {level}, E = E_k(0, {k}))"
        mean = f"E_k({x}, {self.rng.choice([k, k, 'k'])})"
        return f"E_k(indicator({x} >= {level}), {k}) <= {mean}/({level})   by {cited}"

    def _union(self) -> str:
        event, last = f"{self._formula('XY', 1)} > 0", self.rng.choice(["n", "n", "n - 1"])
        word = self.rng.choice(["some", "some", "every"])
        chances = f"sum(Pr({event}) for k in 1..{last})"
        return f"Pr({word}({event} for k in 1..n)) <= {chances}   by union_bound"

    def _one_term(self) -> str:
        term = self.rng.choice(["{}", "|{}|"]).format(self._formula("XY", 1))
        m, n = self.rng.choice([("k", "k"), ("k", "k + m"), ("j", "k + j"), ("k", "m")])
        at = term.replace("(k", f"({m}")
        return f"{at} <= sum({term} for k in 1..{n})   by one_term(f(k) = {term}, m = {m}, n = {n})"

    def _induction(self) -> str:
        start, least, less = (self.rng.choice(x) for x in ([1, 2, 2, 3], [1, 2, 2], [0, 0, 1]))
        return f"""f(n) <= n - {less}   with n >= {least}
            induct on n, up from {start}
            base: by f_start
            step: by f_grows(k = n - 1), hypothesis"""

    def _holds(self, claim: Any) -> bool:
        last = claim._lines[-1]
        statement = compare(claim._first, last.relation, last.formula)
        symbols = symbols_of([statement, *claim._given])
        ranges = {"omega": range(2**COINS), "path": range(2)}
        values = [ranges.get(x.name, range(bool(x.is_positive), 4)) for x in symbols]
        points = list(product(*values))
        for chosen in self.rng.sample(points, min(POINTS, len(points))):
            point = dict(zip(symbols, map(Fraction, chosen), strict=True))
            if all(self.model.value(condition, point) for condition in claim._given):
                try:
                    if not self.model.value(statement, point):
                        return False
                except ArithmeticError:
                    return False
        return True

    def verdicts(self) -> Iterator[tuple[str, str, str]]:
        """Yield each attempt's kind, its verdict and its text."""
        kinds = [self._known, self._tower, self._product, self._markov, self._union]
        kinds += [self._another_law, self._one_term, self._induction]
        for attempt in self.rng.choices(kinds, k=ATTEMPTS):
            kind, text = attempt.__name__[1:], attempt()
            try:
                claim = check.prove(probability, f"{DECLARATIONS}show {text}")
            except (check.NotProved, ValueError):
                yield kind, "refused", text
            else:
                yield kind, "derived" if self._holds(claim) else "wrongly derived", text


def main(worlds: int = 60, seed: int = 1000) -> int:
    tally: Counter[tuple[str, str]] = Counter()
    for number in range(seed, seed + worlds):
        for kind, verdict, text in World(number).verdicts():
            tally[kind, verdict] += 1
            if verdict.startswith("wrongly"):
                print(f"world {number}: {text}", flush=True)
    for (kind, verdict), times in sorted(tally.items()):
        print(f"{kind}: {times} {verdict}")
    return any(verdict.startswith("wrongly") for _, verdict in tally)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
