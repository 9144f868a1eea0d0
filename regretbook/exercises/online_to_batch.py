"""`exercises.online_to_batch` marks the exercises of its chapter.

That is "PAC learning and online-to-batch conversion".
"""

from typing import Any

import numpy as np
from sympy import Rational, Symbol

from ..episodic.instances import lock, random_mdp
from ..episodic.planning import occupancy
from ..symbols import H, K
from .formulas import formula, require_equal
from .marks import Wrong, marker
from .proofs import Task, proof, proof_marker
from .returned_values import table_from, worst

_c = Symbol("c", positive=True)


@marker
def merge_policies(merge: Any) -> str:
    """Mark `merge(policies, occupancies)`, which returns one policy with their mean occupancy."""
    rng = np.random.default_rng(0)
    games = [
        ("a random MDP", random_mdp(3, 4, 2), rng.dirichlet([1, 1], (5, 3, 4))),
        ("a lock", lock([1, 0, 2, 1], 3), np.eye(3)[rng.integers(3, size=(40, 4, 5))]),
        ("a lock that is seldom opened", lock([0] * 4, 2), rng.dirichlet([1, 20], (3, 4, 5))),
    ]
    for name, mdp, policies in games:
        occupancies = np.array([occupancy(mdp, policy) for policy in policies])
        yours = table_from(merge, "merge", mdp.rewards.shape, policies, occupancies)
        if (improper := (abs(yours.sum(axis=-1) - 1) > 1e-6) | (yours < 0).any(axis=-1)).any():
            place = worst(improper)
            raise Wrong(
                f"On {name}, your row at `[h, s] = {list(place)}` is "
                f"{yours[place].round(4).tolist()}, which is not a distribution over the actions."
            )
        reached = occupancy(mdp, yours / yours.sum(axis=-1, keepdims=True))
        mean = occupancies.mean(axis=0)
        if (errors := abs(reached - mean))[place := worst(errors)] > 1e-6:
            raise Wrong(
                f"On {name}, your policy visits `[h, s, a] = {list(place)}` with probability "
                f"{reached[place]:.6g}, but a drawn policy does with {mean[place]:.6g}."
            )
    return f"On {len(games)} fixed MDPs it visits every pair as often as a drawn policy does."


@marker
def way_back(epsilon: Any) -> str:
    """Mark the `epsilon`, in c, H and K, that minimises Hc/ε² + εK + H."""
    best = (2 * H * _c / K) ** Rational(1, 3)
    require_equal(formula(epsilon, "epsilon", [_c, H, K]), best, "epsilon")
    return "That minimises the bound, for all $c$, $H$ and $K$."


@proof_marker
def one_run() -> Task:
    """Mark a proof that J draws from one run are likely to include a good policy."""
    return proof("""
let k integer
let J, K positive integer
let x, epsilon, eta positive
let loss(k) nonnegative random
let R, q, M random
fact likely: Pr(R > epsilon K/4) <= eta
fact regret: R = sum(loss(k) for k in 1..K)
fact share: q = sum(indicator(loss(k) > epsilon/2) for k in 1..K)/K
fact draws: M <= x^J   for all x with q <= x
fact chance: M <= 1
show E(M) <= 1/2^J + eta
""")


@proof_marker
def smallest_certificate() -> Task:
    """Mark a proof that the policy with the smallest certificate is likely to be good."""
    return proof("""
let k integer
let K positive integer
let B, delta positive
let loss(k), c[k], G random
let k_hat integer random
fact chosen: 1 <= k_hat <= K
fact smallest: c(k_hat) <= c(k)   for all k with 1 <= k <= K
fact certified: loss(k) <= c(k)   for all k with G = 1, 1 <= k <= K
fact total: sum(c(k) for k in 1..K) <= B   with G = 1
fact likely: Pr(G != 1) <= delta
show Pr(loss(k_hat) > B/K) <= delta
""")
