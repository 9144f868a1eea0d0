"""Hoeffding UCB, and its regret with high probability."""

from sympy import Function

from ...check.front.theories import Theory
from ...notation import random_event
from .. import bounds
from . import widths

THEORY = Theory("Hoeffding UCB", __name__, parent=widths.THEORY)

THEORY.declare(
    {"b": Function("b", tex="b(#1)", real=True)},
    G=random_event("G"),
    whole_cost=bounds.high_probability,
    mean_cost=bounds.high_probability_mean,
)

THEORY.state("""
# regret so far
fact regret_so_far: R(t) = sum(gap(arm(s)) for s in 1..t)   for all t with 1 <= t <= T
# Hoeffding UCB's δ
fact risk: delta < 1
# Hoeffding UCB's logarithm
fact level: L = ln(2A T/delta)
# Hoeffding UCB's bonus
fact bonus: b(n) = sqrt(L/(2n))   for all n
# Hoeffding UCB's index
fact index: U(a,n) = mu_hat(a,n) + b(n)   for all a, n with 1 <= a <= A
# Hoeffding UCB tries each arm first
fact unpulled_first: pulls(a,t-1) >= 1
  for all t, a with 1 <= t <= T, 1 <= a <= A, pulls(arm(t),t-1) >= 1
# Hoeffding UCB's choice
fact largest_index: U(a,pulls(a,t-1)) <= U(arm(t),pulls(arm(t),t-1))
  for all t, a with 1 <= t <= T, 1 <= a <= A, pulls(arm(t),t-1) >= 1
# every interval holds on G
fact on_G: |mu_hat(a,n) - mu(a)| <= b(n)   for all a, n with 1 <= a <= A, n <= T, G
# some interval fails off G
fact off_G: some(|mu_hat(a,n) - mu(a)| > b(n) for n in 1..T for a)   with not G

# G is likely
lemma intervals_hold: Pr(not G) <= delta
  by union_bound, bounded_above, bounded_below, level, bonus, off_G
# a pull costs at most its width
lemma within_width: gap(arm(t)) <= beta(pulls(arm(t),t-1))   for all t with 1 <= t <= T, G
  by gaps, best_arm, some_arm, few_pulls, small_gaps, bonus, index, unpulled_first, largest_index,
    on_G
# regret in every round
lemma in_every_round: Pr(some(R(t) > 2 sqrt(2A t L) for t)) <= delta
  by all_widths, regret_so_far, risk, level, intervals_hold, within_width
# regret with high probability
lemma high_probability: Pr(R(T) > whole_cost) <= delta   with delta < 1
  by one_term, level, in_every_round
# back to expectations
lemma in_expectation: E(R(T)) <= mean_cost   with delta = 1/T, T >= 2
  by some_arm, regret, small_gaps, high_probability
""")
