"""Run an agent on a discounted MDP: plan in Python, and leave the steps between to the loop."""

from functools import lru_cache

import numpy as np

from ..compiled.sampling import pick, sparse_rows
from ..core.memory import require_room
from ..core.validation import FloatArray, IntArray, wrong_agent
from ..mdps.solution import TIE
from ..mdps.tables import require_unit_rewards
from ..running.engine import Engine, Tell
from ..running.methods import require_nothing_ignored
from .agents import Agent
from .loop import CHANGED, REPLAN, SAME, Snapshot, Tally, World, loop_for
from .planning import policy_values, solve
from .problems import DiscountedMDP
from .results import DiscountedTrace

ENTRIES_PER_SLICE = 10_000_000


class DiscountedEngine(Engine):
    """With `epsilon`, a run's outcome has its ε-mistakes in place of its regret."""

    def __init__(self, mdp: DiscountedMDP, agent: Agent, T: int, epsilon: float | None = None):
        if not isinstance(agent, Agent):
            wanted = "a discounted agent such as RMax(20), or your own DiscountedAgent"
            raise wrong_agent(agent, wanted)
        require_nothing_ignored(agent, "subclass DiscountedAgent")
        require_unit_rewards(mdp.rewards, agent)
        self.mdp, self.agent, self.steps, self.best = mdp, agent, T, solve(mdp)
        self.size, self.epsilon = mdp.rewards.size, epsilon
        kernel = sparse_rows(mdp.transitions)
        self.world = World(kernel, mdp.rewards.copy(), mdp.bernoulli.copy(), self.best.gaps)
        self._losses = lru_cache(maxsize=256)(self._evaluate)

    def start(
        self, seed: np.random.SeedSequence, checkpoints: IntArray, *, traced: bool
    ) -> "DiscountedRun":
        entries = traced * len(checkpoints) * self.size
        peak = 56 * entries + 1000 * traced * len(checkpoints)
        require_room("a trace", entries, "use fewer checkpoints", peak)
        return DiscountedRun(self, seed, checkpoints, traced)

    def losses(self, policy: FloatArray) -> FloatArray:
        """Return V* − V^π at each state, less an allowance for rounding."""
        return self._losses(policy.tobytes())

    def _evaluate(self, packed: bytes) -> FloatArray:
        mdp, policy = self.mdp, np.frombuffer(packed).reshape(self.mdp.rewards.shape)
        # By performance difference, the loss is the value of the gaps: 0 if the policy is optimal.
        return (1 - TIE) * policy_values(mdp.transitions, self.best.gaps, mdp.discount, policy)


class DiscountedRun:
    def __init__(
        self,
        engine: DiscountedEngine,
        seed: np.random.SeedSequence,
        checkpoints: IntArray,
        traced: bool,
    ):
        self.engine, self.seed, self.traced, self.epsilon = engine, seed, traced, engine.epsilon
        (S, A), m = engine.mdp.rewards.shape, len(checkpoints)
        self.learner = engine.agent._learner(S, A, engine.mdp.discount)
        records = np.zeros(m), np.zeros(m), np.zeros(m, np.int64)
        self.tally = Tally(np.zeros((S, A), np.int64), np.zeros(S, bool), checkpoints, *records)
        self.views: list[tuple[int, IntArray, Snapshot]] = []

    def play(self, reached: Tell) -> None:
        engine, learner, tally = self.engine, self.learner, self.tally
        advance, rng = loop_for(*learner.rule), np.random.default_rng(self.seed)
        S, A = tally.counts.shape
        clock, news = (0, pick(engine.mdp.start.copy(), S, rng.random()), 0, 0.0, 0), REPLAN
        alarm = REPLAN if self.epsilon is None else CHANGED
        stops = tally.steps.tolist() if self.traced else []
        for i, stop in enumerate([*stops, engine.steps]):
            while True:
                if news == REPLAN:
                    learner.replan()
                if self.epsilon is not None and news >= CHANGED:
                    policy = learner.snapshot(clock[1]).policy
                    tally.lacking[:] = engine.losses(policy) > self.epsilon
                until = min(stop, clock[0] + 1 + ENTRIES_PER_SLICE // (S + A))
                clock, news = advance(engine.world, learner.memory, tally, rng, clock, until, alarm)
                reached(clock[0])
                if clock[0] == stop and news == SAME:
                    break
            if i < len(stops):
                self.views.append((clock[1], tally.counts.copy(), learner.snapshot(clock[1])))

    def outcome(self) -> tuple[FloatArray | IntArray, IntArray]:
        tally = self.tally
        return tally.regret if self.epsilon is None else tally.mistakes, tally.counts

    def trace(self) -> DiscountedTrace:
        states, counts, snapshots = zip(*self.views, strict=True)
        columns = map(np.array, [states, counts, *zip(*snapshots, strict=True)])
        return DiscountedTrace(self.tally.steps, self.tally.regret, self.tally.earned, *columns)
