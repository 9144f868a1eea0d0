"""`exercises.optimal_indices` marks those of "MOSS and KL-UCB: matching the lower bounds"."""

import math
from collections.abc import Callable
from itertools import product
from typing import Any

from sympy import Symbol

from ..symbols import n
from .formulas import Counterexample, formula, require
from .marks import Wrong, marker
from .returned_values import table_from

_c, _x = Symbol("c", positive=True), Symbol("x", positive=True)
#: What an index may be out by, as a share of itself, if it is right to six significant figures.
_SLACK = 1e-5


@marker
def linear_boundary(lam: Any) -> str:
    """Mark the λ, in x, for which λS − nλ²/2 ≥ 2cx whenever S ≥ c + nx."""
    answer = formula(lam, "lam", [_x])
    exponent = answer * (_c + n * _x) - n * answer**2 / 2

    def reason(at: Counterexample) -> str:
        return (
            rf"{at} a walk on the boundary has $\lambda S_n - n\lambda^2/2$ equal to "
            f"{at.value(exponent)}, but $2cx$ is {at.value(2 * _c * _x)}."
        )

    require(2 * _c * _x, "<=", exponent, reason)
    return "On the boundary the exponent is $2cx$, at every $n$."


@marker
def poisson_index(index: Callable[[float, int, float], float]) -> str:
    """Mark `index(mean, n, budget)`, the largest q with n·d(mean, q) ≤ budget for Poisson arms."""
    cases = list(product((0.5, 0.0, 3.0, 250.0, 3000.0), (40, 1, 4999), (2.0, 30.0)))
    for mean, pulls, budget in cases:
        q = float(table_from(index, "poisson_index", (), mean, pulls, budget))
        opening = (
            f"For the mean {mean:g}, $n = {pulls}$ and the budget {budget:g}, you return {q:g}"
        )
        if q <= mean:
            raise Wrong(f"{opening}, but the index is above the empirical mean.")
        spent = f"{opening}. There $n\\,d$ is {pulls * _divergence(mean, q):.6g}"
        if pulls * _divergence(mean, max(mean, q * (1 - _SLACK))) > budget:
            raise Wrong(f"{spent}, which is over the budget.")
        if pulls * _divergence(mean, q * (1 + _SLACK)) < budget:
            raise Wrong(f"{spent}, so a larger $q$ fits too.")
    return f"It spends the whole budget and no more, in {len(cases)} cases."


def _divergence(p: float, q: float) -> float:
    return q - p + (p * math.log(p / q) if p else 0)
