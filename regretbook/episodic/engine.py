"""Run UCB-VI: set up the loop's tables, and read the results off them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..arguments import FloatArray, IntArray, whole_number
from ..drawing import Rows, sparse_rows
from ..engine import Engine, engine_for
from ..formulas import may_read
from ..memory import require_memory, require_room
from ..report import Report
from ..results import History
from ..simulation import default_checkpoints
from ..solving import solve
from ..tabular import one_hot, require_unit_rewards
from . import (
    leaps,
    planner,
    planning,  # noqa: F401 (registers solve)
)
from .agents import UCBVI, Pair, hoeffding_bonus
from .inside_leaps import record_inside
from .loop import Clock, Ledger, Log, World, loop
from .mdp import EpisodicMDP
from .planner import Learner, Settings

ENTRIES_PER_SLICE = 2_000_000
LARGEST_LEDGER = 30_000_000  # visits; an audit keeps them all
LARGEST_SAMPLE = 2**30  # bytes; past this an audit samples fewer episodes

FIRST_LEAP = 10**6  # episodes
# A look, which is a plan, a test and a leap, costs as much as a few episodes. If a batch of looks
# does not repay that, the plain loop takes over for a while: twice as long each time.
LOOKS, EPISODES_TO_A_LOOK = 500, 5


@dataclass(frozen=True, eq=False, repr=False)
class Trace(History):
    """One run of UCB-VI, seen after each of `steps` (m,) episodes.

    Attributes:
        regret: (m,) the regret so far.
        counts: (m, H, S, A) visits so far.
        Q: (m, H, S, A) the optimistic values planned from them.
        policy: (m, H, S, A) the policy of the next episode, as probabilities.
    """

    counts: IntArray
    Q: FloatArray
    policy: FloatArray
    _seen: IntArray
    _successors: NDArray[np.uint32]

    @cached_property
    def transitions(self) -> IntArray:
        """(m, H, S, A, S) how many of the visits led to each next state."""
        shape = *self.counts.shape, self.counts.shape[2]
        require_memory("the table of transitions", 8 * math.prod(shape), "use fewer checkpoints")
        dense = np.zeros(shape, np.int64)
        m, h, s, a, j = np.nonzero(self._seen)
        dense[m, h, s, a, self._successors[h, s, a, j]] = self._seen[m, h, s, a, j]
        return dense


class EpisodicEngine(Engine):
    def __init__(self, mdp: EpisodicMDP, agent: UCBVI, K: int):
        if not isinstance(agent, UCBVI):
            raise TypeError(f"agent must be an episodic agent such as UCBVI(), got {agent!r}")
        require_unit_rewards(mdp.rewards, agent)
        self.mdp, self.agent, self.size = mdp, agent, mdp.rewards.size
        H, S, A = mdp.rewards.shape
        shared = mdp.transitions.strides[0] == 0  # Then one stage's kernel is read, and repeated.
        rows = sparse_rows(mdp.transitions[: 1 if shared else H].reshape(-1, S * A, S))
        entries = H * rows.states[0].size
        peak = 30 * entries + 120 * self.size
        require_room("the table of counts", entries, "use a shorter horizon", peak)
        kernel = Rows._make(part.repeat(H if shared else 1, axis=0) for part in rows)
        self.world = World(kernel, mdp.start.copy(), solve(mdp).gaps)
        self.rewards = mdp.rewards.reshape(H, S * A).copy()
        self.successors = kernel.states.swapaxes(1, 2).copy()
        self.traced = 8 * self.successors.size + 34 * self.size  # bytes for each checkpoint
        bonus, self.formula = agent.bonus or hoeffding_bonus, agent._formula()
        self.settings = Settings(
            K=K,
            delta=float(agent.delta),
            log_term=agent._log_term(H, S, A, K),
            caps=agent._caps(H),
            random_ties=agent.ties == "random",
            reads_variance=may_read(bonus, "variance"),
            is_dense=bool((rows.lengths == S).all()),
        )
        self.can_leap = bonus is hoeffding_bonus
        if self.formula is not None:
            bonus = self.formula.compiled or self.formula.plain
        # Only a pointer to a compiled bonus goes to the loop, so the engine must keep it alive.
        self.callback = planner.callback(bonus) if self.is_compiled else None
        self.bonus = self.callback.ctypes if self.callback else lambda *x: bonus(Pair(*x))

    def start(
        self,
        seed: np.random.SeedSequence,
        checkpoints: IntArray,
        *,
        traced: bool,
        audited: bool = False,
    ) -> "EpisodicRun":
        m = traced * len(checkpoints)
        require_room("a trace", m * self.successors.size, "use fewer checkpoints", m * self.traced)
        return EpisodicRun(self, seed, checkpoints, traced=traced, audited=audited)

    def audit(self, seed: np.random.SeedSequence) -> Report:
        from .audit import audit_run, working_memory

        K = self.settings.K
        whole_number("the steps of an audit", K, most=LARGEST_LEDGER // self.mdp.horizon)
        marks = default_checkpoints(K)[::-1] - 1
        marks = marks[:: 1 + len(marks) * self.traced // LARGEST_SAMPLE][::-1].copy()
        peak = len(marks) * self.traced + working_memory(K, self.mdp.horizon, self.successors.size)
        require_memory("the audit", peak, "use fewer episodes, or a shorter horizon")
        run = self.start(seed, marks, traced=True, audited=True)
        self.play_alone(run, K)
        with self.running(seed):
            return audit_run(self.mdp, self.agent, run.trace(), run.ledger)


engine_for.register(EpisodicMDP, EpisodicEngine)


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
        self.log = Log(
            steps=checkpoints,
            regret=np.empty(len(checkpoints)),
            seen=np.empty((m, H, S, A, width), np.int64),
            Q=np.empty((m, H, S, A)),
            policy=np.empty((m, H, S), np.int64),
        )
        visits = np.empty((K, H), np.int64), np.empty((K, H), np.int64), np.empty((K, H))
        self.ledger = Ledger(*visits, np.zeros((H, S, A)), np.zeros(K))
        arrival = np.tile(engine.world.start, (H, 1))
        self.tables = engine.world, engine.settings, self.learner, arrival
        self.first_leap = FIRST_LEAP if engine.can_leap and not audited else math.inf
        self.is_traced, self.rng = traced, np.random.default_rng(seed)
        self.clock: Clock = 0, 0, 0, 0.0, 0.0

    def __iter__(self) -> Iterator[int]:
        K, rest = self.engine.settings.K, LOOKS
        yield from self._play(self.first_leap)
        if self.clock[0] < K:
            (H, S), width = self.learner.policy.shape, self.learner.seen.shape[1]
            visits, moves = np.zeros((H + 1, S), np.int64), np.zeros((H, S, width), np.int64)
            leap, hope = (
                leaps.Leap(np.zeros(visits.shape), np.zeros(visits.shape), visits, moves),
                1,
            )
            aside = np.random.SeedSequence(self.seed.entropy, spawn_key=(*self.seed.spawn_key, 1))
            last_rng = np.random.default_rng(aside) if self.is_traced else None
        while (before := self.clock[0]) < K:
            hope = self._leap(leap, last_rng, hope)
            yield self.clock[0]
            if self.clock[0] - before >= LOOKS * EPISODES_TO_A_LOOK:
                rest = LOOKS
            else:
                rest *= 2
                yield from self._play(self.clock[0] + rest)
        yield from self._play(math.inf)

    def _play(self, until: float) -> Iterator[int]:
        """Play one episode at a time. After the last, the loop plans once more, for the log."""
        engine, K, afresh = self.engine, self.engine.settings.K, True
        advance = loop() if engine.callback else getattr(loop(), "py_func", loop())
        while (left := min(until, K + 1) - self.clock[0]) > 0:
            episodes = int(min(left, 1 + ENTRIES_PER_SLICE // self.learner.seen.size))
            records = self.log, self.ledger, self.rng
            self.clock = advance(engine.bonus, *self.tables, *records, self.clock, episodes, afresh)
            afresh = False
            yield min(self.clock[0], K)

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

    def trace(self) -> Trace:
        steps, regret, seen, Q, actions = self.log
        successors = self.engine.world.kernel.states.reshape(seen.shape[1:])
        policy = one_hot(actions, Q.shape[-1])
        return Trace(steps, regret, seen.sum(axis=-1), Q, policy, seen, successors)
