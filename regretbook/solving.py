"""`solve`, and its result. Each kind of MDP registers its own planner."""

from dataclasses import dataclass
from functools import singledispatch
from typing import Any

import numpy as np

from .arguments import FloatArray
from .results import Plottable
from .tabular import one_hot

TIE = 1e-12  # Gaps this small, relative to the rewards summed, are rounding.


@dataclass(frozen=True, eq=False)
class Solution(Plottable):
    """An MDP's optimal values. A discounted MDP's arrays have no stage axis.

    `plot` draws the value of starting in each state.

    Attributes:
        value: the optimal value at the start.
        V: (H + 1, S) optimal values; the last row is 0.
        Q: (H, S, A) optimal action values.
        gaps: (H, S, A) V − Q, exactly 0 where the two differ only by rounding.
        policy: (H, S, A) probability 1 on the lowest optimal action.
    """

    value: float
    V: FloatArray
    Q: FloatArray
    gaps: FloatArray
    policy: FloatArray

    def __repr__(self) -> str:
        positive = self.gaps[self.gaps > 0]
        gap = f"smallest gap {positive.min():.4g}" if positive.size else "every action is optimal"
        return f"Optimal value {self.value:.6g}; {gap}"


@singledispatch
def solve(mdp: Any) -> Solution:
    """Return the optimal values, gaps and policy of `mdp`.

    >>> import regretbook as rb
    >>> rb.solve(rb.EpisodicMDP([[[1], [1]]], [[0.25, 0.75]], horizon=4))
    Optimal value 3; smallest gap 0.5
    """
    raise TypeError(f"mdp must be an MDP of this package, got {mdp!r}")


def gaps_of(scores: FloatArray, errors: FloatArray) -> FloatArray:
    """Return how far each action's score is below the best, or 0 if `errors` could explain that."""
    gaps = scores.max(axis=-1, keepdims=True) - scores
    best = np.take_along_axis(errors, scores.argmax(axis=-1)[..., None], axis=-1)
    return np.where(gaps <= np.maximum(errors, best), 0, gaps)


def solution(value: float, V: FloatArray, Q: FloatArray, gaps: FloatArray) -> Solution:
    return Solution(float(value), V, Q, gaps, one_hot(gaps.argmin(axis=-1), Q.shape[-1]))
