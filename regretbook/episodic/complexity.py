"""The instance-dependent complexity C*(M) of identifying the best action in every state."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ..core.memory import require_room
from ..core.plots import bars, labelled
from ..core.progress import Progress
from ..core.validation import FloatArray
from ..mdps.solution import Solution
from .planning import reachable, solve
from .problems import EpisodicMDP

if TYPE_CHECKING:
    from matplotlib.axes import Axes

TINY = np.finfo(float).tiny  # Below this a float loses digits, and then becomes 0.


@dataclass(frozen=True, eq=False, repr=False)
class Complexity:
    """C*(M), with a policy that attains it and a certificate that none does better.

    Attributes:
        total: C*(M), the sum of `stages`.
        stages: (H,) each stage's cost: the least, over policies, of max_s costs[h, s] / w_h(s).
        costs: (H, S) the sum of 1/Δ² over a state's worse actions; 0 if nothing reaches it.
        allocation: (H, S, A) each action's share of that sum; the best action where it is 0.
        roll_ins: (H, H, S, A) `roll_ins[h]` is a policy that attains `stages[h]`. At stage h it
            plays the allocation, and after that optimally.
        certificate: (H, S) prices y ≥ 0. If being in s at stage h paid y[h, s], no policy would
            expect more than 1 in an episode, so stage h costs at least `costs[h] @ y[h]`.
        lower_bounds: (H,) those products. They meet `stages` to the solver's tolerance.
    """

    total: float
    stages: FloatArray
    costs: FloatArray
    allocation: FloatArray
    roll_ins: FloatArray
    certificate: FloatArray
    lower_bounds: FloatArray

    def plot(self, ax: "Axes | None" = None, **style: Any) -> "Axes":
        """Draw the cost of each stage. `style` goes to matplotlib."""
        ax = labelled(ax, "stage", "its share of C*")
        return bars(ax, 1, self.stages, log=self.total > 0, **style)

    def __repr__(self) -> str:
        if self.total == 0:
            return "C* = 0: every reachable action is optimal"
        return (
            f"C* = {self.total:.6g}, certified at least {self.lower_bounds.sum():.6g}; "
            f"the costliest stage costs {self.stages.max():.6g}"
        )


def pac_complexity(mdp: EpisodicMDP) -> Complexity:
    """Return C*(M), from one linear program for each stage.

    An action tied for best, exactly or up to rounding, costs nothing.

    >>> import regretbook as rb
    >>> rb.pac_complexity(rb.EpisodicMDP([[[1], [1]]], [[0.25, 0.75]], horizon=3))
    C* = 12, certified at least 12; the costliest stage costs 4
    """
    from .roll_in import Flows, best_reach  # scipy is slow to load.

    if not isinstance(mdp, EpisodicMDP):
        raise TypeError(f"mdp must be an EpisodicMDP, got {mdp!r}")
    require_room("the table of roll-ins", mdp.horizon * mdp.rewards.size, "use a shorter horizon")
    best, W = solve(mdp), best_reach(mdp)
    reached = reachable(mdp)
    with np.errstate(over="ignore", divide="ignore"):
        needs = np.where((best.gaps > 0) & reached[..., None], best.gaps, np.inf) ** -2.0
        costs = needs.sum(axis=-1)
        alone = costs[costs > 0] / np.where(W < TINY, 0, W)[costs > 0]
        if not np.isfinite(alone.sum()) or _hides_a_gap(mdp, best, reached):
            raise ValueError("C* is too large for a float: a gap or a chance is nearly 0")
    allocation = np.divide(
        needs, costs[..., None], out=best.policy.copy(), where=costs[..., None] > 0
    )
    H, flows = mdp.horizon, Flows(mdp, W, mdp.horizon - 1)
    stages, prices, roll_ins = (
        np.zeros(H),
        np.zeros(costs.shape),
        np.tile(best.policy, (H, 1, 1, 1)),
    )
    with Progress(H * (H + 1) // 2) as progress:  # Program h has h + 1 stages.
        for h, demand in enumerate(costs):
            stages[h], policy, prices[h] = flows.cheapest(h, demand)
            roll_ins[h, :h], roll_ins[h, h] = policy[:h], allocation[h]
            progress.advance(h + 1)
    lower = (costs * prices).sum(axis=-1)
    return Complexity(float(stages.sum()), stages, costs, allocation, roll_ins, prices, lower)


def _hides_a_gap(mdp: EpisodicMDP, best: Solution, reached: np.ndarray) -> bool:
    """Are two different actions tied only because what they lead to is too small for a float?"""
    states, lost = np.arange(len(mdp.start)), np.zeros(len(mdp.start), bool)
    for h in reversed(range(mdp.horizon)):
        P, Q, chosen = mdp.transitions[h], best.Q[h], best.policy[h].argmax(axis=1)
        if not (tiny := (abs(Q) < TINY) & (best.gaps[h] == 0) & (mdp.rewards[h] == 0)).any():
            lost[:] = False
            continue
        is_worth_something = lost | (best.V[h + 1] != 0)
        vanished = tiny & (P @ is_worth_something > 0) & (P @ abs(best.V[h + 1]) < TINY)
        differs = np.not_equal(P, P[states, chosen, None]).any(axis=-1)
        if (reached[h] & vanished.any(axis=1) & (tiny & differs).any(axis=1)).any():
            return True
        lost = vanished.any(axis=1)
    return False
