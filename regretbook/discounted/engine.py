"""Run an agent on a discounted MDP: plan in Python, and leave the steps between to the loop."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ..arguments import FloatArray, IntArray, number
from ..drawing import pick, sparse_rows
from ..engine import Engine, engine_for
from ..memory import require_room
from ..report import Report
from ..results import History, Runs
from ..solving import TIE, solve
from ..tabular import require_unit_rewards
from ..workers import Job
from .agents import Agent
from .loop import CHANGED, REPLAN, SAME, Snapshot, Tally, World, loop_for
from .mdp import DiscountedMDP
from .planning import policy_values
from .rmax import RMaxLearner
from .samples import estimates

ENTRIES_PER_SLICE = 10_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Trace(History):
    """One run on a discounted MDP, seen after each of `steps` (m,) steps.

    Attributes:
        regret: (m,) the gaps of the actions so far, summed.
        earned: (m,) the rewards so far, summed without discount.
        states: (m,) where the agent is.
        counts: (m, S, A) visits so far.
        policy: (m, S, A) what the agent would now do in each state, as probabilities.
        Q: (m, S, A) its action values; for E3, those of exploiting.
        known: (m, S, A) the pairs whose estimates are frozen.
        modes: (m,) E3's next mode: "wander", "explore" or "exploit".
    """

    earned: FloatArray
    states: IntArray
    counts: IntArray
    policy: FloatArray
    Q: FloatArray
    known: NDArray[np.bool_]
    modes: NDArray[np.str_]


@dataclass(frozen=True, eq=False, repr=False)
class DiscountedRuns(Runs):
    """Runs on a discounted MDP, which can also count their mistakes."""

    _job: Job

    def mistakes(self, epsilon: float) -> IntArray:
        """Return (runs, m): the steps before each checkpoint with V^π(s) < V*(s) − ε.

        π is what the agent would do at that step in each state, held fixed and evaluated exactly.
        The runs are played again from their seeds, so a call takes as long as the simulation, and
        longer if the policy changes often.

        >>> import regretbook as rb
        >>> mdp = rb.DiscountedMDP([[[1], [1]]], [[0.25, 0.75]], discount=0.5)
        >>> rb.simulate(mdp, rb.RMax(10), 100, checkpoints=[5, 100]).mistakes(0.1).tolist()
        [[5, 10]]
        """
        job, epsilon = self._job, number("epsilon", epsilon, "[0, inf)")
        return job.play(DiscountedEngine(job.problem, job.agent, job.steps), epsilon=epsilon)[0]


class DiscountedEngine(Engine):
    def __init__(self, mdp: DiscountedMDP, agent: Agent, T: int):
        if not isinstance(agent, Agent):
            raise TypeError(f"agent must be a discounted agent such as RMax(20), got {agent!r}")
        require_unit_rewards(mdp.rewards, agent)
        self.mdp, self.agent, self.T, self.best = mdp, agent, T, solve(mdp)
        self.size = mdp.rewards.size
        kernel = sparse_rows(mdp.transitions)
        self.world = World(kernel, mdp.rewards.copy(), mdp.bernoulli.copy(), self.best.gaps)
        self._losses = lru_cache(maxsize=256)(self._evaluate)

    def start(
        self,
        seed: np.random.SeedSequence,
        checkpoints: IntArray,
        *,
        traced: bool,
        epsilon: float | None = None,
    ) -> "DiscountedRun":
        """With `epsilon`, the run's outcome has its ε-mistakes in place of its regret."""
        entries = traced * len(checkpoints) * self.size
        peak = 56 * entries + 1000 * traced * len(checkpoints)
        require_room("a trace", entries, "use fewer checkpoints", peak)
        return DiscountedRun(self, seed, checkpoints, traced, epsilon)

    def results(self, job: Job) -> DiscountedRuns:
        return DiscountedRuns(job.checkpoints, *job.play(self), job)

    def losses(self, policy: FloatArray) -> FloatArray:
        """Return V* − V^π at each state, less an allowance for rounding."""
        return self._losses(policy.tobytes())

    def _evaluate(self, packed: bytes) -> FloatArray:
        mdp, policy = self.mdp, np.frombuffer(packed).reshape(self.mdp.rewards.shape)
        # By performance difference, the loss is the value of the gaps: 0 if the policy is optimal.
        return (1 - TIE) * policy_values(mdp.transitions, self.best.gaps, mdp.discount, policy)

    def audit(self, seed: np.random.SeedSequence) -> Report:
        from .audit import Plan, audit_rmax  # It loads sympy.

        run = self.start(seed, np.zeros(0, np.int64), traced=False)
        if not isinstance(learner := run.learner, RMaxLearner):
            raise TypeError(
                f"on a DiscountedMDP only RMax has an audit, got {self.agent!r}; "
                "count its mistakes with simulate(...).mistakes(epsilon) instead"
            )
        m, samples, _ = learner.memory
        plans: list[Plan] = []
        known = samples.n == m

        def note_the_plan() -> None:
            """The run pauses before it plans again, so its plan rests on the last pause's pairs."""
            if not plans or (known != plans[-1].known).any():
                plans.append(Plan(known.copy(), learner.plan.policy))
            known[:] = samples.n == m

        self.play_alone(run, self.T, note_the_plan)
        return audit_rmax(self.mdp, m, estimates(samples), plans)


