"""Exact values in a known MDP of either kind."""

from types import ModuleType

from numpy.typing import ArrayLike

from ..core.validation import FloatArray
from ..discounted import planning as discounted
from ..discounted.problems import DiscountedMDP
from ..episodic import planning as episodic
from ..episodic.problems import EpisodicMDP
from ..mdps.solution import Solution


def solve(mdp: EpisodicMDP | DiscountedMDP) -> Solution:
    """Return the optimal values, gaps and policy of `mdp`.

    >>> import regretbook as rb
    >>> rb.solve(rb.EpisodicMDP([[[1], [1]]], [[0.25, 0.75]], horizon=4))
    Optimal value 3; smallest gap 0.5
    """
    return _planning(mdp).solve(mdp)


def policy_value(mdp: EpisodicMDP | DiscountedMDP, policy: ArrayLike) -> float:
    """Return the reward that `policy` expects from the start: in an episode, or discounted.

    A policy is (H, S) actions or (H, S, A) probabilities, without the H if `mdp` is discounted. If
    H = S = A, actions that look like (S, A) probabilities are refused: pass `np.eye(A)[actions]`.

    >>> import regretbook as rb
    >>> rb.policy_value(rb.DiscountedMDP([[[1], [1]]], [[0.25, 0.75]], discount=0.5), [[0.5, 0.5]])
    1.0
    """
    return _planning(mdp).policy_value(mdp, policy)


def evaluate_policy(mdp: EpisodicMDP | DiscountedMDP, policy: ArrayLike) -> FloatArray:
    """Return V[h, s], the reward that `policy` expects from state s at stage h onward.

    The last of its H + 1 rows is 0. If `mdp` is discounted, return V[s].

    >>> import regretbook as rb
    >>> rb.evaluate_policy(rb.EpisodicMDP([[[1], [1]]], [[0.25, 0.75]], horizon=2), [[0], [1]]).T
    array([[1.  , 0.75, 0.  ]])
    """
    return _planning(mdp).evaluate_policy(mdp, policy)


def occupancy(mdp: EpisodicMDP | DiscountedMDP, policy: ArrayLike) -> FloatArray:
    """Return w[h, s, a], the probability that `policy` is in s and plays a at stage h.

    If `mdp` is discounted, w[s, a] is the sum over steps t of γᵗ times that probability, so its
    entries add up to 1/(1 − γ). In both kinds the policy's value is `(w * mdp.rewards).sum()`.

    >>> import regretbook as rb
    >>> rb.occupancy(rb.instances.two_state(2), [[1, 1], [0, 1]])[1].round(2).tolist()
    [[0.2, 0.0], [0.0, 0.8]]
    """
    return _planning(mdp).occupancy(mdp, policy)


def _planning(mdp: object) -> ModuleType:
    if not isinstance(mdp, EpisodicMDP | DiscountedMDP):
        raise TypeError(f"mdp must be an MDP of this package, got {mdp!r}")
    return episodic if isinstance(mdp, EpisodicMDP) else discounted
