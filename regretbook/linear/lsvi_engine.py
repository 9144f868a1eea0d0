"""Run LSVI-UCB on an MDP with features."""

from typing import Any

import numpy as np

from ..core.memory import require_room
from ..core.validation import FloatArray, IntArray
from ..episodic.engine import ENTRIES_PER_SLICE
from ..episodic.loop import Log, World
from ..episodic.planning import solve
from ..episodic.problems import sparse_kernel
from ..episodic.results import EpisodicTrace, require_room_for_trace
from ..mdps.tables import require_unit_rewards
from ..running.engine import Engine, Tell
from ..running.methods import require_nothing_ignored
from .lsvi import LSVIUCB
from .lsvi_loop import Clock, Data, Known, Plan, loop
from .mdps import MDPWithFeatures


class LSVIEngine(Engine):
    def __init__(self, mdp: Any, agent: LSVIUCB, K: int):
        if not isinstance(mdp, MDPWithFeatures):
            raise TypeError(
                f"{type(agent).__name__} plays a LinearMDP, or an EpisodicMDP that is wrapped in "
                f"MDPWithFeatures, got {mdp!r}"
            )
        require_nothing_ignored(agent, "subclass EpisodicAgent")
        require_unit_rewards(mdp.rewards, agent)
        (H, S, A), d = mdp.rewards.shape, mdp.features.shape[-1]
        require_room("the regressions", H * d * (d + S), "use fewer features")
        self.mdp, self.agent, self.steps, self.size = mdp, agent, K, mdp.rewards.size
        self.world = World(sparse_kernel(mdp), mdp.start.copy(), solve(mdp).gaps)
        features, rewards = mdp.features.reshape(S * A, d).T, mdp.rewards.reshape(H, S * A)
        self.known = Known(features.copy(), rewards.copy(), agent._beta(d, H, K), K)
        self.work = H * d * (d + S * A) + self.world.kernel.chances.size // A  # in one episode

    def start(self, seed: np.random.SeedSequence, checkpoints: IntArray, *, traced: bool) -> "Run":
        m = traced * len(checkpoints)
        require_room_for_trace(m, self.world.kernel.chances.size, 34 * self.size)
        return Run(self, seed, checkpoints, m)


class Run:
    def __init__(
        self, engine: LSVIEngine, seed: np.random.SeedSequence, checkpoints: IntArray, m: int
    ):
        self.engine, self.seed, self.rng = engine, seed, np.random.default_rng(seed)
        (H, S, A), features = engine.mdp.rewards.shape, engine.known.features
        d, width = len(features), engine.world.kernel.chances.shape[-1]
        self.data = Data(
            inverse=np.tile(np.eye(d), (H, 1, 1)),
            squares=np.tile((features**2).sum(axis=0), (H, 1)),
            arrivals=np.zeros((H, d, S)),
            seen=np.zeros((H, S * A, width), np.int64),
            path=np.zeros(H, np.int64),
        )
        self.plan = Plan(
            w=np.zeros((H, d)),
            Q=np.zeros((H, S * A)),
            V=np.zeros((H + 1, S)),
            policy=np.full((H, S), -1, np.int64),
            arrival=np.tile(engine.world.start, (H, 1)),
            vector=np.zeros(d),
            column=np.zeros(S * A),
        )
        self.log = Log.blank(engine.world, checkpoints, m)
        self.clock: Clock = 0, 0, 0.0, 0.0

    def advance(self, episodes: int) -> None:
        tables = self.engine.world, self.engine.known, self.data, self.plan, self.log
        self.clock = loop()(*tables, self.rng, self.clock, episodes)

    def play(self, reached: Tell) -> None:
        while self.clock[0] <= self.engine.steps:
            self.advance(1 + ENTRIES_PER_SLICE // self.engine.work)
            reached(min(self.clock[0], self.engine.steps))

    def outcome(self) -> tuple[FloatArray, IntArray]:
        return self.log.regret, self.data.seen.sum(axis=-1).reshape(self.engine.mdp.rewards.shape)

    def trace(self) -> EpisodicTrace:
        return self.log.trace(self.engine.world)
