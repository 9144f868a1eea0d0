"""The reward stack: every reward that each arm could pay, drawn before the game starts.

A good event speaks of rewards that a run never sees, so testing one needs the whole stack.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..arguments import FloatArray, require, table, whole_number
from ..interrupts import shielded
from ..memory import require_memory
from .agents import Agent
from .engine import BanditEngine, Trace
from .problems import Bandit, GaussianBandit

LARGEST_STACK = 10**8


def draw_stack(bandit: Bandit, T: int, seed: int | np.random.SeedSequence = 0) -> FloatArray:
    """Return stack[a, j], what arm a pays on its pull number j + 1, for T pulls of each arm."""
    most = LARGEST_STACK // bandit.means.size
    shape = *bandit.means.shape, whole_number("the steps of a reward stack", T, most=most)
    require_memory("the reward stack", 8 * bandit.means.size * shape[-1], "use fewer steps")
    rng, means = np.random.default_rng(seed), bandit.means[..., None]
    if isinstance(bandit, GaussianBandit):
        return rng.normal(means, bandit.sigma, shape)
    stack = rng.random(shape)
    return np.less(stack, means, out=stack)


def running_means(stack: FloatArray) -> FloatArray:
    """Return means[a, n − 1], the mean of arm a's first n rewards."""
    sums = stack.cumsum(axis=-1, dtype=float)
    return np.divide(sums, np.arange(1, stack.shape[-1] + 1), out=sums)


def play_stack(bandit: Bandit, agent: Agent, stack: ArrayLike, seed: int = 0) -> Trace:
    """Return the trace of `agent` on `stack` after 0, 1, …, T rounds. `seed` seeds its coins."""
    rewards = table("stack", stack)
    if rewards.shape[:-1] != bandit.means.shape or rewards.size == 0:
        raise ValueError(f"stack needs a row of rewards for each arm, got shape {rewards.shape}")
    rewards = rewards.reshape(bandit.means.size, -1)
    require("stack", rewards, np.isfinite(rewards), ["arm", "pull"], "be finite")
    T = rewards.shape[-1]
    engine = shielded(lambda: BanditEngine(bandit, agent, T))
    run = engine.start(np.random.SeedSequence(seed), np.arange(T + 1), traced=True, stack=rewards)
    engine.play_alone(run, T)
    return run.trace()
