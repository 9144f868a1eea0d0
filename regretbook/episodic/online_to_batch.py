"""Turn a learner with low regret into one that hands over a good policy."""

import math

import numpy as np

from ..core.interrupts import shielded
from ..core.seeds import seed_of_run
from ..core.validation import FloatArray, number, whole_number
from .agents import UCBVI
from .engine import EpisodicEngine
from .offline import collect
from .problems import EpisodicMDP


def drawn_policy(mdp: EpisodicMDP, agent: UCBVI, K: int, rng: np.random.Generator) -> FloatArray:
    """Run `agent` for K episodes, and return the policy of a uniformly random one."""
    before, seed = int(rng.integers(whole_number("K", K))), int(rng.integers(2**63))
    engine = shielded(lambda: EpisodicEngine(mdp, agent, int(K)))
    return engine.trace(seed_of_run(seed, 0), np.array([before], np.int64)).policy[0]


def boosted_policy(
    mdp: EpisodicMDP, agent: UCBVI, K: int, epsilon: float, delta: float, rng: np.random.Generator
) -> FloatArray:
    """Draw several policies, try each on fresh episodes, and return the one that earned most.

    It is ε-optimal with probability 1 − δ if the agent's expected regret is at most εK/4.
    """
    J, m = boosting_sizes(mdp.horizon, epsilon, delta)
    candidates = [drawn_policy(mdp, agent, K, rng) for _ in range(J)]
    visits = [collect(mdp, policy, m, rng).sum(axis=-1) for policy in candidates]
    return candidates[np.argmax([(n * mdp.rewards).sum() for n in visits])]


def boosting_sizes(H: int, epsilon: float, delta: float) -> tuple[int, int]:
    """Return how many candidates to draw, and on how many episodes to try each.

    >>> from regretbook.episodic.online_to_batch import boosting_sizes
    >>> boosting_sizes(1, 0.15, 0.01)
    (8, 1312)
    """
    epsilon, delta = number("epsilon", epsilon, "(0, inf)"), number("delta", delta, "(0, 1)")
    J = math.ceil(math.log2(2 / delta))
    return J, math.ceil(4 * H**2 * math.log(2 * J / delta) / epsilon**2)
