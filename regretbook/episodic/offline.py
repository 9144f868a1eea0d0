"""Learning from a fixed batch of episodes."""

import numpy as np
from numpy.typing import ArrayLike

from ..core.validation import FloatArray, IntArray, whole_number
from ..mdps.tables import checked_policy
from .problems import EpisodicMDP


def collect(
    mdp: EpisodicMDP, policy: ArrayLike, K: int, seed: int | np.random.Generator = 0
) -> IntArray:
    """Play `policy` for K episodes; return how often each (h, s, a, s') occurred.

    The episodes move together, as one multinomial draw for each pair, so K costs nothing.
    """
    rng, pi = np.random.default_rng(seed), checked_policy(policy, mdp.rewards.shape)
    moves = np.empty(mdp.transitions.shape, np.int64)
    here = rng.multinomial(whole_number("K", K, least=0), mdp.start)
    for h in range(mdp.horizon):
        moves[h] = rng.multinomial(rng.multinomial(here, pi[h]), mdp.transitions[h])
        here = moves[h].sum(axis=(0, 1))
    return moves


def empirical_kernel(moves: IntArray) -> FloatArray:
    """Return the observed frequencies of the next states; an unvisited pair's row is 0."""
    return moves / np.maximum(moves.sum(axis=-1, keepdims=True), 1)


def pessimistic_values(rewards: FloatArray, moves: IntArray, bonus: FloatArray) -> FloatArray:
    """Return Q[h, s, a] by value iteration on the data, with `bonus` subtracted.

    An unvisited pair is worth 0. The pessimistic policy is `Q.argmax(axis=2)`.
    """
    P, visited = empirical_kernel(moves), moves.sum(axis=-1) > 0
    Q, V = np.empty(rewards.shape), np.zeros(rewards.shape[1])
    for h in reversed(range(len(Q))):
        Q[h] = np.where(visited[h], np.maximum(0, rewards[h] + P[h] @ V - bonus[h]), 0)
        V = Q[h].max(axis=1)
    return Q
