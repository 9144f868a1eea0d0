"""Run a bandit agent: set up the loop's tables, and read the results off them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..arguments import FloatArray, IntArray
from ..bridge import Bridge, hypergeometric
from ..engine import Engine, engine_for
from ..memory import require_room
from ..report import Report
from ..results import History
from .agents import Agent
from .leaps import Race
from .loop import BERNOULLI, GAUSSIAN, STACK, START, Game, Log, loop_for
from .problems import Bandit, ContextualBandit, GaussianBandit

INDICES_PER_SLICE = 200_000


@dataclass(frozen=True, eq=False, repr=False)
class Trace(History):
    """One run of a bandit, seen after each of `steps` (m,) rounds. Contexts add an axis.

    Attributes:
        regret: (m,) the gaps of the arms pulled so far, summed.
        counts: (m, A) pulls so far.
        sums: (m, A) rewards so far.
        policy: (m, A) 1 for the arm that the run pulls next, and 0 for the others.
    """

    counts: IntArray
    sums: FloatArray
    policy: FloatArray


class BanditEngine(Engine):
    def __init__(self, bandit: Bandit, agent: Agent, T: int):
        if not isinstance(agent, Agent):
            raise TypeError(f"agent must be a bandit agent such as UCB(), got {agent!r}")
        self.bandit, self.agent, self.T, self.size = bandit, agent, T, bandit.means.size
        self.rule = agent._rule(bandit, T)
        self.formula, self.advance = self.rule.formula, loop_for(self.rule)

    def start(
        self,
        seed: np.random.SeedSequence,
        checkpoints: IntArray,
        *,
        traced: bool,
        stack: FloatArray | None = None,
    ) -> "BanditRun":
        entries = len(checkpoints) * self.size
        peak = 48 * entries + 300 * len(checkpoints)
        require_room("the log", entries, "use fewer checkpoints", peak)
        return BanditRun(self, seed, checkpoints, stack)

    def audit(self, seed: np.random.SeedSequence) -> Report:
        from .audit import audit

        return audit(self, seed)


engine_for.register(Bandit, BanditEngine)


class BanditRun:
    def __init__(
        self,
        engine: BanditEngine,
        seed: np.random.SeedSequence,
        checkpoints: IntArray,
        stack: FloatArray | None,
    ):
        self.engine, self.seed, self.checkpoints = engine, seed, checkpoints
        bandit = engine.bandit
        means = np.array(bandit.means, ndmin=2)
        source, sigma = (
            (GAUSSIAN, bandit.sigma) if isinstance(bandit, GaussianBandit) else (BERNOULLI, 0.0)
        )
        counts, sums, A = np.zeros(means.shape, np.int64), np.zeros(means.shape), means.shape[1]
        self.game = Game(
            source=source if stack is None else STACK,
            means=means,
            sigma=sigma,
            stack=np.empty((0, 0)) if stack is None else stack,
            pulled=np.empty(0 if stack is None else engine.T, np.int64),
            arrivals=bandit.contexts.copy() if isinstance(bandit, ContextualBandit) else np.ones(1),
            T=engine.T,
            counts=counts,
            sums=sums,
            race=Race(engine.T, counts[0], sums[0], np.zeros(A), np.full(A, -1), np.full(A, 2)),
        )
        steps = np.append(checkpoints, engine.T)  # The last entry gives the final counts.
        m = len(steps)
        tables = np.empty((m, *means.shape), np.int64), np.empty((m, *means.shape))
        self.log = Log(steps, *tables, np.empty((m, 4), np.int64), np.empty(m))

    def __iter__(self) -> Iterator[int]:
        rng, parameters = np.random.default_rng(self.seed), self.engine.rule.parameters
        turns = 1 + INDICES_PER_SLICE // self.game.means.shape[1]
        clock = START
        while clock[-1] < len(self.log.steps):
            clock = self.engine.advance(self.game, self.log, parameters, rng, clock, turns)
            yield clock[0]

    def outcome(self) -> tuple[FloatArray, IntArray]:
        counts = self._counts()
        return self._regret(counts[:-1]), counts[-1].copy()

    def trace(self) -> Trace:
        sums, policy = self.log.sums.copy(), np.zeros(self.log.sums.shape)
        bridge = Bridge(self.seed, hypergeometric)
        for i, (x, a, made, length) in enumerate(self.log.leaps.tolist()):
            policy[i, x, a] = 1
            if made:
                start = int(self.log.steps[i]) - made
                sums[i, x, a] += bridge.first(made, start, length, int(self.log.rewards[i]))
        counts = self._counts()[:-1]
        sums, policy = (table[:-1].reshape(counts.shape) for table in (sums, policy))
        return Trace(self.checkpoints, self._regret(counts), counts, sums, policy)

    def _counts(self) -> IntArray:
        counts = self.log.counts.copy()
        x, a, made, _ = self.log.leaps.T
        counts[np.arange(len(counts)), x, a] += made
        return counts.reshape(-1, *self.engine.bandit.means.shape)

    def _regret(self, counts: IntArray) -> FloatArray:
        return (counts * self.engine.bandit.gaps).reshape(len(counts), -1).sum(axis=1)
