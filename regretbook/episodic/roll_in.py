"""The fewest episodes that bring a given number of visits to each state of one stage.

Stages count from 0 here, and `demand[s]` is the expected number of visits wanted at that stage.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from ..arguments import FloatArray
from .mdp import EpisodicMDP
from .planning import occupancy, optimal_values


class RollIn(NamedTuple):
    episodes: float  # that `policy` needs to meet the demand
    policy: FloatArray  # (H, S, A); uniform from the stage onward
    prices: FloatArray  # (S,) the dual solution y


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


def price_bound(mdp: EpisodicMDP, stage: int, demand: FloatArray, prices: FloatArray) -> float:
    """Return a number of episodes that every roll-in needs, from any prices y ≥ 0.

    The demand is worth demand · y, and one backward pass finds the most that an episode collects.
    """
    return float(demand @ fair_prices(mdp, stage, prices))


def fair_prices(mdp: EpisodicMDP, stage: int, prices: FloatArray) -> FloatArray:
    """Scale `prices` so that the best episode collects 1."""
    return prices / (float(mdp.start @ _collect(mdp, stage, prices)[0][0]) or 1)


def cheapest_roll_in(
    mdp: EpisodicMDP, stage: int, demand: FloatArray, reach: FloatArray | None = None
) -> RollIn:
    """Solve the linear program over flows of episodes. `reach` is `best_reach(mdp)`, if at hand."""
    W = best_reach(mdp) if reach is None else reach
    wanted = np.flatnonzero(demand)
    if wanted.size == 0:
        return RollIn(0.0, _policy(np.zeros(mdp.rewards.shape)), np.zeros(len(demand)))
    if not W[stage, wanted].all():
        lost = wanted[W[stage, wanted].argmin()]
        raise ValueError(f"there is a demand at stage {stage}, state {lost}, which nothing reaches")
    flow, prices = _solve_program(mdp, stage, demand, W)

    # The solver overlooks demands that are below its tolerance, so top each one up by itself.
    w = occupancy(mdp, _policy(flow))
    flow = w * price_bound(mdp, stage, demand, prices)
    for s in wanted:
        if (short := demand[s] - flow[stage, s].sum()) > 1e-9 * demand[s]:
            direct = _collect(mdp, stage, np.arange(len(demand)) == s)[1].argmax(axis=-1)
            flow += short / W[stage, s] * occupancy(mdp, direct)
    flow[stage:] = 0
    policy = _policy(flow)
    arrivals = occupancy(mdp, policy)[stage].sum(axis=-1)
    return RollIn(float((demand[wanted] / arrivals[wanted]).max()), policy, prices)


def _solve_program(
    mdp: EpisodicMDP, stage: int, demand: FloatArray, W: FloatArray
) -> tuple[FloatArray, FloatArray]:
    """Minimise the episodes, with each state's outflow (or demand) at most its inflow.

    A state's flow is measured in units of its best reach, and episodes in units of the dearest
    single demand. Every coefficient is then at most 1, and the optimum lies between 1 and S.
    """
    A = mdp.rewards.shape[2]
    live = [np.flatnonzero(W[h]) for h in range(stage)] + [np.flatnonzero(demand)]
    blocks: list[list[object]] = [[None] * (stage + 1) for _ in live]
    blocks[0][0] = sparse.csr_array(-np.ones((len(live[0]), 1)))
    for h, (here, there) in enumerate(zip(live, live[1:], strict=False)):
        moves = W[h, here, None, None] * mdp.transitions[h, here][..., there] / W[h + 1, there]
        blocks[h][h + 1] = sparse.kron(sparse.eye_array(len(here)), np.ones((1, A)))
        blocks[h + 1][h + 1] = sparse.csr_array(-moves.reshape(-1, len(there)).T)
    matrix = sparse.block_array(blocks, format="csc")
    alone = demand[live[-1]] / W[stage, live[-1]]
    limits = np.append(np.zeros(matrix.shape[0] - len(alone)), -alone / alone.max())
    for method in ("highs-ipm", "highs-ds"):  # The first is faster, and the second more robust.
        result = linprog(np.arange(matrix.shape[1]) == 0, matrix, limits, method=method)
        if result.success:
            break
    else:
        raise ArithmeticError(f"HiGHS did not solve stage {stage}: {result.message}")

    flow, prices = np.zeros(mdp.rewards.shape), np.zeros(len(demand))
    ends = A * np.cumsum([len(states) for states in live[:-1]], dtype=int)
    for h, part in enumerate(np.split(result.x[1:], ends)[:-1]):
        flow[h, live[h]] = part.reshape(-1, A).clip(min=0)
    prices[live[-1]] = (-result.ineqlin.marginals[-len(alone) :]).clip(min=0) / W[stage, live[-1]]
    return flow, prices


def _collect(mdp: EpisodicMDP, stage: int, prices: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Return the optimal V and Q when the only reward is `prices[s]`, for being in s at `stage`."""
    rewards = np.zeros(mdp.rewards.shape)
    rewards[stage] = prices[:, None]
    return optimal_values(mdp, rewards)


def _policy(flow: FloatArray) -> FloatArray:
    """Choose actions in proportion to their flow, and uniformly where there is none."""
    weights = np.where(flow.any(axis=-1, keepdims=True), flow, 1)
    return weights / weights.sum(axis=-1, keepdims=True)
