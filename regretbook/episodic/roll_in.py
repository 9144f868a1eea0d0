"""The fewest episodes that bring a given number of visits to each state of one stage.

Stages count from 0 here, and `demand[s]` is the expected number of visits wanted at that stage.
"""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from ..core.validation import FloatArray, IntArray
from ..mdps.tables import one_hot
from .problems import EpisodicMDP

SMALL_PROGRAM = 300  # constraints


class RollIn(NamedTuple):
    """A policy that meets a demand for visits in the fewest episodes.

    Attributes:
        episodes: how many it needs.
        policy: (H, S, A) probabilities, uniform from the stage onward.
        prices: (S,) the dual solution y, scaled so that no policy collects more than 1.
    """

    episodes: float
    policy: FloatArray
    prices: FloatArray


def best_reach(mdp: EpisodicMDP) -> FloatArray:
    """Return W[h, s], the largest chance that any policy has of being in s at stage h."""
    H, S, A = mdp.rewards.shape
    kernels, is_shared = _kernels(mdp), mdp.transitions.strides[0] == 0
    W, chance = np.empty((H, S)), np.eye(S)  # chance[s, target], from where the pass has got to
    for stage in range(H):
        # If the stages are alike, this pass is the last one and a step more.
        chance, steps = (chance, kernels[:stage][:1]) if is_shared else (np.eye(S), kernels[:stage])
        for P in reversed(steps):
            chance = (P @ chance).reshape(S, A, S).max(axis=1)
        W[stage] = mdp.start @ chance
    return W


