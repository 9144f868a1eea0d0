"""Two ways to output an arm: the leader after uniform exploration, and a draw from UCB's run."""

from typing import TYPE_CHECKING

from ...check.chance import Random
from ...check.front.theories import Stated, Theory
from . import hoeffding_ucb

THEORY = Theory("an arm to output", __name__, parent=hoeffding_ucb.THEORY)

THEORY.declare(
    {},
    leader=Random("leader", r"\hat a", integer=True)(),
    drawn=Random("drawn", r"\tilde a", integer=True)(),
)
THEORY.state("""
let c, d positive

# the highest empirical mean
fact highest: 1 <= leader <= A, mu_hat(a,m) <= mu_hat(leader,m)   for all a with 1 <= a <= A
# the arm of a random round
fact random_round: E(gap(drawn)) = E(sum(gap(arm(t)) for t))/T

# uniform exploration
lemma uniform_exploration: Pr(gap(leader) > epsilon) <= delta
  with m = ceil(ln(A/delta)/epsilon^2)
  by one_term, best_arm, two_means, highest
# an arm drawn from UCB
lemma drawn_arm: E(gap(drawn)) <= epsilon
  with epsilon <= 1, delta = epsilon/2, T >= 64A ln(128A^2/epsilon^3)/epsilon^2
  by some_arm, regret, small_gaps, level, high_probability, random_round
""")
globals().update(THEORY.names)

if TYPE_CHECKING:

    def __getattr__(name: str) -> Stated: ...
