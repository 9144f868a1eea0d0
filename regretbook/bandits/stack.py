"""The reward stack: every reward that each arm could pay, drawn before the game starts.

A good event speaks of rewards that a run never sees, so testing one needs the whole stack.
"""

from itertools import chain

import numpy as np
from numpy.typing import ArrayLike

from ..core.interrupts import shielded
from ..core.memory import require_memory
from ..core.seeds import SeedSequence
from ..core.validation import FloatArray, IntArray, require, table, whole_number
from .agents import Agent
from .engine import BanditEngine, BanditRun
from .problems import Bandit
from .results import BanditTrace
from .streams import streams

LARGEST_STACK = 10**8


def draw_stack(bandit: Bandit, T: int, seed: int | np.random.SeedSequence = 0) -> FloatArray:
    """Return stack[a, j], what arm a pays on its pull number j + 1, for T pulls of each arm."""
    most = LARGEST_STACK // bandit.means.size
    shape = *bandit.means.shape, whole_number("the steps of a reward stack", T, most=most)
    require_memory("the reward stack", 8 * bandit.means.size * shape[-1], "use fewer steps")
    rng, stack = np.random.default_rng(seed), np.empty(shape)
    for row, rewards in enumerate(stack.reshape(-1, shape[-1])):
        rewards[:] = bandit._draw(row, rng, len(rewards))
    return stack


def stack_of_run(engine: BanditEngine, seed: np.random.SeedSequence) -> tuple[FloatArray, IntArray]:
    """Return a stack on which one of `simulate`'s runs could have been played, and its pulls.

    The rewards that the run never saw are independent of it, so new draws can stand for them.
    """
    bandit, T = engine.bandit, engine.steps
    run = BanditRun(engine, seed, np.arange(T + 1))
    engine.play_alone(run)
    x, a, made, length = run.log.leaps[:T].T
    pulled, earned = x * bandit.means.shape[-1] + a, run.earned_in_leaps()
    paid = np.where(made + 1 == length, run.log.rewards[:T], earned[1:]) - earned[:-1]
    stack = np.empty((engine.size, T))
    for row, blocks in enumerate(streams(bandit, seed)):
        stack[row], seen = np.fromiter(chain.from_iterable(blocks), float, T), paid[pulled == row]
        stack[row, : len(seen)] = seen
    return stack.reshape(*bandit.means.shape, T), pulled


def running_means(stack: FloatArray) -> FloatArray:
    """Return means[a, n − 1], the mean of arm a's first n rewards."""
    sums = stack.cumsum(axis=-1, dtype=float)
    return np.divide(sums, np.arange(1, stack.shape[-1] + 1), out=sums)


def play_stack(bandit: Bandit, agent: Agent, stack: ArrayLike, seed: int = 0) -> BanditTrace:
    """Return the trace of `agent` on `stack` after 0, 1, …, T rounds. `seed` seeds its coins."""
    rewards = table("stack", stack)
    if rewards.shape[:-1] != bandit.means.shape or rewards.size == 0:
        raise ValueError(f"stack needs a row of rewards for each arm, got shape {rewards.shape}")
    rewards = rewards.reshape(bandit.means.size, -1)
    require("stack", rewards, np.isfinite(rewards), ["arm", "pull"], "be finite")
    T = rewards.shape[-1]
    engine = shielded(lambda: BanditEngine(bandit, agent, T))

    def play() -> BanditTrace:
        engine.play_alone(run := BanditRun(engine, SeedSequence(seed), np.arange(T + 1), rewards))
        return run.trace()

    return engine.following_the_seed(play)
