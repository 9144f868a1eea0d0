"""Explore-then-commit, and the two ways to tune it."""

from ...check.chance import Random
from ...check.front.theories import Theory
from ...check.language.expressions import unevaluated
from ...symbols import Delta
from .. import bounds
from . import counting
from .notation import a, gap

THEORY = Theory("explore-then-commit", __name__, parent=counting.THEORY)

with unevaluated():
    THEORY.declare(
        {},
        leader=Random("leader", r"\hat a", integer=True)(),
        arm_cost=bounds.explore_then_commit.xreplace({Delta: gap(a)}),
        cost_if_told=bounds.commit_knowing_gap,
        cost_if_blind=bounds.commit_blind,
    )

THEORY.state("""
# exploring
fact exploring: pulls(a,t) <= m   for all a, t with 1 <= a <= A, 0 <= t <= T, t <= A m
# the leader
fact highest_mean: mu_hat(a,m) <= mu_hat(leader,m)   for all a with 1 <= a <= A
# committing
fact committing: arm(t) = leader   for all t with A m < t <= T

# regret of explore-then-commit
lemma commit_regret: E(R(T)) <= sum(arm_cost for a)
  by gaps, best_mean, best_arm, decomposition, two_means, next_count, exploring, highest_mean,
    committing
# committing on two arms
lemma two_arms: E(R(T)) <= m Delta + T Delta exp(-m Delta^2)   with A = 2, |mu(1) - mu(2)| = Delta
  by gaps, best_mean, best_arm, commit_regret
# m tuned to the gap
lemma gap_known: E(R(T)) <= cost_if_told
  with A = 2, |mu(1) - mu(2)| = Delta, m = max(1, ceil(ln(T Delta^2)/Delta^2))
  by two_arms
# m tuned to the horizon
lemma gap_unknown: E(R(T)) <= cost_if_blind
  with A = 2, |mu(1) - mu(2)| = Delta, m = ceil(T^(2/3)/2)
  by gaps, best_mean, small_gaps, two_arms
""")