engine_for.register(DiscountedMDP, DiscountedEngine)


class DiscountedRun:
    def __init__(
        self,
        engine: DiscountedEngine,
        seed: np.random.SeedSequence,
        checkpoints: IntArray,
        traced: bool,
        epsilon: float | None,
    ):
        self.engine, self.seed, self.traced, self.epsilon = engine, seed, traced, epsilon
        (S, A), m = engine.mdp.rewards.shape, len(checkpoints)
        self.learner = engine.agent._learner(S, A, engine.mdp.discount)
        records = np.zeros(m), np.zeros(m), np.zeros(m, np.int64)
        self.tally = Tally(np.zeros((S, A), np.int64), np.zeros(S, bool), checkpoints, *records)
        self.views: list[tuple[int, IntArray, Snapshot]] = []

    def __iter__(self) -> Iterator[int]:
        engine, learner, tally = self.engine, self.learner, self.tally
        advance, rng = loop_for(*learner.rule), np.random.default_rng(self.seed)
        S, A = tally.counts.shape
        clock, news = (0, pick(engine.mdp.start.copy(), S, rng.random()), 0, 0.0, 0), REPLAN
        alarm = REPLAN if self.epsilon is None else CHANGED
        stops = tally.steps.tolist() if self.traced else []
        for i, stop in enumerate([*stops, engine.T]):
            while True:
                if news == REPLAN:
                    learner.replan()
                if self.epsilon is not None and news >= CHANGED:
                    policy = learner.snapshot(clock[1]).policy
                    tally.lacking[:] = engine.losses(policy) > self.epsilon
                until = min(stop, clock[0] + 1 + ENTRIES_PER_SLICE // (S + A))
                clock, news = advance(engine.world, learner.memory, tally, rng, clock, until, alarm)
                yield clock[0]
                if clock[0] == stop and news == SAME:
                    break
            if i < len(stops):
                self.views.append((clock[1], tally.counts.copy(), learner.snapshot(clock[1])))

    def outcome(self) -> tuple[FloatArray | IntArray, IntArray]:
        tally = self.tally
        return tally.regret if self.epsilon is None else tally.mistakes, tally.counts

    def trace(self) -> Trace:
        states, counts, snapshots = zip(*self.views, strict=True)
        columns = map(np.array, [states, counts, *zip(*snapshots, strict=True)])
        return Trace(self.tally.steps, self.tally.regret, self.tally.earned, *columns)
