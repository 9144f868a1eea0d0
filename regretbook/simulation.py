"""`simulate`, `trace` and `audit`: the way in to every setting."""

from collections.abc import Iterable
from numbers import Integral
from operator import length_hint
from typing import Any

import numpy as np

from .arguments import IntArray, whole_number
from .engine import Engine, engine_for, seed_of_run
from .interrupts import shielded
from .memory import require_room
from .report import Report
from .results import Runs
from .workers import Job

MOST_STEPS = 10**15  # Counts stay exact as floats.
MOST_RUNS = 10**7
MOST_CHECKPOINTS = 10**7
DEFAULT_CHECKPOINTS = 150  # on each of the two scales


def simulate(
    problem: Any,
    agent: Any,
    steps: float,
    *,
    runs: int = 1,
    seed: int = 0,
    workers: int = 1,
    checkpoints: Iterable[float] | None = None,
) -> Runs:
    """Play `agent` on `problem` for `steps` rounds or episodes, `runs` times over.

    Run i depends on (seed, i) alone, for given versions of this package, numpy and numba.
    `checkpoints` are the increasing steps at which regret is recorded: by default a few hundred,
    which look good on linear and logarithmic axes.

    `workers` threads share the runs; −1 means one for each core. Under
    `joblib.parallel_config(backend="dask")` they go to the Dask cluster instead, provided that
    `workers` is above 1. Neither changes the result.

    >>> import regretbook as rb
    >>> rb.simulate(rb.BernoulliBandit([1, 0]), rb.UCB(), 200)
    1 run: regret 12 at step 200
    """
    total, seed = _steps_and_seed(steps, seed)
    marks = _checkpoints(checkpoints, total)
    runs = whole_number("runs", runs, most=MOST_RUNS)
    workers = min(_workers(workers), runs)
    engine = _engine(problem, agent, total)
    entries = runs * (len(marks) + engine.size)
    require_room("the result", entries, "use fewer runs or checkpoints", 16 * entries + 500 * runs)
    return engine.results(Job(problem, agent, total, runs, seed, workers, marks))


def trace(
    problem: Any,
    agent: Any,
    steps: float,
    *,
    seed: int = 0,
    checkpoints: Iterable[float] | None = None,
) -> Any:
    """Look inside the first run that `simulate` makes with this seed.

    At each of its `steps` the result has the `regret` so far, the `counts` so far, and the
    `policy` that the agent plays next. It also has the reward `sums` for a bandit; and for an
    episodic MDP the optimistic `Q` and the counts of `transitions`. For a discounted MDP it has the
    `states`, the rewards `earned`, the agent's `Q`, its `known` pairs and E3's `modes`.

    >>> import regretbook as rb
    >>> rb.trace(rb.BernoulliBandit([1, 0]), rb.UCB1(), 7, checkpoints=[6, 7]).counts.tolist()
    [[5, 1], [5, 2]]
    """
    total, seed = _steps_and_seed(steps, seed)
    marks = _checkpoints(checkpoints, total)
    engine = _engine(problem, agent, total)
    run = engine.start(seed_of_run(seed, 0), marks, traced=True)
    engine.play_alone(run, total)
    return run.trace()


def audit(problem: Any, agent: Any, steps: float, *, seed: int = 0) -> Report:
    """Evaluate both sides of each inequality in the agent's regret proof, on one run.

    The report's `failed` names the good events and the steps that did not hold, and `holds` says
    that there are none. The run has the law of `trace`'s, and on an MDP it is the same run; but an
    audit never leaps, so a bandit's differs from the start, and UCBVI's after episode 10⁶.

    >>> import regretbook as rb
    >>> rb.audit(rb.BernoulliBandit([0.9, 0.1]), rb.UCB(), 1000).holds
    True
    """
    total, seed = _steps_and_seed(steps, seed)
    return _engine(problem, agent, total).audit(seed_of_run(seed, 0))


def _engine(problem: Any, agent: Any, steps: int) -> Engine:
    return shielded(lambda: engine_for(problem, agent, steps))  # It may compile.


def _workers(workers: int) -> int:
    if isinstance(workers, Integral) and int(workers) < 0:
        import joblib

        return max(1, joblib.cpu_count() + 1 + workers)
    return whole_number("workers", workers)


def _steps_and_seed(steps: float, seed: int) -> tuple[int, int]:
    return whole_number("steps", steps, most=MOST_STEPS), whole_number("seed", seed, least=0)


def default_checkpoints(steps: int) -> IntArray:
    scales = [space(1, steps, DEFAULT_CHECKPOINTS) for space in (np.linspace, np.geomspace)]
    return np.unique(np.rint(np.concatenate(scales)).astype(np.int64).clip(1, steps))


def _checkpoints(chosen: Iterable[float] | None, steps: int) -> IntArray:
    if chosen is None:
        return default_checkpoints(steps)
    if not isinstance(chosen, Iterable):
        raise TypeError(f"checkpoints must be a list of steps, got {chosen!r}")
    if length_hint(chosen) > MOST_CHECKPOINTS:
        raise ValueError(f"checkpoints must number at most {MOST_CHECKPOINTS:,}")
    marks = [
        whole_number(f"checkpoints[{i}]", c, least=0, most=steps) for i, c in enumerate(chosen)
    ]
    if not marks:
        raise ValueError("checkpoints is empty: give at least one step")
    for i in range(1, len(marks)):
        if marks[i] <= marks[i - 1]:
            raise ValueError(f"checkpoints must increase, got {marks[i]} after {marks[i - 1]}")
    return np.array(marks, dtype=np.int64)
