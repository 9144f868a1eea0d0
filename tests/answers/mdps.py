import numpy as np
from sympy import Rational

import regretbook as rb
from regretbook.episodic.planning import evaluate_policy
from regretbook.exercises import mdps
from regretbook.symbols import H

from . import slips


def backwards(onward):
    def advantages(P, r, policy):
        V = np.zeros(r.shape[1])
        for h in reversed(range(len(r))):
            Q = r[h] + P[h] @ V
            r[h], V = Q - (policy[h] * Q).sum(axis=1, keepdims=True), onward(Q, policy[h])
        return r

    return advantages


def by_the_package(P, r, policy):
    V = evaluate_policy(rb.EpisodicMDP(P, r), policy)
    return (r + np.einsum("hsat,ht->hsa", P, V[1:]) - V[:-1, :, None]).tolist()


def plain(P, r, policy):
    result, V = np.zeros(r.shape), np.zeros(r.shape[1])
    for h in range(len(r) - 1, -1, -1):
        Q = r[h] + P[h] @ V
        V = (policy[h] * Q).sum(axis=1)
        result[h] = Q - V[:, None]
    return result


RIGHT = [
    (mdps.longer_stay, H - 2 + 3.2 / 2**H),
    (mdps.longer_stay, H - 2 * (1 - Rational(2, 5) * 2 ** (2 - H))),
    (mdps.policy_advantages, backwards(lambda Q, pi: (pi * Q).sum(axis=1))),
    (mdps.policy_advantages, by_the_package),
]
WRONG = [
    (mdps.longer_stay, H - 2, "but it should be"),
    (mdps.longer_stay, H - 2 + 2 / 2**H, "but it should be"),
    (mdps.policy_advantages, backwards(lambda Q, pi: Q.max(axis=1)), "Following the policy"),
    (mdps.policy_advantages, lambda P, r, policy: r, "that should be 0"),
    (mdps.policy_advantages, lambda P, r, policy: r[0], "shape `(1, 2, 3)`"),
    (mdps.policy_advantages, lambda P, r, policy: (r, r[0]), "returned a `tuple`"),
    (mdps.policy_advantages, lambda P, r, policy: None, "returned a `NoneType`"),
    (mdps.policy_advantages, lambda P, r: r, "Your code raised"),
    (mdps.policy_advantages, np.zeros(3), "without calling it"),
]
STARTERS = [(mdps.longer_stay, ...), (mdps.policy_advantages, lambda P, r, policy: ...)]
TYPED = {"longer_stay": ["H - 2 + 0.8 * (1 / 2) ** (H - 2)"]}
SLIPS = slips(
    mdps.policy_advantages,
    plain,
    {
        "stages from 1": ("-1, -1)", "0, -1)"),
        "forwards": ("len(r) - 1, -1, -1", "len(r)"),
        "the kernel before": ("P[h]", "P[h - 1]"),
        "one kernel": ("P[h]", "P[0]"),
        "one policy": ("policy[h]", "policy[-1]"),
        "the likeliest action": (
            "(policy[h] * Q).sum(axis=1)",
            "Q[range(len(Q)), policy[h].argmax(1)]",
        ),
        "integer table": ("np.zeros(r.shape),", "np.zeros(r.shape, int),"),
        "stale V": ("P[h] @ V", "P[h] @ (policy[-1] * r[-1]).sum(axis=1) * (h < len(r) - 1)"),
        "V added up": ("V = (policy", "V += (policy"),
    },
)
