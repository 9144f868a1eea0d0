"""`exercises.clipping` marks the exercises of "The gap-dependent bound, by clipping"."""

import math
from collections.abc import Callable
from typing import Any

from sympy import Symbol

from ..symbols import H
from .formulas import Counterexample, formula, require
from .marks import Wrong, call, marker
from .proofs import Task, proof, proof_marker
from .returned_values import number, require_function

_theta = Symbol("theta", positive=True)


@marker
def bolder_threshold(factor: Any) -> str:
    """Mark the smallest `factor`, in H and θ, that replaces ρ when widths are clipped at θΔ."""
    rho, given = formula(factor, "factor", [H, _theta]), [_theta < 1]
    most = (1 + 1 / H) / (1 - _theta)

    def invalid(at: Counterexample) -> str:
        return (
            f"{at} your `factor` is {at.value(rho)}. But with a width just under the threshold, "
            rf"$\Gamma_h$ can be almost {at.value(most)} times $P_h\Gamma_{{h+1}}$."
        )

    def loose(at: Counterexample) -> str:
        return f"{at} your `factor` is {at.value(rho)}. It is valid, but a smaller one is too."

    require(most, "<=", rho, invalid, given=given)
    require(rho, "<=", most, loose, given=given)
    return r"It is the smallest for all $H$ and $\theta$, and at $\theta = 1/(4H)$ it is $\rho$."


@marker
def charged_visits(visits: Callable[[float, int, int, float], int]) -> str:
    """Mark `visits(gap, H, S, L)`, the number of counts n ≥ 0 whose width is not clipped."""
    require_function(visits, "charged_visits")
    cases = [(0.9, 1, 2, 5.3), (1.0, 2, 100, 9.1), (0.6, 2, 2, 19.7), (2.7, 3, 5, 12.9)]
    for gap, horizon, S, L in cases:
        count = number(call(visits, gap, horizon, S, L), "your function")
        yours = rf"At $\Delta = {gap:g}$, $H = {horizon}$, $S = {S}$ and $L = {L}$ you return"
        if count < 0 or not count.is_integer():
            raise Wrong(f"{yours} {count:.8g}, which is not a number of visits.")
        n, threshold = int(count), gap / (4 * horizon)
        if _width(n, horizon, S, L) >= threshold:
            raise Wrong(f"{yours} {n:,}, but the counts from 0 to {n:,} are all charged.")
        if _width(n - 1, horizon, S, L) < threshold:
            raise Wrong(f"{yours} {n:,}, but the width at the count {n - 1:,} is already clipped.")
    return f"It is exact on {len(cases)} fixed cases."


def _width(n: int, H: int, S: int, L: float) -> float:
    return min(H, H * math.sqrt(2 * L / n) + 2 * H**2 * S * (L + math.log(S)) / n) if n else H


@proof_marker
def one_tiny_gap() -> Task:
    """Mark a proof that any floor ε gives a regret bound, at the price of Kε/2."""
    from .. import probability

    return proof(probability, """
let k, K, H positive integer
let C, L, epsilon, delta positive
let R(K) random
let F nonnegative random
let Z[k] adapted
fact any_floor: R(K) <= sum(E_k(Z(k)) + epsilon/2 for k in 1..K)   with F = 0
fact charges: sum(really(Z(k)) for k in 1..K) <= C
fact in_time: known(Z(k), k)   for all k
fact capped: 0 <= Z(k) <= 2H^2   for all k
fact events: Pr(F > 0) <= 2 delta (H - 1)/H
fact level: exp(-L) <= delta/H
show Pr(R(K) > e/(e - 1) * (C + 2H^2 L) + K epsilon/2) <= 2 delta
""", may_cite=["multiplicative"], facts_per_line=3)  # fmt: skip


@proof_marker
def clipping_a_sum() -> Task:
    """Mark a proof that a sum can be clipped term by term, at the price of two factors of 2."""
    return proof("""
let x, y nonnegative
let t positive
let u, v real
let clip(u,v) nonnegative table
fact kept: clip(u,v) = u   for all u, v with u >= v, v > 0
fact deleted: clip(u,v) = 0   for all u, v with u < v
show clip(x + y, t) <= 2 clip(x, t/2) + 2 clip(y, t/2)
""", facts_per_line=1)  # fmt: skip
