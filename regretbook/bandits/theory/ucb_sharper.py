"""UCB's smaller constants. With bounded rewards, an arm is followed until its index first falls."""

from typing import Any

from sympy import Sum, Symbol

from ...check.chance import Random, omega
from ...check.front.theories import Theory
from ...check.language.expressions import named, unevaluated
from ...symbols import Delta
from .. import bounds
from . import ucb
from .notation import a, gap, mu_star, stack

THEORY = Theory("UCB constants", __name__, parent=ucb.THEORY)

j = Symbol("j", positive=True, integer=True)


def _shortfall(arm: Any, count: Any, outcome: Any) -> Any:
    return Sum(mu_star - stack.table(arm, j, outcome), (j, 1, count))


_Z = named("Z", _shortfall)
_Z.tex = "Z_{#1,#2}"

with unevaluated():
    THEORY.declare(
        {"N": Random("N", "N_{#1}", integer=True, positive=True)},
        Z=lambda arm, count: _Z(arm, count, omega),
        bounded_cost=bounds.ucb_bounded.xreplace({Delta: gap(a)}),
    )

THEORY.state("""
let j, w positive integer

# stopping by T
fact stops_by_T: N(a) <= T   for all a with 1 <= a <= A
# before stopping
fact not_sooner: U(a,n) >= mu_star   for all a, n with 1 <= a <= A, n < N(a)
# on stopping
fact stops: U(a,N(a)) < mu_star   for all a with 1 <= a <= A, N(a) < T

# the index and the walk
lemma index_and_walk: n (mu_star - U(a,n)) = Z(a,n) - sigma sqrt(2L n)
  for all a, n with 1 <= a <= A
  by empirical_mean, index
# Wald's identity
lemma wald: E(Z(a,N(a))) = gap(a) E(N(a))   for all a with 1 <= a <= A
  by one_term, product_rule, gaps, independent_rewards, reward_mean, stops_by_T, not_sooner,
    stops, index_and_walk
# mean stopping time
lemma mean_stop: E(N(a)) <= 2L/gap(a)^2 + 2/gap(a)
  for all a with 1 <= a <= A, gap(a) > 0, sigma = 1
  by best_arm, reward_mean, unit_rewards, not_sooner, index_and_walk, wald
# an arm's cost, for bounded rewards
lemma bounded_arm: gap(a) E(pulls(a,T)) <= bounded_cost
  for all a with 1 <= a <= A, gap(a) > 0, sigma = 1, delta = 1/T^2, T >= 2
  by union_bound, best_arm, few_pulls, bounded_below, level, index, a_low_index, on_good_event,
    stops, mean_stop
# the constant 4
lemma bounded_regret: E(R(T)) <= sum(bounded_cost for a if gap(a) > 0)
  with sigma = 1, delta = 1/T^2, T >= 2
  by gaps, decomposition, bounded_arm
# smaller gap-independent bound
lemma smaller_root: E(R(T)) <= 4 sqrt((A - 1) T ln(T)) + 3 sum(gap(a) for a)
  with sigma = 1, delta = 1/T^2, T >= 2
  by gaps, best_mean, gap_cancels, pulls_of_worse_arm
# gap-independent bound, for bounded rewards
lemma bounded_root: E(R(T)) <= 2 sqrt((A - 1) T ln(T)) + 3(A - 1)
  with sigma = 1, delta = 1/T^2, T >= 2
  by small_gaps, worse_arms, gap_cancels, bounded_arm
""")
