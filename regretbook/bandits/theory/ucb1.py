"""UCB1, whose bonus grows with the rounds that have been played."""

from typing import Any

from sympy import Function, Sum

from ...check.chance import Random, indicator, omega
from ...check.front.theories import Theory
from ...check.language.expressions import named, unevaluated
from ...symbols import Delta, n
from .. import bounds
from . import counting
from .notation import a, a_star, gap, mu, mu_hat

THEORY = Theory("UCB1", __name__, parent=counting.THEORY)

b = Function("b", tex="b_{#1}(#2)", real=True)


def _misleading_counts(arm: Any, rounds: Any, outcome: Any) -> Any:
    low = mu(a_star) - mu_hat.table(a_star, n, outcome) >= b(rounds, n)
    high = mu_hat.table(arm, n, outcome) - mu(arm) >= b(rounds, n)
    return Sum(indicator(low) + indicator(high), (n, 1, rounds))


_M = named("M", _misleading_counts)
_M.tex = "M_{#1}(#2)"

with unevaluated():
    THEORY.declare(
        {"b": b, "U": Random("U_t", "U_{#1,#2}(#3)")},
        M=lambda arm, rounds: _M(arm, rounds, omega),
        arm_cost=bounds.ucb1.xreplace({Delta: gap(a)}),
    )

THEORY.state("""
let t positive integer

# UCB1's bonus
fact bonus: b(t,n) = sqrt(2 ln(t)/n)   for all t, n
# UCB1's index
fact index: U(a,n,t) = mu_hat(a,n) + b(t,n)   for all a, n, t with 1 <= a <= A
# UCB1 tries each arm first
fact unpulled_first: pulls(a,t) >= 1
  for all t, a with t < T, 1 <= a <= A, pulls(arm(t+1),t) >= 1
# UCB1's choice
fact largest_index: U(a,pulls(a,t),t) <= U(arm(t+1),pulls(arm(t+1),t),t)
  for all t, a with t < T, 1 <= a <= A, pulls(arm(t+1),t) >= 1

# a late pull is misled
lemma late_pull: M(a,t) >= 1
  for all a, t with t < T, arm(t+1) = a, pulls(a,t) >= 1, 2b(t,pulls(a,t)) <= gap(a)
  by one_term, gaps, best_arm, some_arm, few_pulls, index, unpulled_first, largest_index
# misleading counts are rare
lemma seldom_misled: E(M(a,t)) <= 2/t^3   for all a, t with 1 <= a <= A
  by best_arm, bounded_above, bounded_below, bonus
# pulls of UCB1
lemma ucb1_pulls: E(pulls(a,T)) <= 8 ln(T)/gap(a)^2 + 4
  for all a with 1 <= a <= A, gap(a) > 0, T >= 2
  by few_pulls, next_count, bonus, late_pull, seldom_misled
# regret of UCB1
lemma ucb1_regret: E(R(T)) <= sum(arm_cost for a if gap(a) > 0)   with T >= 2
  by gaps, decomposition, ucb1_pulls
""")
