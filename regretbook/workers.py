"""Spread runs over threads, or over the processes or cluster that joblib is set to use."""

import uuid
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from threading import Lock
from typing import Any

import numpy as np

from .arguments import IntArray
from .engine import Engine, engine_for, seed_of_run
from .progress import Progress

SHARES_PER_WORKER = 8  # Small shares even out the load, and little is lost if a worker dies.


@dataclass(frozen=True, eq=False)
class Job:
    """A call of `simulate`, in a form that can be sent to another process."""

    problem: Any
    agent: Any
    steps: int
    runs: int
    seed: int
    workers: int
    checkpoints: IntArray
    name: uuid.UUID = field(default_factory=uuid.uuid4)

    def play(self, engine: Engine, **options: Any) -> tuple[Any, IntArray]:
        """Return the runs' outcomes, stacked. `options` go to the engine's `start`."""
        with Progress(self.runs * self.steps) as progress:
            if self.workers == 1:
                share = partial(self.share, engine, range(self.runs), options, progress.advance)
                outcomes = engine.safely(share)
            else:
                outcomes = self._spread(engine, options, progress)
        curves, counts = zip(*outcomes, strict=True)
        return np.array(curves), np.array(counts)

    def share(
        self, engine: Engine, runs: range, options: dict[str, Any], tell: Callable[[int], object]
    ) -> list[Any]:
        outcomes = []
        for i in runs:
            run = engine.start(seed_of_run(self.seed, i), self.checkpoints, traced=False, **options)
            engine.play(run, tell)
            outcomes.append(run.outcome())
        return outcomes

    def _spread(self, engine: Engine, options: dict[str, Any], progress: Progress) -> list[Any]:
        import joblib

        size = -(-self.runs // (SHARES_PER_WORKER * self.workers))
        shares = [range(i, min(i + size, self.runs)) for i in range(0, self.runs, size)]
        task, outcomes = joblib.delayed(_Task(self, options, engine, progress)), []
        pool = joblib.Parallel(self.workers, prefer="threads", batch_size=1, return_as="generator")
        results: Iterable[tuple[list[Any], int]] = pool(map(task, shares))
        for share, untold in results:
            outcomes += share
            progress.advance(untold)
        return outcomes


@dataclass(eq=False)
class _Task:
    """Plays shares of a job. Threads use the caller's engine; another process builds its own."""

    job: Job
    options: dict[str, Any]
    engine: Engine | None = None
    progress: Progress | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return _Task, (self.job, self.options)

    def __call__(self, runs: range) -> tuple[list[Any], int]:
        """Return the outcomes, and the steps that the progress bar has not been told of."""
        job = self.job
        if self.engine is not None and self.progress is not None:
            return job.share(self.engine, runs, self.options, self.progress.advance), 0
        return job.share(_engine_here(job), runs, self.options, int), len(runs) * job.steps


_latest: dict[uuid.UUID, Engine] = {}
_building = Lock()


def _engine_here(job: Job) -> Engine:
    """Keep the engine between a job's shares, so that a reader's function compiles once."""
    with _building:
        if job.name not in _latest:
            _latest.clear()
            _latest[job.name] = engine_for(job.problem, job.agent, job.steps)
        return _latest[job.name]