def _kernels(mdp: EpisodicMDP) -> list[Any]:
    """Return each stage's kernel, with a row for each pair; sparse if that is quicker."""
    H, S, A = mdp.rewards.shape
    distinct = mdp.transitions[: 1 if mdp.transitions.strides[0] == 0 else H].reshape(-1, S * A, S)
    kernels = [sparse.csr_array(P) if np.count_nonzero(P) < P.size / 20 else P for P in distinct]
    return kernels * (H // len(kernels))


def cheapest_roll_in(
    mdp: EpisodicMDP, stage: int, demand: FloatArray, reach: FloatArray | None = None
) -> RollIn:
    """Return the quickest way to expect `demand[s]` visits to each state at `stage`.

    `reach` is `best_reach(mdp)`, if that is at hand.
    """
    return Flows(mdp, best_reach(mdp) if reach is None else reach, stage).cheapest(stage, demand)


class Flows:
    """The linear programs of all stages up to `last`, which share their constraints.

    Each minimises the episodes, with a state's outflow (or demand) at most its inflow. A state's
    flow is measured in units of its best reach `W`, so that every coefficient is at most 1.
    """

    def __init__(self, mdp: EpisodicMDP, W: FloatArray, last: int):
        self.mdp, self.W, self.kernels = mdp, W, _kernels(mdp)
        A, self.live = mdp.rewards.shape[2], [np.flatnonzero(W[h]) for h in range(last + 1)]
        # A row for each live state, stage by stage. Column 0 is the episodes; then come the pairs.
        self.first_row = first = np.cumsum([0, *map(len, self.live)])
        pairs, starts = np.arange(A * first[-2]), np.arange(first[1])
        rows, columns = [starts, pairs // A], [0 * starts, 1 + pairs]
        entries = [-np.ones(len(starts)), np.ones(len(pairs))]
        for h, (here, there) in enumerate(pairwise(self.live)):
            moves = mdp.transitions[h, here][..., there].reshape(-1, len(there))
            pair, after = np.nonzero(moves)
            rows.append(first[h + 1] + after)
            columns.append(1 + A * first[h] + pair)
            entries.append(-W[h, here[pair // A]] * moves[pair, after] / W[h + 1, there[after]])
        places = np.concatenate(rows), np.concatenate(columns)
        self.matrix = sparse.csr_array((np.concatenate(entries), places))

    def cheapest(self, stage: int, demand: FloatArray) -> RollIn:
        W, wanted = self.W[stage], np.flatnonzero(demand)
        if wanted.size == 0:
            return RollIn(0.0, _policy(np.zeros(self.mdp.rewards.shape)), np.zeros(len(demand)))
        if not W[wanted].all():
            lost = wanted[W[wanted].argmin()]
            raise ValueError(
                f"there is a demand at stage {stage}, state {lost}, which nothing reaches"
            )
        flow, prices = self._solve(stage, demand, wanted)
        prices /= self.mdp.start @ self._collect(stage, prices)[0]

        # The solver overlooks demands that are below its tolerance, so top each one up by itself.
        flow, arrivals = self._follow(stage, _policy(flow), float(demand @ prices))
        for s in wanted:
            if (short := demand[s] - arrivals[s]) > 1e-9 * demand[s]:
                direct = self._collect(stage, 1.0 * (np.arange(len(demand)) == s))[1]
                more_flow, more_arrivals = self._follow(stage, direct, short / W[s])
                flow, arrivals = flow + more_flow, arrivals + more_arrivals
        policy = _policy(flow)
        arrivals = self._follow(stage, policy, 1)[1]
        return RollIn(float((demand[wanted] / arrivals[wanted]).max()), policy, prices)

    def _solve(
        self, stage: int, demand: FloatArray, wanted: IntArray
    ) -> tuple[FloatArray, FloatArray]:
        """Episodes are in units of the costliest single demand, so the optimum lies in [1, S]."""
        A, before = self.mdp.rewards.shape[2], self.first_row[stage]
        rows = np.append(np.arange(before), before + np.searchsorted(self.live[stage], wanted))
        matrix, alone = (
            self.matrix[rows][:, : 1 + A * before],
            demand[wanted] / self.W[stage, wanted],
        )
        limits = np.append(np.zeros(before), -alone / alone.max())
        # The simplex is faster on a small or a deterministic problem, and it fails less often.
        is_easy = len(rows) <= SMALL_PROGRAM or matrix.nnz <= 2 * matrix.shape[1] + len(demand)
        for method in ("highs-ds", "highs-ipm")[:: 1 if is_easy else -1]:
            result = linprog(np.arange(matrix.shape[1]) == 0, matrix, limits, method=method)
            if result.success:
                break
        else:
            raise ArithmeticError(f"HiGHS did not solve stage {stage}: {result.message}")

        flow, prices = np.zeros(self.mdp.rewards.shape), np.zeros(len(demand))
        flow[:stage][self.W[:stage] > 0] = result.x[1:].reshape(-1, A).clip(min=0)
        prices[wanted] = (-result.ineqlin.marginals[before:]).clip(min=0) / self.W[stage, wanted]
        return flow, prices

    def _collect(self, stage: int, prices: FloatArray) -> tuple[FloatArray, FloatArray]:
        """Return the most that each start collects if s pays `prices[s]` at `stage`, and how."""
        V, Q = prices, np.zeros_like(self.mdp.rewards, order="C")
        for h in reversed(range(stage)):
            Q[h] = (self.kernels[h] @ V).reshape(Q.shape[1:])
            V = Q[h].max(axis=1)
        return V, one_hot(Q.argmax(axis=-1), Q.shape[-1])

    def _follow(
        self, stage: int, policy: FloatArray, episodes: float
    ) -> tuple[FloatArray, FloatArray]:
        """Return the expected visits to each pair before `stage`, and to each state at it."""
        flow, here = np.zeros(policy.shape), episodes * self.mdp.start
        for h in range(stage):
            flow[h] = here[:, None] * policy[h]
            here = flow[h].ravel() @ self.kernels[h]
        return flow, here


def _policy(flow: FloatArray) -> FloatArray:
    """Choose actions in proportion to their flow, and uniformly where there is none."""
    weights = np.where(flow.any(axis=-1, keepdims=True), flow, 1)
    return weights / weights.sum(axis=-1, keepdims=True)
