"""Run Q-learning: set up the loop's tables, and read the results off them."""

import numpy as np

from ...core.validation import FloatArray, IntArray
from ...mdps.tables import require_unit_rewards
from ...running.engine import Engine, Tell
from ...running.methods import require_nothing_ignored
from ..engine import ENTRIES_PER_SLICE
from ..loop import Log, World
from ..planning import solve
from ..problems import EpisodicMDP, sparse_kernel
from ..results import EpisodicTrace, require_room_for_trace
from .agent import UCBQLearning
from .loop import Clock, Learner, Ledger, Settings, loop


class QLearningEngine(Engine):
    def __init__(self, mdp: EpisodicMDP, agent: UCBQLearning, K: int):
        require_nothing_ignored(agent, "subclass EpisodicAgent")
        require_unit_rewards(mdp.rewards, agent)
        self.agent, self.steps, self.size = agent, K, mdp.rewards.size
        self.world = World(sparse_kernel(mdp), mdp.start.copy(), solve(mdp).gaps)
        self.rewards = mdp.rewards.copy()
        H, S, A = mdp.rewards.shape
        self.settings = Settings(K, agent._c(H), agent._first_bonus(H, S, A, K))

    def start(
        self, seed: np.random.SeedSequence, checkpoints: IntArray, *, traced: bool
    ) -> "QLearningRun":
        m = traced * len(checkpoints)
        require_room_for_trace(m, self.world.kernel.states.size, 34 * self.size)
        return QLearningRun(self, seed, checkpoints, traced=traced, audited=False)


class QLearningRun:
    """It uses its random numbers as the driver of a reader's agent does."""

    def __init__(
        self,
        engine: QLearningEngine,
        seed: np.random.SeedSequence,
        checkpoints: IntArray,
        *,
        traced: bool,
        audited: bool,
    ):
        self.engine, self.seed = engine, seed
        (H, S, A), width = engine.rewards.shape, engine.world.kernel.states.shape[-1]
        V = np.full((H + 1, S), float(H))
        V[H] = 0
        Q, counts = np.full((H, S, A), float(H)), np.zeros((H, S, A), np.int64)
        self.learner = Learner(Q, counts, V, np.zeros((H, S), np.int64))
        m, K = len(checkpoints) * traced, engine.steps * audited
        self.seen = np.zeros((H * traced, S, A, width), np.int64)
        self.log = Log.blank(engine.world, checkpoints, m)
        states, actions = np.empty((K, H + 1), np.int64), np.empty((K, H), np.int64)
        self.ledger = Ledger(states, actions, np.empty((K, H)))

    def play(self, reached: Tell) -> None:
        """After the last episode the loop goes round once more, for the log."""
        engine, K, world = self.engine, self.engine.steps, self.engine.world
        arrival = np.tile(world.start, (len(engine.rewards), 1))
        tables = world, engine.rewards, engine.settings, self.learner, arrival, self.seen
        records = self.log, self.ledger, np.random.default_rng(self.seed)
        episodes = 1 + ENTRIES_PER_SLICE // world.kernel.states.size
        clock: Clock = 0, 0, 0, 0.0, 0.0, 0
        while clock[0] <= K:
            clock = loop()(*tables, *records, clock, episodes)
            reached(min(clock[0], K))

    def outcome(self) -> tuple[FloatArray, IntArray]:
        return self.log.regret, self.learner.counts

    def trace(self) -> EpisodicTrace:
        return self.log.trace(self.engine.world)
