"""The two agents that pull in phases: successive elimination and sequential halving.

Each needs only the total of an arm's next n rewards, which `total(arms, rng, a, n)` draws. For
Bernoulli arms that is one binomial, and the loop is compiled.
"""

import heapq
from collections.abc import Callable
from functools import cache
from math import log
from typing import Any

import numpy as np

from ...compiled.decorators import cached_jit_loop, jit_inline, jit_separately
from ...compiled.sampling import binomial
from ...core.validation import FloatArray, IntArray

Total = Callable[[Any, np.random.Generator, int, int], float]
Loop = Callable[..., tuple[int, bool]]  # returns the output, and whether the agent stopped


@jit_inline
def heads(means: FloatArray, rng: np.random.Generator, a: int, n: int) -> float:
    return binomial(rng, n, means[a])


@cache
def on_coins(build: Callable[[Total], Loop]) -> Loop:
    return cached_jit_loop(build(heads), build, heads)


@jit_inline
def phase_count(phase: int, A: int, delta: float) -> float:
    """Return an active arm's pulls by the end of a phase, as a float, which cannot overflow."""
    return float(np.ceil(2 * 4.0**phase * (log(2 * A * phase * (phase + 1)) - log(delta))))


def elimination(total: Total) -> Loop:
    def eliminate(
        arms: Any,
        rng: np.random.Generator,
        steps: int,
        Q: FloatArray,
        counts: IntArray,
        active: IntArray,
        delta: float,
        seen: FloatArray,
    ) -> tuple[int, bool]:
        """`active` starts as all the arms, and those that stay move to its front.

        Row ℓ − 1 of `seen`, if there is one, gets the empirical means of a whole phase ℓ.
        """
        left, n, phase, leader = len(Q), 0, 0, 0
        while left > 1:
            phase += 1
            wanted = phase_count(phase, len(Q), delta)
            m = int(min(wanted, n + steps // left))
            leader = active[0]
            for a in active[:left]:
                if m > n:
                    Q[a], counts[a] = (n * Q[a] + total(arms, rng, a, m - n)) / m, m
                if Q[a] > Q[leader]:
                    leader = a
            if m < wanted:
                return leader, False
            steps, n, kept = steps - left * (m - n), m, 0
            for a in active[:left]:
                if phase <= len(seen):
                    seen[phase - 1, a] = Q[a]
                if Q[a] >= Q[leader] - 0.5**phase:
                    active[kept], kept = a, kept + 1
            left = kept
        return leader, True

    return eliminate


def halving(total: Total) -> Loop:
    def halve(
        arms: Any,
        rng: np.random.Generator,
        steps: int,
        Q: FloatArray,
        counts: IntArray,
        active: IntArray,
        phases: int,
    ) -> tuple[int, bool]:
        left = len(Q)
        for _ in range(phases):
            m = steps // (phases * left)
            for a in active[:left]:
                Q[a], counts[a] = total(arms, rng, a, m) / m, counts[a] + m
            _put_leaders_first(active[:left], Q)
            left = (left + 1) // 2
        return active[0], True

    return halve


@jit_separately
def _put_leaders_first(active: IntArray, Q: FloatArray) -> None:
    """Tied arms keep their order. numba takes seconds to compile numpy's stable sort."""
    heap = [(-Q[a], i, a) for i, a in enumerate(active)]
    heapq.heapify(heap)
    for i in range(len(active)):
        active[i] = heapq.heappop(heap)[2]
