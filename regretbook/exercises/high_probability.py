"""`exercises.high_probability` marks the exercises of "The high-probability regret bound"."""

import math
from typing import Any

import numpy as np
from sympy import sqrt

from ..symbols import X, epsilon
from .choices import IndexReferee, far_from_zero, require_pulls
from .formulas import formula, require_equal
from .marks import marker


@marker
def rare_contexts(factor: Any) -> str:
    """Mark the largest sum of √(Tₓ/T) over X contexts, if the first has (1 − ε)T rounds."""
    truth = sqrt(1 - epsilon) + sqrt((X - 1) * epsilon)
    answer = formula(factor, "factor", [X, epsilon])
    require_equal(answer, truth, "factor", given=[X >= 2, epsilon < 1])
    return r"It is at most $\sqrt X$, and near 1 if $\varepsilon X$ is small."


@marker
def lazy_learner(agent: Any) -> str:
    """Mark Hoeffding UCB with δ = 0.05, whose indices change only at counts 1, 2, 4, …."""
    rng = np.random.default_rng(0)
    sizes = [(2, 100), (3, 700), (8, 1500), (30, 3000)]
    stacks = [rng.random((A, T)) ** rng.uniform(0.3, 3, (A, 1)) for A, T in sizes]
    stacks.append(np.full((3, 30), 0.5))  # Exact ties.
    return require_pulls(agent, _Lazy, stacks + far_from_zero(stacks[0]))


class _Lazy(IndexReferee):
    """Its record stops at the last count that is a power of 2."""

    def __init__(self, A: int, T: int):
        L = math.log(2 * A * (1 + math.log2(T)) / 0.05)
        super().__init__(A, T, lambda arm: arm.mean + math.sqrt(L / (2 * arm.n)))
        self.waiting: list[list[float]] = [[] for _ in range(A)]

    def add(self, arm: int, reward: float) -> None:
        self.waiting[arm].append(reward)
        if len(self.waiting[arm]) >= self.n[arm]:
            for each in self.waiting[arm]:
                super().add(arm, each)
            self.waiting[arm].clear()
