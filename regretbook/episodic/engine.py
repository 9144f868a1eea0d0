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
from ..results import History, Runs
from ..simulation import default_checkpoints
from ..solving import solve
from ..tabular import one_hot, require_unit_rewards
from ..workers import Job
from . import (
    planner,
    planning,  # noqa: F401 (registers solve)
)
from .agents import UCBVI, Pair, hoeffding_bonus
from .loop import Ledger, Log, World, layout, loop_for
from .mdp import EpisodicMDP
from .planner import Learner, Settings

ENTRIES_PER_SLICE = 2_000_000
LARGEST_LEDGER = 30_000_000  # visits; an audit keeps them all
LARGEST_SAMPLE = 2**30  # bytes; past this an audit samples fewer episodes
# Tailoring the loop to one MDP takes about three seconds. It repays them on a small MDP, in a job
# of ten seconds or so. An episode costs about as much as its table's entries and 300 more.
TAILORED_PAIRS, TAILORED_WORK, OVERHEAD = 64, 10**10, 300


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
        tailored: bool = False,
    ) -> "EpisodicRun":
        m = traced * len(checkpoints)
        require_room("a trace", m * self.successors.size, "use fewer checkpoints", m * self.traced)
        return EpisodicRun(
            self, seed, checkpoints, traced=traced, audited=audited, tailored=tailored
        )

    def results(self, job: Job) -> Runs:
        work = job.runs * job.steps * (self.successors.size + OVERHEAD)
        tailored = self.rewards.shape[1] <= TAILORED_PAIRS and work >= TAILORED_WORK
        return Runs(job.checkpoints, *job.play(self, tailored=tailored))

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
        tailored: bool,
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
        loop = loop_for(layout(*self.tables) if tailored else None)
        self.advance = loop if engine.callback else getattr(loop, "py_func", loop)

    def __iter__(self) -> Iterator[int]:
        engine, rng = self.engine, np.random.default_rng(self.seed)
        clock, episodes = (0, 0, 0, 0.0, 0.0), 1 + ENTRIES_PER_SLICE // self.learner.seen.size
        while clock[0] <= engine.settings.K:
            records = self.log, self.ledger
            clock = self.advance(engine.bonus, *self.tables, *records, rng, clock, episodes)
            yield min(clock[0], engine.settings.K)

    def outcome(self) -> tuple[FloatArray, IntArray]:
        counts = self.learner.counts.astype(np.int64)
        return self.log.regret, counts.reshape(self.engine.mdp.rewards.shape)

    def trace(self) -> Trace:
        steps, regret, seen, Q, actions = self.log
        successors = self.engine.world.kernel.states.reshape(seen.shape[1:])
        policy = one_hot(actions, Q.shape[-1])
        return Trace(steps, regret, seen.sum(axis=-1), Q, policy, seen, successors)
