"""The compiled loop of UCB-VI: plan, price the plan exactly, play it."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ..compiled.decorators import cached_jit_loop, jit_inline
from ..compiled.sampling import Rows, pick
from ..core.validation import FloatArray, IntArray
from ..mdps.tables import one_hot
from .optimistic_plan import Callback, Learner, Settings, break_ties_at_random, plan
from .results import EpisodicTrace

# The episodes played, and the next checkpoint; the episode at which the current policy began, the
# regret before that, and the regret of each episode since.
Clock = tuple[int, int, int, float, float]


class World(NamedTuple):
    kernel: Rows  # (H, pairs, j)
    start: FloatArray
    gaps: FloatArray  # (H, S, A)


class Log(NamedTuple):
    """One row for each checkpoint. The tables have no rows unless the run is traced."""

    steps: IntArray
    regret: FloatArray
    seen: IntArray
    Q: FloatArray
    policy: IntArray

    @staticmethod
    def blank(world: World, checkpoints: IntArray, rows: int) -> "Log":
        shape, width = (rows, *world.gaps.shape), world.kernel.states.shape[-1]
        seen, policy = np.empty((*shape, width), np.int64), np.empty(shape[:-1], np.int64)
        return Log(checkpoints, np.empty(len(checkpoints)), seen, np.empty(shape), policy)

    def trace(self, world: World) -> EpisodicTrace:
        steps, regret, seen, Q, actions = self
        successors = world.kernel.states.reshape(seen.shape[1:])
        policy = one_hot(actions, Q.shape[-1])
        return EpisodicTrace(steps, regret, seen.sum(axis=-1), Q, policy, seen, successors)


class Ledger(NamedTuple):
    """Every visit of a run, for its audit. The arrays have no rows unless it is audited."""

    pairs: IntArray  # (K, H) s · A + a
    next_states: IntArray  # (K, H)
    exposures: FloatArray  # (K, H) the pair's occupancy, summed since its last visit
    waiting: FloatArray  # (H, S, A) the same, for the visit that has not come yet
    promised: FloatArray  # (K,) the optimistic value at the start


@jit_inline
def regret_of_policy(world: World, policy: IntArray, arrival: FloatArray, changed: int) -> float:
    """Return Σ w·Δ, which is V* − V^π by performance difference, and exactly 0 if π is optimal.

    `arrival[h, s]` is the chance that the policy is in s at stage h. It is brought up to date from
    the first stage at which the policy `changed`.
    """
    (successors, chances, _), _, gaps = world
    H, S, A = gaps.shape
    for h in range(changed, H - 1):
        for s in range(S):
            arrival[h + 1, s] = 0
        for s in range(S):
            w, p = arrival[h, s], np.uint64(s * A + policy[h, s])
            if w > 0:
                for j in range(chances.shape[2]):
                    arrival[h + 1, successors[h, p, j]] += w * chances[h, p, j]
    regret = 0.0
    for h in range(H):
        for s in range(S):
            regret += arrival[h, s] * gaps[h, s, np.uint64(policy[h, s])]
    return regret


@cache
def loop() -> Any:
    def advance(
        bonus: Callback,
        world: World,
        settings: Settings,
        learner: Learner,
        arrival: FloatArray,
        log: Log,
        ledger: Ledger,
        rng: np.random.Generator,
        clock: Clock,
        episodes: int,
        afresh: bool,
    ) -> Clock:
        """Play at most `episodes` more. Plan `afresh` unless this loop played the last one."""
        k, mark, since, earlier, cost = clock
        (successors, chances, lengths), start, gaps = world
        counts, seen, policy, path = learner.counts, learner.seen, learner.policy, learner.path
        (H, S, A), audited = gaps.shape, len(ledger.promised) > 0
        for _ in range(episodes):
            changed = plan(bonus, settings, learner, afresh)
            afresh = False
            if settings.random_ties:
                break_ties_at_random(learner, rng)
                changed = 0
            if changed < H:
                earlier, since = earlier + (k - since) * cost, k
                cost = regret_of_policy(world, policy, arrival, changed)
            if mark < len(log.steps) and log.steps[mark] == k:
                record(log, mark, learner, earlier + (k - since) * cost)
                mark += 1
            if k == settings.K:
                return k + 1, mark, since, earlier, cost

            if audited:
                _expose(ledger, k, start, learner, arrival)
            s: Any = pick(start, S, rng.random())
            for h in range(H):
                path[h] = s * A + policy[h, np.uint64(s)]
                p = np.uint64(path[h])
                length = S if settings.is_dense else lengths[h, p]
                j = np.uint64(pick(chances[h, p], length, rng.random()))
                counts[h, p] += 1
                seen[h, j, p] += 1
                s = np.int64(successors[h, p, j])
                if audited:
                    _enter(ledger, k, h, path[h], s)
            k += 1
        return k, mark, since, earlier, cost

    return cached_jit_loop(advance)


@jit_inline
def record(log: Log, mark: int, learner: Learner, regret: float) -> None:
    log.regret[mark] = regret
    if len(log.Q) > 0:
        _, H, S, A, width = log.seen.shape
        for h in range(H):
            for s in range(S):
                log.policy[mark, h, s] = learner.policy[h, s]
                for a in range(A):
                    log.Q[mark, h, s, a] = learner.Q[h, s * A + a]
                    for j in range(width):
                        log.seen[mark, h, s, a, j] = learner.seen[h, j, s * A + a]


@jit_inline
def _expose(ledger: Ledger, k: int, start: FloatArray, learner: Learner, w: FloatArray) -> None:
    H, S = learner.policy.shape
    for s in range(S):
        ledger.promised[k] += start[s] * learner.V[0, s]
        for h in range(H):
            ledger.waiting[h, s, learner.policy[h, s]] += w[h, s]


@jit_inline
def _enter(ledger: Ledger, k: int, h: int, pair: int, next_state: int) -> None:
    s, a = divmod(pair, ledger.waiting.shape[2])
    ledger.pairs[k, h], ledger.next_states[k, h] = pair, next_state
    ledger.exposures[k, h], ledger.waiting[h, s, a] = ledger.waiting[h, s, a], 0.0
