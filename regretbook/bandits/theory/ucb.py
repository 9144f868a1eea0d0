"""UCB's rule, its good event, and its two bounds."""

from sympy import Sum, ceiling

from ...check.front.theories import Theory
from ...check.language.expressions import unevaluated
from ...symbols import A, Delta, L, sigma
from .. import bounds
from . import concentration
from .notation import *

THEORY = Theory("UCB", __name__, parent=concentration.THEORY)

with unevaluated():
    #: The best arm's index never falls below the best mean.
    G1 = lowest_U() >= mu_star
    #: After u pulls, the index of arm a is below the best mean.
    G2 = U(a, u) < mu_star
    THEORY.declare(
        {},
        G_1=G1,
        G_2=G2,
        threshold=ceiling(2 * sigma**2 * L / (c**2 * gap(a) ** 2)),
        arm_cost=bounds.ucb_scaled.xreplace({Delta: gap(a)}),
        whole_cost=bounds.gap_independent.xreplace({bounds.total_gap: Sum(gap(a), (a, 1, A))}),
    )

THEORY.state("""
# confidence level
fact level: L = ln(1/delta)
# index
fact index: U(a,n) = mu_hat(a,n) + sigma sqrt(2L/n)   for all a, n with 1 <= a <= A
# unpulled arms first
fact unpulled_first: pulls(b,t-1) >= 1
  for all t, b with 1 <= t <= T, 1 <= b <= A, pulls(arm(t),t-1) >= 1
# largest index
fact largest_index: U(b,pulls(b,t-1)) <= U(arm(t),pulls(arm(t),t-1))
  for all t, b with 1 <= t <= T, 1 <= b <= A, pulls(arm(t),t-1) >= 1
# minimum
fact minimum: lowest_U <= U(a_star,n)   for all n with n <= T
# the minimum is attained
fact a_low_index: some(U(a_star,n) < mu_star for n in 1..T)   with lowest_U < mu_star
# round of a pull
fact next_pull: 1 <= tau(a,u) <= T, arm(tau(a,u)) = a, pulls(a,tau(a,u)-1) = u
  for all a, u with 1 <= a <= A, pulls(a,T) > u

# margin
lemma margin: sigma sqrt(2L/u) <= c gap(a)   for all a, c, u with gap(a) > 0, u = threshold
# one more pull
lemma one_more_pull: lowest_U <= U(a,u)   for all a, u with 1 <= a <= A, pulls(a,T) > u
  by best_arm, few_pulls, unpulled_first, largest_index, minimum, next_pull
# pulls on the good event
lemma on_good_event: pulls(a,T) <= u   for all a, u with 1 <= a <= A, G_1, G_2
  by one_more_pull
# pulls, for any split
lemma pulls_any_split: E(pulls(a,T)) <= threshold + T^2 delta + T delta^((1 - c)^2/c^2)
  for all a, c with 1 <= a <= A, gap(a) > 0, c < 1
  by union_bound, gaps, best_arm, few_pulls, hoeffding_above, hoeffding_below, level, index,
    a_low_index, margin, on_good_event
# pulls of a suboptimal arm
lemma pulls_of_worse_arm: E(pulls(a,T)) <= 16 sigma^2 ln(T)/gap(a)^2 + 3
  for all a with 1 <= a <= A, gap(a) > 0, delta = 1/T^2, T >= 2
  by level, pulls_any_split
# regret of UCB
lemma ucb_regret: E(R(T)) <= sum(arm_cost for a if gap(a) > 0)
  with delta = 1/T^2, T >= 2
  by gaps, decomposition, pulls_of_worse_arm
# gap-independent bound
lemma gap_independent: E(R(T)) <= whole_cost   with sigma = 1, delta = 1/T^2, T >= 2
  by gaps, best_mean, decomposition, all_pulls, pulls_of_worse_arm
""")
