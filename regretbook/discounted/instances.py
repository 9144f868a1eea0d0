"""The small discounted MDPs that the chapters use. All start in state 0."""

import numpy as np

from ..core.validation import whole_number
from ..mdps.tables import checked_sizes, random_tables
from .problems import DiscountedMDP


def river_swim(S: int = 6, discount: float = 0.95) -> DiscountedMDP:
    """RiverSwim, after Strehl and Littman (2008): a chain whose large reward lies upstream.

    Action 0 moves left. Action 1 moves right with probability 0.3 and left with probability 0.1.
    A move off an end stays put. Rewards are Bernoulli: 0.005 for action 0 at the left end, and 1
    for action 1 at the right end.
    """
    S, _ = checked_sizes(whole_number("S", S, least=2), 2)
    stay = np.eye(S)
    left, right = (stay[np.clip(np.arange(S) + step, 0, S - 1)] for step in (-1, 1))
    r = np.zeros((S, 2))
    r[0, 0], r[-1, 1] = 0.005, 1
    P = np.stack([left, 0.1 * left + 0.6 * stay + 0.3 * right], axis=1)
    return DiscountedMDP(P, r, discount, bernoulli=True)


def ledge(discount: float = 0.5) -> DiscountedMDP:
    """Two states: small enough to run R-MAX at its theorem's m, and a trap for the myopic.

    Action 0 leads to state 0. Action 1 leads to state 1 with probability 0.9, else to state 0.
    Rewards are Bernoulli: 0.1 for action 0 in state 0, and 1 for action 1 in state 1.
    """
    return DiscountedMDP(
        [[[1.0, 0.0], [0.1, 0.9]]] * 2, np.diag([0.1, 1]), discount, bernoulli=True
    )


def gamble(discount: float = 0) -> DiscountedMDP:
    """One state. Action 0 pays 1 with probability 3/4, and action 1 always pays 1/2."""
    return DiscountedMDP([[[1], [1]]], [[3 / 4, 1 / 2]], discount, bernoulli=[[True, False]])


def random_discounted_mdp(
    S: int, A: int, discount: float, seed: int = 0, successors: int | None = None
) -> DiscountedMDP:
    """Uniform rewards, and kernels drawn uniformly over `successors` random next states."""
    return DiscountedMDP(*random_tables((S, A), seed, successors), discount)


random_mdp = random_discounted_mdp
