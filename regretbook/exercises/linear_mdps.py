"""`exercises.linear_mdps` marks the exercises of the chapter on linear MDPs."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .marks import Wrong, marker
from .proofs import Task, proof, proof_marker
from .returned_values import table_from, worst


@marker
def no_list_of_states(fit: Callable[..., Any]) -> str:
    """Mark `fit(played, offered, rewards, w, Lambda, beta, cap)`, which returns a stage's ŵ."""
    rng, sizes = np.random.default_rng(0), [(1, 1, 1), (6, 2, 2), (3, 3, 3), (30, 2, 4), (40, 4, 3)]
    for n, A, d in sizes:
        played, offered, earlier = (
            rng.uniform(-1, 1, (*shape, d)) / np.sqrt(d) for shape in [(n,), (n, A), (9,)]
        )
        rewards, w, beta, cap = rng.random((n, A)), rng.normal(0, 4, d), 0.7, 2.0
        Lambda = np.eye(d) + earlier.T @ earlier
        hers = table_from(fit, "fit", (d,), played, offered, rewards, w, Lambda, beta, cap)
        widths = np.linalg.norm(offered @ np.linalg.cholesky(np.linalg.inv(Lambda)), axis=-1)
        targets = (rewards + offered @ w + beta * widths).max(axis=1).clip(0, cap)
        truth = np.linalg.solve(np.eye(d) + played.T @ played, played.T @ targets)
        if not np.allclose(hers, truth):
            (i,) = worst(abs(hers - truth))
            first = ", ".join(f"{x:.4g}" for x in played[0])
            raise Wrong(
                f"With $n = {n}$, $A = {A}$ and $d = {d}$, your weight {i} is {hers[i]:.6g}, but "
                f"it should be {truth[i]:.6g}. There `cap` is {cap:g}, `played[0]` is ({first}), "
                f"and its target should be {targets[0]:.4g}."
            )
    return f"Every weight is right on {len(sizes)} fixed datasets."


@proof_marker
def the_other_cap() -> Task:
    """Mark a proof of what is left of the surplus's lower bound, when the cap is H."""
    return proof("""
let Q, r, m, b, m_hat real
let H positive integer
fact backup: Q = min(H, r + m_hat + b)
fact covered: |m_hat - m| <= b
fact ceiling: m <= H
fact reward: 0 <= r <= 1
show Q - r - m >= -r
""", facts_per_line=2, starter="""
Q - r - m = min(H, r + m_hat + b) - r - m   by backup
         >= min(H, r + m) - r - m           by covered
          = 0                               by ceiling
         >= -r                              by reward
""")  # fmt: skip


@proof_marker
def nearly_optimistic() -> Task:
    """Mark a proof that surpluses of at least −ε lose at most ε of optimism at each stage."""
    return proof("""
let h, H positive integer
let s, a, y integer
let epsilon nonnegative
let r[h](s,a), Q_hat[h](s,a), V_hat[h](s), V_star[h](s) table
let pi_star[h](s) integer table
let P[h](s,a) average over y
fact ends: V_hat(H+1,s) = V_star(H+1,s)   for all s
fact largest: V_hat(h,s) >= Q_hat(h,s,a)   for all h, s, a with h <= H
fact surplus: Q_hat(h,s,a) >= r(h,s,a) + P(V_hat(h+1,y), h,s,a) - epsilon
  for all h, s, a with h <= H
fact bellman: V_star(h,s) = r(h,s,a) + P(V_star(h+1,y), h,s,a)
  for all h, s, a with h <= H, a = pi_star(h,s)
given h <= H + 1
show V_hat(h,s) >= V_star(h,s) - (H + 1 - h) epsilon
""")
