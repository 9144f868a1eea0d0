"""`exercises.mdps` marks the exercises of "Episodic MDPs and the performance difference lemma"."""

from typing import Any

import numpy as np
from sympy import Rational

from ..core.validation import FloatArray
from ..symbols import H
from .formulas import formula, require_equal
from .marks import Wrong, marker
from .proofs import Task, proof, proof_marker
from .returned_values import table_from, worst


@marker
def longer_stay(value: Any) -> str:
    """Mark the busker's optimal `value`, in H, for H ≥ 2."""
    require_equal(formula(value, "value", [H]), H - 2 + Rational(16, 5) / 2**H, "value", [H >= 2])
    return r"That is her optimal value for every $H \ge 2$."


@marker
def policy_advantages(advantages: Any) -> str:
    """Mark `advantages(P, r, policy)`, which returns the policy's Q − V as (H, S, A)."""
    rng, shapes = np.random.default_rng(0), [(1, 2, 3), (2, 3, 4), (4, 3, 2), (3, 3, 3)]
    for shape in shapes:
        horizon, S, A = shape
        P, r = rng.dirichlet(np.ones(S), shape), rng.random(shape)
        policy = rng.dirichlet(np.ones(A), (horizon, S))
        yours = table_from(advantages, "advantages", shape, P, r, policy)
        where = f"On a random MDP with $H = {horizon}$, $S = {S}$ and $A = {A}$"
        means = (policy * yours).sum(axis=-1)
        if abs(means[place := worst(abs(means))]) > 1e-6:
            raise Wrong(
                f"{where}, your entries at `[h, s] = {list(place)}` average {means[place]:.4g} "
                r"under the policy. But $V^\pi$ is the average of $Q^\pi$, so that should be 0."
            )
        Q = np.reshape([_return(P, r, policy, pair) for pair in np.ndindex(shape)], shape)
        truth = Q - (policy * Q).sum(axis=-1, keepdims=True)
        if abs(yours - truth)[place := worst(abs(yours - truth))] > 1e-6:
            raise Wrong(
                f"{where}, your entry at `[h, s, a] = {list(place)}` is {yours[place]:.6g}. "
                f"Following the policy from there gives an advantage of {truth[place]:.6g}."
            )
    return f"It agrees with the definition at every pair of {len(shapes)} fixed MDPs."


def _return(P: FloatArray, r: FloatArray, policy: FloatArray, pair: tuple[int, ...]) -> float:
    """Go forwards from one pair, so that no Bellman equation is assumed."""
    total, here = r[pair], P[pair]
    for h in range(pair[0] + 1, len(r)):
        w = here[:, None] * policy[h]
        total, here = total + (w * r[h]).sum(), np.tensordot(w, P[h], axes=2)
    return float(total)


@proof_marker
def memory() -> Task:
    """Mark a proof that any agent's expected return is the optimum less its expected gaps."""
    return proof("""
let h, j, x, u, y integer
let H positive integer
let s[h], a[h] integer random
let V_star[h](x), Q_star[h](x,u), r[h](x,u), Delta[h](x,u) table
let P[h](x,u) average over y
fact last: V_star(H+1,x) = 0   for all x
fact gap: Delta(h,x,u) = V_star(h,x) - Q_star(h,x,u)   for all h, x, u with 1 <= h <= H
fact bellman: Q_star(h,x,u) = r(h,x,u) + P(V_star(h+1,y), h,x,u)
  for all h, x, u with 1 <= h <= H
fact moves: E(P(V_star(h+1,y), h,s(h),a(h))) = E(V_star(h+1,s(h+1)))
  for all h with 1 <= h <= H
show E(sum(r(h,s(h),a(h)) for h in 1..H)) =
  E(V_star(1,s(1))) - E(sum(Delta(h,s(h),a(h)) for h in 1..H))
""")


@proof_marker
def policy_improvement() -> Task:
    """Mark a proof that the policy that is greedy for a policy's action values is no worse."""
    return proof("""
let h, s, a, y, H integer
let pi[h](s), pi_tilde[h](s) integer table
let V[h](s), V_tilde[h](s), Q[h](s,a), r[h](s,a) table
let P[h](s,a) average over y
fact last: V(H+1,s) = V_tilde(H+1,s)   for all s
fact action_value: Q(h,s,a) = r(h,s,a) + P(V(h+1,y), h,s,a)   for all h, s, a with h <= H
fact old_value: V(h,s) = Q(h,s,pi(h,s))   for all h, s with h <= H
fact new_value: V_tilde(h,s) = r(h,s,pi_tilde(h,s)) + P(V_tilde(h+1,y), h,s,pi_tilde(h,s))
  for all h, s with h <= H
fact greedy: Q(h,s,a) <= Q(h,s,pi_tilde(h,s))   for all h, s, a with h <= H
given h <= H + 1
show V(h,s) <= V_tilde(h,s)
""")


@proof_marker
def nearly_right_table() -> Task:
    """Mark a proof that acting greedily on a table within ε of Q* loses at most 2ε a stage."""
    return proof("""
let h, s, a, y, H integer
let epsilon nonnegative
let pi[h](s), pi_star[h](s) integer table
let Q_hat[h](s,a), Q_star[h](s,a), r[h](s,a), V_star[h](s), V[h](s) table
let P[h](s,a) average over y
fact accurate: |Q_hat(h,s,a) - Q_star(h,s,a)| <= epsilon   for all h, s, a with h <= H
fact greedy: Q_hat(h,s,a) <= Q_hat(h,s,pi(h,s))   for all h, s, a with h <= H
fact best: V_star(h,s) = Q_star(h,s,pi_star(h,s))   for all h, s with h <= H
fact bellman: Q_star(h,s,a) = r(h,s,a) + P(V_star(h+1,y), h,s,a)   for all h, s, a with h <= H
fact value: V(h,s) = r(h,s,pi(h,s)) + P(V(h+1,y), h,s,pi(h,s))   for all h, s with h <= H
fact last: V_star(H+1,s) = V(H+1,s)   for all s
given h <= H + 1
show V_star(h,s) <= V(h,s) + 2 epsilon (H + 1 - h)
""", starter="""
case h = H + 1: by last
case otherwise:
  V_star(h,s) = Q_star(h,s,pi_star(h,s))        by best
    <= Q_hat(h,s,pi_star(h,s)) + epsilon        by accurate
    <= Q_hat(h,s,pi(h,s)) + epsilon             by greedy
    <= Q_star(h,s,pi(h,s)) + 2 epsilon          by accurate
     = V(h,s) + 2 epsilon                    by bellman, value
    <= V(h,s) + 2 epsilon (H + 1 - h)
""")  # fmt: skip
