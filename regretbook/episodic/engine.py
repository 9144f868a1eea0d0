"""Run UCB-VI: set up the loop's tables, and read the results off them."""

import math

import numpy as np

from ..compiled.readers_functions import may_read
from ..core.memory import require_room
from ..core.seeds import LAST_LEAP, generator
from ..core.validation import FloatArray, IntArray, wrong_agent
from ..mdps.tables import require_unit_rewards
from ..running.engine import Engine, Tell
from ..running.methods import require_nothing_ignored
from . import leaps
from .agents import UCBVI, Pair, hoeffding_bonus
from .inside_leaps import record_inside
from .loop import Clock, Ledger, Log, World, loop
from .optimistic_plan import Learner, Settings, callback
from .planning import solve
from .problems import EpisodicMDP, sparse_kernel
from .results import EpisodicTrace

ENTRIES_PER_SLICE = 2_000_000

FIRST_LEAP = 10**6  # episodes
# A look, which is a plan, a test and a leap, costs as much as a few episodes. If a batch of looks
# does not repay that, the plain loop takes over for a while: twice as long each time.
LOOKS, EPISODES_TO_A_LOOK = 500, 5


class EpisodicEngine(Engine):
    def __init__(self, mdp: EpisodicMDP, agent: UCBVI, K: int):
        if not isinstance(agent, UCBVI):
            raise wrong_agent(agent, "an episodic agent such as UCBVI(), or your own EpisodicAgent")
        require_nothing_ignored(agent, "subclass EpisodicAgent")
        require_unit_rewards(mdp.rewards, agent)
        self.mdp, self.agent, self.steps, self.size = mdp, agent, K, mdp.rewards.size
        (H, S, A), kernel = mdp.rewards.shape, sparse_kernel(mdp)
        self.world = World(kernel, mdp.start.copy(), solve(mdp).gaps)
        self.rewards = mdp.rewards.reshape(H, S * A).copy()
        self.successors = kernel.states.swapaxes(1, 2).copy()
        self.traced = 8 * self.successors.size + 34 * self.size  # bytes for each checkpoint
        bonus, self.function = agent.bonus or hoeffding_bonus, agent._function()
        self.settings = Settings(
            K=K,
            delta=float(agent.delta),
            log_term=agent._log_term(H, S, A, K),
            scale=float(agent.scale),
            caps=agent._caps(H),
            random_ties=agent.ties == "random",
            reads_variance=may_read(bonus, "variance"),
            is_dense=bool((kernel.lengths == S).all()),
        )
        self.can_leap = bonus is hoeffding_bonus
        # Only a pointer to a compiled bonus goes to the loop, so the engine must keep it alive.
        own = self.function
        self.callback = callback(own.compiled if own else bonus) if self.is_compiled else None
        plain = own.plain if own else bonus
        self.bonus = self.callback.ctypes if self.callback else lambda *x: plain(Pair(*x))

    def start(
        self, seed: np.random.SeedSequence, checkpoints: IntArray, *, traced: bool
    ) -> "EpisodicRun":
        m = traced * len(checkpoints)
        require_room("a trace", m * self.successors.size, "use fewer checkpoints", m * self.traced)
        return EpisodicRun(self, seed, checkpoints, traced=traced, audited=False)


class EpisodicRun:
    def __init__(
        self,
        engine: EpisodicEngine,
        seed: np.random.SeedSequence,
        checkpoints: IntArray,
        *,
        traced: bool,
        audited: bool,
    ):
        self.engine, self.seed = engine, seed
        (H, S, A), width = engine.mdp.rewards.shape, engine.successors.shape[1]
        self.learner = Learner(
            rewards=engine.rewards,
            counts=np.zeros((H, S * A)),
            bonuses=np.full((H, S * A), np.inf),
            successors=engine.successors,
            seen=np.zeros((H, width, S * A)),
            Q=np.zeros((H, S * A)),
            V=np.zeros((H + 1, S)),
            policy=np.full((H, S), -1, np.int64),
            path=np.zeros(H, np.int64),
        )
        m, K = len(checkpoints) * traced, engine.settings.K * audited
        self.log = Log.blank(engine.world, checkpoints, m)
        visits = np.empty((K, H), np.int64), np.empty((K, H), np.int64), np.empty((K, H))
        self.ledger = Ledger(*visits, np.zeros((H, S, A)), np.zeros(K))
        arrival = np.tile(engine.world.start, (H, 1))
        self.tables = engine.world, engine.settings, self.learner, arrival
        self.first_leap = FIRST_LEAP if engine.can_leap and not audited else math.inf
        self.is_traced, self.rng = traced, np.random.default_rng(seed)
        self.clock: Clock = 0, 0, 0, 0.0, 0.0

    def play(self, reached: Tell) -> None:
        K, rest = self.engine.settings.K, LOOKS
        self._play(self.first_leap, reached)
        if self.clock[0] < K:
            (H, S), width = self.learner.policy.shape, self.learner.seen.shape[1]
            visits, moves = np.zeros((H + 1, S), np.int64), np.zeros((H, S, width), np.int64)
            leap, hope = (
                leaps.Leap(np.zeros(visits.shape), np.zeros(visits.shape), visits, moves),
                1,
            )
            last_rng = generator(self.seed, LAST_LEAP) if self.is_traced else None
        while (before := self.clock[0]) < K:
            hope = self._leap(leap, last_rng, hope)
            reached(self.clock[0])
            if self.clock[0] - before >= LOOKS * EPISODES_TO_A_LOOK:
                rest = LOOKS
            else:
                rest *= 2
                self._play(self.clock[0] + rest, reached)
        self._play(math.inf, reached)

    def _play(self, until: float, reached: Tell) -> None:
        """Play one episode at a time. After the last, the loop plans once more, for the log."""
        engine, K, afresh = self.engine, self.engine.settings.K, True
        advance = loop() if engine.callback else getattr(loop(), "py_func", loop())
        while (left := min(until, K + 1) - self.clock[0]) > 0:
            episodes = int(min(left, 1 + ENTRIES_PER_SLICE // self.learner.seen.size))
            records = self.log, self.ledger, self.rng
            self.clock = advance(engine.bonus, *self.tables, *records, self.clock, episodes, afresh)
            afresh = False
            reached(min(self.clock[0], K))

    def _leap(self, leap: leaps.Leap, last_rng: np.random.Generator | None, hope: int) -> int:
        looks, settings = LOOKS, self.engine.settings
        while looks > 0 and self.clock[0] < settings.K:
            first, room = self.clock[1], (self.log, leap, self.rng, last_rng)
            self.clock, looks, hope = leaps.loop()(*self.tables, *room, self.clock, looks, hope)
            if self.is_traced and (marks := range(first, self.clock[1])):
                record_inside(leap, self.clock[0], marks, self.seed, *self.tables, self.log)
        return hope

    def outcome(self) -> tuple[FloatArray, IntArray]:
        counts = self.learner.counts.astype(np.int64)
        return self.log.regret, counts.reshape(self.engine.mdp.rewards.shape)

    def trace(self) -> EpisodicTrace:
        return self.log.trace(self.engine.world)
