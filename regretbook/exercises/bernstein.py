"""`exercises.bernstein` marks the exercises of "The improved bound, by Bernstein's inequality"."""

import math
from collections.abc import Callable
from itertools import product
from typing import Any

from sympy import Rational, exp

from .formulas import formula, require
from .marks import Wrong, call, marker
from .proofs import Task, proof, proof_marker
from .returned_values import number, require_function

_ACCURACY = 1e-6


@marker
def smaller_factor(constant: Any) -> str:
    """Mark the smallest `constant` c such that H powers of 1 + 1/(2H) add up to at most cH."""
    c, limit = formula(constant, "constant"), 2 * (exp(Rational(1, 2)) - 1)

    def too_small(_: object) -> str:
        for H in (10**power for power in range(7)):
            if (mean := 2 * math.expm1(H * math.log1p(0.5 / H))) > c:
                return f"It is too small: at $H = {H}$ the weights add up to ${mean:.7g}H$."
        return "It is too small once $H$ is very large."

    require(limit, "<=", c, too_small)
    require(c, "<=", limit, lambda at: f"{at.value(c)} is valid, but a smaller constant is too.")
    return "The average weight rises towards your constant as $H$ grows."


@marker
def upper_confidence_bound(largest: Callable[[float, int, float], float]) -> str:
    """Mark `largest(q, n, iota)`, the largest probability that the Bernstein event allows."""
    require_function(largest, "largest_probability")
    samples = list(product((0.0, 0.01, 0.5, 0.98, 1.0), (1000, 100, 10**6), (20.0, 3.0)))
    for q, n, iota in samples:
        p = number(call(largest, q, n, iota), "your function")
        yours = rf"At $q = {q:g}$, $n = {n}$ and $\iota = {iota:g}$ you return {p:.7g}"
        if not 0 <= p <= 1 + _ACCURACY:
            raise Wrong(f"{yours}, which is not a probability.")
        if _is_too_large(max(0, p - _ACCURACY), q, n, iota):
            raise Wrong(f"{yours}, which is further from $q$ than its own radius allows.")
        if p + _ACCURACY < 1 and not _is_too_large(p + _ACCURACY, q, n, iota):
            raise Wrong(f"{yours}, but the event allows a larger probability too.")
    return f"It is the largest probability allowed, on {len(samples)} fixed samples."


def _is_too_large(p: float, q: float, n: int, iota: float) -> bool:
    return p - q > math.sqrt(2 * p * iota / n) + 2 * iota / (3 * n)


@proof_marker
def fixed_function() -> Task:
    """Mark a proof that a fixed function obeys the transition bound with L in place of Sι."""
    from .. import probability

    return proof(probability, """
let j, n, H positive integer
let L positive
let mu nonnegative
let Y[j] random
fact independence: independent(Y(j), j)   for all j
fact mean: E(Y(j)) = mu   for all j
fact bounded: 0 <= Y(j) <= H   for all j
show Pr(sum(Y(j) - mu for j in 1..n)/n >= 2H^2 L/n + mu/H) <= exp(-L)
""", may_cite=["bernstein"], facts_per_line=5)  # fmt: skip


@proof_marker
def better_of_the_two() -> Task:
    """Mark a proof that the basic and the improved bound hold together, at a risk of 3δ."""
    return proof("""
let H, K positive integer
let delta positive
let x, x' real
let R(K), B, B', M, M' random
let F_1, F_2, F_3 nonnegative random
fact basic: R(K) <= B   with F_1 = 0, F_2 = 0, M <= x
fact improved: R(K) <= B'   with F_1 = 0, F_3 = 0, M' <= x'
fact events: max(Pr(F_1 > 0), Pr(F_2 > 0), Pr(F_3 > 0)) <= delta (H - 1)/H
fact martingales: max(Pr(M > x), Pr(M' > x')) <= delta/(2H)
show Pr(R(K) > min(B, B')) <= 3 delta
""", starter="""
claim first: Pr(R(K) > B) <= 2 delta
  Pr(R(K) > B) <= Pr(F_1 > 0) + Pr(F_2 > 0) + Pr(M > x)     by basic
    <= 2 delta                                              by events, martingales
claim second: Pr(R(K) > B') <= 2 delta
  Pr(R(K) > B') <= Pr(F_1 > 0) + Pr(F_3 > 0) + Pr(M' > x')  by improved
    <= 2 delta                                              by events, martingales
Pr(R(K) > min(B, B')) <= max(Pr(R(K) > B), Pr(R(K) > B'))
  <= 3 delta   by first, second
""")  # fmt: skip
