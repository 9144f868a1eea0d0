"""What each setting provides, so that one `simulate` serves them all."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import singledispatch
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

import numpy as np

from .arguments import IntArray
from .compiling import IS_ENABLED
from .formulas import Formula
from .interrupts import shielded
from .progress import Progress
from .report import Report
from .results import Runs

if TYPE_CHECKING:
    from .workers import Job

Result = TypeVar("Result")


class Run(Protocol):
    """One run. Iterating plays it a slice at a time, so that Python can interrupt between."""

    seed: np.random.SeedSequence

    def __iter__(self) -> Iterator[int]:
        """Yield the number of steps played so far."""

    def outcome(self) -> tuple[Any, IntArray]:
        """Return the regret at each checkpoint, and the final counts."""

    def trace(self) -> Any:
        """Return what the agent knew and planned at each checkpoint."""


class Engine:
    """One agent on one problem for a number of steps, ready to run."""

    size: int  # of one run's table of counts
    formula: Formula | None = None  # the reader's own index or bonus

    def start(self, seed: np.random.SeedSequence, checkpoints: IntArray, *, traced: bool) -> Run:
        raise NotImplementedError

    def audit(self, seed: np.random.SeedSequence) -> Report:
        """Evaluate each inequality of the agent's regret proof on one run."""
        raise NotImplementedError

    def results(self, job: "Job") -> Runs:
        return Runs(job.checkpoints, *job.play(self))

    @property
    def is_compiled(self) -> bool:
        return IS_ENABLED and (self.formula is None or self.formula.compiled is not None)

    def running(self, seed: np.random.SeedSequence) -> AbstractContextManager[None]:
        """The reader's function is called only inside this."""
        return self.formula.running(seed) if self.formula else nullcontext()

    def safely(self, work: Callable[[], Result]) -> Result:
        """Plain Python stays on the caller's thread, where Ctrl-C and a debugger can reach it."""
        return shielded(work) if self.is_compiled else work()

    def play(self, run: Run, tell: Callable[[int], object]) -> None:
        """Play `run` to its end, and `tell` how many steps each slice had."""
        before = 0
        with self.running(run.seed):
            for played in run:
                tell(played - before)
                before = played

    def play_alone(self, run: Run, steps: int, pause: Callable[[], object] = bool) -> None:
        """Play one run under a bar, calling `pause` after each slice."""
        with Progress(steps) as progress:

            def tell(more: int) -> None:
                progress.advance(more)
                pause()

            self.safely(lambda: self.play(run, tell))


@singledispatch
def engine_for(problem: object, agent: object, steps: int) -> Engine:
    """Each setting registers its engine here."""
    raise TypeError(f"problem must be a bandit or an MDP of this package, got {problem!r}")


def seed_of_run(seed: int, run: int) -> np.random.SeedSequence:
    return np.random.SeedSequence(seed, spawn_key=(int(run),))
