"""`exercises.minimax` marks the exercises of "The minimax rate, by a variance bonus"."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sympy import Symbol

from ..core.validation import FloatArray, IntArray
from ..symbols import L, n
from .formulas import Counterexample, formula, require
from .marks import marker
from .proofs import Task, proof, proof_marker
from .returned_values import require_table, table_from

_w = Symbol("w", positive=True)


@marker
def return_variance(variance: Callable[[FloatArray, FloatArray, IntArray], Any]) -> str:
    """Mark `variance(P, r, policy)`, that of the return from each stage and state, as (H, S)."""
    rng, sizes = np.random.default_rng(0), [(3, 2, 2), (4, 3, 2), (5, 2, 3)]
    for H, S, A in sizes:
        P, r = rng.dirichlet(np.ones(S), (H, S, A)), rng.random((H, S, A))
        policy = rng.integers(A, size=(H, S))
        hers = table_from(variance, "return_variance", (H, S), P, r, policy)
        truth = [[_by_listing(P, r, policy, h, s) for s in range(S)] for h in range(H)]
        require_table(hers, np.array(truth), lambda at: "No later stage has a wrong entry.")
    return f"It agrees with a list of all the trajectories, on {len(sizes)} fixed MDPs."


def _by_listing(P: FloatArray, r: FloatArray, policy: IntArray, stage: int, state: int) -> float:
    """Return the variance over every trajectory, with no use of the Bellman equations."""
    trajectories = [(1.0, 0.0, state)]
    for h in range(stage, len(policy)):
        trajectories = [
            (chance * step, earned + r[h, s, policy[h, s]], y)
            for chance, earned, s in trajectories
            for y, step in enumerate(P[h, s, policy[h, s]])
        ]
    chances, returns, _ = np.array(trajectories).T
    return float(chances @ (returns - chances @ returns) ** 2)


@marker
def lower_tail(shortfall: Any) -> str:
    """Mark the `shortfall`, in w, n and L, that Chernoff's method bounds by e^(−L)."""
    x = formula(shortfall, "shortfall", [_w, n, L])
    require(0, "<=", x, lambda at: f"{at} your `shortfall` is {at.value(x)}, which is negative.")
    exponent = n * x**2 / (2 * _w)

    def bound(at: Counterexample) -> str:
        return rf"{at} the best $\lambda$ gives the probability $\exp(-{at.value(exponent)})$"

    require(L, "<=", exponent, lambda at: f"{bound(at)}, so your shortfall is too small.")
    require(exponent, "<=", L, lambda at: f"{bound(at)}, so a smaller shortfall would do.")
    return r"For all $w$, $n$ and $L$, the best $\lambda$ gives exactly $e^{-L}$."


@proof_marker
def smaller_bonus() -> Task:
    """Mark a proof that the smaller of the variance bonus and Hoeffding's is still optimistic."""
    return proof("""
let y integer
let n, L' positive
let c nonnegative
let r, b_hat, b_star, Q_hat, Q_star real
let V_hat, V_star table
let P, P_hat average over y
fact backup: Q_hat = min(c + 1, r + P_hat(V_hat(y)) + min(b_hat, c sqrt(L'/(2n))))
fact bellman: Q_star = r + P(V_star(y)) <= c + 1
fact later: V_star(y) <= V_hat(y)   for all y
fact monotone: P_hat(V_star(y)) + b_star <= P_hat(V_hat(y)) + b_hat
fact covers: P(V_star(y)) - P_hat(V_star(y)) <= b_star
fact hoeffding: P(V_star(y)) - P_hat(V_star(y)) <= c sqrt(L'/(2n))
show Q_star <= Q_hat
""", facts_per_line=1)  # fmt: skip


@proof_marker
def small_prize() -> Task:
    """Mark a proof that the variances of V* add up to at most 2V*, if no return exceeds 1."""
    return proof("""
let h, s, y, H integer
let V_star[h](s), W[h](s) table
let P average over y
fact the_end: W(H+1,s) = 0   for all s
fact total: W(h,s) = P(V_star(h+1,y)^2, h,s) - P(V_star(h+1,y), h,s)^2 + P(W(h+1,y), h,s)
  for all h, s with h <= H
fact falls: P(V_star(h+1,y), h,s) <= V_star(h,s)   for all h, s with h <= H
fact small: 0 <= V_star(h,s) <= 1   for all h, s
given h <= H + 1
show W(h,s) <= 2 V_star(h,s)
""", starter="""
claim onward: W(h,s) <= V_star(h,s) - V_star(h,s)^2
  induct on h, down from H + 1
  base: by the_end, small
  step:
    let m = P(V_star(h+1,y), h,s)
    W(h,s) = P(V_star(h+1,y)^2, h,s) - m^2 + P(W(h+1,y), h,s)   by total
      <= m - m^2                       by hypothesis
      <= V_star(h,s) - V_star(h,s)^2   by falls, small
by onward, small
""")  # fmt: skip
