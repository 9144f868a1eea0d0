"""`exercises.bernstein` marks the exercises of "The improved bound, by Bernstein's inequality"."""

import math
from collections.abc import Callable
from itertools import product
from typing import Any

from sympy import Rational, exp

from .formulas import formula, require
from .marks import Wrong, call, marker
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
