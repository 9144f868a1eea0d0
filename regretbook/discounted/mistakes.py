"""Count the steps at which an agent's policy is more than ε from optimal."""

from dataclasses import dataclass
from functools import partial

from ..core.results import Runs
from ..core.validation import IntArray, number
from ..running.workers import Job
from .driver import DiscountedAgent
from .engine import DiscountedEngine


@dataclass(frozen=True, eq=False, repr=False)
class DiscountedRuns(Runs):
    """`Runs` on a discounted MDP, which can also count their mistakes."""

    def mistakes(self, epsilon: float) -> IntArray:
        """Return (runs, m): the steps before each checkpoint with V^π(s) < V*(s) − ε.

        π is what the agent would do at that step in each state, held fixed and evaluated exactly.
        Your own agent does not say, so it has no such count. The runs are played again from their
        seeds, so a call takes as long as the simulation, and longer if the policy changes often.

        >>> import regretbook as rb
        >>> mdp = rb.DiscountedMDP([[[1], [1]]], [[0.25, 0.75]], discount=0.5)
        >>> rb.simulate(mdp, rb.RMax(10), 100, checkpoints=[5, 100]).mistakes(0.1).tolist()
        [[5, 10]]
        """
        if isinstance(self.agent, DiscountedAgent):
            raise TypeError(
                "mistakes needs the agent's policy at every state, and a DiscountedAgent shows "
                "only its action at one: use the regret"
            )
        epsilon, steps = number("epsilon", epsilon, "[0, inf)"), int(self.counts[0].sum())
        build = partial(DiscountedEngine, self.problem, self.agent, steps, epsilon)
        return Job(build, len(self.counts), self.seed, self._call.workers, self.steps).play(
            build()
        )[0]
