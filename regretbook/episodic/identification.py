"""Find the best action at every reachable state, by phased elimination from the last stage back.

The transitions are known. The rewards are not: each is 1 with probability `mdp.rewards[h, s, a]`.
Episodes are drawn in bulk, as multinomials, which has the law of playing them one at a time.
"""

from math import ceil, log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.validation import FloatArray, IntArray, number, require, whole_number
from ..mdps.tables import AXES
from .planning import occupancy, reachable, solve
from .problems import EpisodicMDP
from .roll_in import best_reach, cheapest_roll_in

MOST_EPISODES = 10**15


class Phase(NamedTuple):
    """One phase of `identify`.

    Attributes:
        stage: its stage, from 0.
        level: its number within the stage, from 1.
        episodes: how many it played.
        active: (S, A) the actions that it compared.
        means: (S, A) their mean returns.
    """

    stage: int
    level: int
    episodes: int
    active: NDArray[np.bool_]
    means: FloatArray


class Identified(NamedTuple):
    """What `identify` found: the (H, S) actions `policy`, its `phases`, and their `episodes`."""

    policy: IntArray
    phases: list[Phase]

    @property
    def episodes(self) -> int:
        return sum(phase.episodes for phase in self.phases)


class Unresolved(ValueError):
    """The budget ran out with actions still level, as it will if the best ones are tied."""


def identify(
    mdp: EpisodicMDP, delta: float = 0.05, seed: int = 0, budget: int = MOST_EPISODES
) -> Identified:
    """Find a policy that is optimal at every reachable state, with probability 1 − δ.

    It plays 0 where nothing reaches. Past `budget` episodes, it raises `Unresolved`.
    """
    lab, (H, S, A) = Laboratory(mdp, delta, seed, budget), mdp.rewards.shape
    policy, phases = np.zeros((H, S), np.int64), []
    for h in reversed(range(H)):
        active, level = np.tile(lab.reach[h, :, None] > 0, A), 0
        while (undecided := active.sum(axis=1) > 1).any():
            level += 1
            m = ceil(2 * 4**level * log(4 * level**2 * H * S * A / delta))
            compared = active & undecided[:, None]
            episodes = lab.gather(h, compared, m)
            means = lab.mean_returns(h, compared, m, policy)
            behind = means.max(axis=1, keepdims=True) - means
            active = active & (behind <= (H - h) / 2**level)
            phases.append(Phase(h, level, episodes, compared, means))
        policy[h] = active.argmax(axis=1)
    return Identified(policy, phases)


def errs(mdp: EpisodicMDP, policy: IntArray) -> bool:
    """Return whether the (H, S) actions `policy` are suboptimal at some reachable state."""
    gaps = np.take_along_axis(solve(mdp).gaps, policy[..., None], axis=-1)[..., 0]
    return bool(gaps[reachable(mdp)].any())


class Laboratory:
    """Plays the episodes that `identify` asks for, and keeps the rewards' means to itself.

    Attributes:
        reach: (H, S) the best chance of being in each state.
        rng: the generator that it draws from.
    """

    def __init__(self, mdp: EpisodicMDP, delta: float, seed: int, budget: int):
        number("delta", delta, "(0, 1)")
        r = mdp.rewards
        require("rewards", r, (r >= 0) & (r <= 1), AXES[:3], "lie in [0, 1], as Bernoulli means")
        self.mdp, self.reach = mdp, best_reach(mdp)
        self.rng = np.random.default_rng(whole_number("seed", seed, least=0))
        self.budget, self.used = whole_number("budget", budget, most=MOST_EPISODES), 0
        self.plans: dict[tuple[int, bytes], tuple[float, FloatArray]] = {}

    def gather(self, h: int, pairs: NDArray[np.bool_], m: int) -> int:
        """Roll in, in batches, until each of `pairs` can be tried m times; return the episodes."""
        actions = pairs.sum(axis=1, dtype=np.int64)
        if (key := (h, actions.tobytes())) not in self.plans:  # The best roll-in is free of m.
            plan = cheapest_roll_in(self.mdp, h, actions.astype(float), self.reach)
            self.plans[key] = plan.episodes, occupancy(self.mdp, plan.policy)[h].sum(axis=1)
        unit_cost, arrival = self.plans[key]
        batch, visits, before = ceil(2 * m * unit_cost), np.zeros_like(actions), self.used
        while (visits < m * actions).any():
            if self.used + batch > self.budget:
                s = int(actions.argmax())
                raise Unresolved(
                    f"after {self.used:.3g} episodes, actions {np.flatnonzero(pairs[s]).tolist()} "
                    f"at stage {h}, state {s} (counting from 0) are still level, and the next "
                    f"phase would pass the budget of {self.budget:.3g}. If they are tied for "
                    "best, no number of episodes can separate them"
                )
            visits += self.rng.multinomial(batch, arrival / arrival.sum())
            self.used += batch
        return self.used - before

    def mean_returns(
        self, h: int, pairs: NDArray[np.bool_], m: int, policy: IntArray
    ) -> FloatArray:
        """Average m returns of each of `pairs`, following `policy` after stage h; 0 for others."""
        P, r, rng = self.mdp.transitions, self.mdp.rewards, self.rng
        total = rng.binomial(m, r[h][pairs])
        here, states = rng.multinomial(m, P[h][pairs]), np.arange(len(pairs))
        for later in range(h + 1, self.mdp.horizon):
            total += rng.binomial(here, r[later, states, policy[later]]).sum(axis=1)
            here = rng.multinomial(here, P[later, states, policy[later]]).sum(axis=1)
        means = np.zeros(pairs.shape)
        means[pairs] = total / m
        return means
