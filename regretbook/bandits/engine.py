"""Run a built-in bandit agent: set up the loop's tables, and read the results off them."""

import numpy as np

from ..compiled.readers_functions import ReadersFunction
from ..core.bridge import Bridge, hypergeometric
from ..core.memory import require_room
from ..core.progress import with_progress
from ..core.seeds import CONTEXTS, generator
from ..core.validation import FloatArray, IntArray, wrong_agent
from ..running.engine import Engine, Tell
from ..running.methods import require_nothing_ignored
from .agents import Agent
from .leaps import Race
from .loop import BERNOULLI, GAUSSIAN, STACK, START, WINDOW, Log, State, loop_for
from .problems import Bandit, BernoulliBandit, ContextualBandit, GaussianBandit
from .results import BanditTrace
from .streams import Window

INDICES_PER_SLICE = 200_000


class BanditEngine(Engine):
    def __init__(self, bandit: Bandit, agent: Agent, T: int, *, paired: bool = False):
        if not isinstance(agent, Agent):
            raise wrong_agent(agent, "a bandit agent such as UCB(), or your own BanditAgent")
        require_nothing_ignored(agent, "use IndexPolicy(index), or subclass BanditAgent")
        self.bandit, self.agent, self.steps, self.size = bandit, agent, T, bandit.means.size
        rule = agent._rule(bandit, T)
        self.advance = loop_for(rule)
        if isinstance(rule, ReadersFunction):
            self.function, self.parameters = rule, tuple[object, ...]()
        else:
            self.parameters = rule.parameters
        loop_can_draw = isinstance(bandit, BernoulliBandit | ContextualBandit | GaussianBandit)
        self.is_paired = bool(paired) or not loop_can_draw
        drawn = GAUSSIAN if isinstance(bandit, GaussianBandit) else BERNOULLI
        self.source = WINDOW if self.is_paired else drawn

    def start(
        self, seed: np.random.SeedSequence, checkpoints: IntArray, *, traced: bool
    ) -> "BanditRun":
        return BanditRun(self, seed, checkpoints)


class BanditRun:
    """One run, with the engine's own source of rewards or on a given `stack` (rows, T)."""

    def __init__(
        self,
        engine: BanditEngine,
        seed: np.random.SeedSequence,
        checkpoints: IntArray,
        stack: FloatArray | None = None,
    ):
        entries = len(checkpoints) * engine.size
        peak = 48 * entries + 300 * len(checkpoints)
        require_room("the log", entries, "use fewer checkpoints", peak)
        self.engine, self.seed, self.checkpoints = engine, seed, checkpoints
        bandit, T, source = engine.bandit, engine.steps, engine.source if stack is None else STACK
        self.window = Window(bandit, seed) if source == WINDOW else None
        if stack is None:
            stack = self.window.table if self.window else np.empty((0, 0))
        means = np.array(bandit.means, ndmin=2)
        counts, sums, A = np.zeros(means.shape, np.int64), np.zeros(means.shape), means.shape[1]
        expiry, terms = np.full(A, -1, np.int64), np.full(A, 2, np.int64)
        self.state = State(
            source=source,
            means=means,
            sigma=bandit.sigma if isinstance(bandit, GaussianBandit) else 0.0,
            stack=stack,
            pulled=np.empty(T * (source == STACK), np.int64),
            arrivals=bandit.contexts.copy() if isinstance(bandit, ContextualBandit) else np.ones(1),
            T=T,
            counts=counts,
            sums=sums,
            squares=np.zeros(means.shape),
            race=Race(T, counts[0], sums[0], np.zeros(A), expiry, terms),
        )
        steps = np.append(checkpoints, T)  # The last entry gives the final counts.
        m = len(steps)
        tables = np.empty((m, *means.shape), np.int64), np.empty((m, *means.shape))
        self.log = Log(steps, *tables, np.empty((m, 4), np.int64), np.empty(m))

    def play(self, reached: Tell) -> None:
        engine, state, rng = self.engine, self.state, np.random.default_rng(self.seed)
        rngs = rng, generator(self.seed, CONTEXTS) if self.window else rng
        clock, turns = START, 1 + INDICES_PER_SLICE // state.means.shape[1]
        while clock[-1] < len(self.log.steps):
            if self.window:
                self.window.move_to(state.counts)
            clock = engine.advance(state, self.log, engine.parameters, *rngs, clock, turns)
            reached(clock[0])

    def outcome(self) -> tuple[FloatArray, IntArray]:
        counts = self._counts()
        return self._regret(counts[:-1]), counts[-1].copy()

    def trace(self) -> BanditTrace:
        log, counts, (x, a) = self.log, self._counts()[:-1], self.log.leaps[:-1, :2].T
        marks, sums, policy = np.arange(len(x)), log.sums[:-1].copy(), np.zeros(log.sums[1:].shape)
        policy[marks, x, a] = 1
        sums[marks, x, a] += self.earned_in_leaps()
        sums, policy = sums.reshape(counts.shape), policy.reshape(counts.shape)
        return BanditTrace(self.checkpoints, self._regret(counts), counts, sums, policy)

    def earned_in_leaps(self) -> FloatArray:
        """Return, for each checkpoint, what the leap that passes it had earned by then."""
        steps, _, _, leaps, rewards = self.log
        earned, inside, latest = np.zeros(len(steps) - 1), np.flatnonzero(leaps[:-1, 2]), None
        for i in with_progress(range(len(inside)), len(inside)):
            mark = inside[i]
            made, length = leaps[mark, 2:].tolist()
            if (start := int(steps[mark]) - made) != latest:
                bridge, latest = Bridge(self.seed, hypergeometric), start
            earned[mark] = bridge.first(made, start, length, int(rewards[mark]))
        return earned

    def _counts(self) -> IntArray:
        counts = self.log.counts.copy()
        x, a, made, _ = self.log.leaps.T
        counts[np.arange(len(counts)), x, a] += made
        return counts.reshape(-1, *self.engine.bandit.means.shape)

    def _regret(self, counts: IntArray) -> FloatArray:
        return (counts * self.engine.bandit.gaps).reshape(len(counts), -1).sum(axis=1)
