"""Thompson sampling on a bandit that is drawn from its prior. The means are now random."""

from typing import TYPE_CHECKING

from sympy import Symbol

from ...check.chance import Random
from ...check.front.theories import Stated, Theory
from ...notation import random_event
from .. import bounds
from . import widths

THEORY = Theory("Thompson sampling", __name__, parent=widths.THEORY)

THEORY.declare(
    {
        "mean": Random("mean", r"\mu_{#1}"),
        "best": Random("best", "a^*", integer=True)(),
        "seen": Random("seen", r"\hat\mu_{#2}(#1)"),
        "I": Random("I", "U_{#1}(#2)"),
        "BR": Symbol(r"\mathrm{BR}(T)", real=True),
        "G_1": random_event("G_1"),
        "G_2": random_event("G_2"),
        "whole_cost": bounds.bayesian,
    }
)

THEORY.state("""
let X random
let V[t](a) random

# Bayesian regret
fact bayesian_regret: BR = E(sum(mean(best) - mean(arm(t)) for t))
# the drawn bandit
fact drawn: 0 <= mean(a) <= 1   for all a with 1 <= a <= A
# the drawn bandit's best arm
standing fact drawn_best: 1 <= best <= A
# Thompson's choice
fact posterior: E(X indicator(a = arm(t))) = E(X indicator(a = best))
  for all X, a, t with 1 <= a <= A, 1 <= t <= T
  assuming from_the_past: known(X, t)
# a pull becomes known
standing fact pull_known: known(arm(t), t + 1)   for all t with 1 <= t <= T
# an empirical mean is known
standing fact seen_known: known(seen(t,a), t)   for all t, a with 1 <= t <= T, 1 <= a <= A
# what the learner has seen
fact so_far: seen(t,a) = mu_hat(a,pulls(a,t-1))
  for all t, a with 1 <= t <= T, 1 <= a <= A, pulls(a,t-1) >= 1
# Hoeffding under a prior
fact under_a_prior: Pr(mu_hat(a,n) - mean(a) > x) <= exp(-2n x^2),
  Pr(mean(a) - mu_hat(a,n) > x) <= exp(-2n x^2)   for all a, n, x with 1 <= a <= A, x >= 0
# the proof's logarithm
fact level: L = ln(2A T^2)
# the proof's index
fact index: I(t,a) = (min(1, seen(t,a) + sqrt(L/(2 pulls(a,t-1)))) if pulls(a,t-1) >= 1 else 1)
  for all t, a with 1 <= t <= T, 1 <= a <= A
# no mean is underestimated on G₁
fact on_G_1: mean(a) - mu_hat(a,n) <= sqrt(L/(2n))   for all a, n with 1 <= a <= A, n <= T, G_1
# some mean is underestimated off G₁
fact off_G_1: some(mean(a) - mu_hat(a,n) > sqrt(L/(2n)) for a for n in 1..T)   with not G_1
# no mean is overestimated on G₂
fact on_G_2: mu_hat(a,n) - mean(a) <= sqrt(L/(2n))   for all a, n with 1 <= a <= A, n <= T, G_2
# some mean is overestimated off G₂
fact off_G_2: some(mu_hat(a,n) - mean(a) > sqrt(L/(2n)) for a for n in 1..T)   with not G_2

# probability matching
lemma matching: E(V(t,arm(t))) = E(V(t,best))   for all V, t with 1 <= t <= T
  assuming from_the_past: known(V(t,a), t)   for all a with 1 <= a <= A
  by pick, some_arm, drawn_best, posterior
# two sums
lemma two_sums: BR = E(sum(mean(best) - V(t,best) for t))
  + E(sum(V(t,arm(t)) - mean(arm(t)) for t))   for all V
  assuming from_the_past: known(V(t,a), t)   for all t, a with 1 <= t <= T, 1 <= a <= A
  by bayesian_regret, matching
# both events are likely
lemma events_likely: Pr(not G_1) + Pr(not G_2) <= 1/T
  by union_bound, under_a_prior, level, off_G_1, off_G_2
# the index is high enough
lemma high_enough: mean(a) - I(t,a) <= indicator(not G_1)
  for all t, a with 1 <= t <= T, 1 <= a <= A
  by few_pulls, empirical_mean, unit_rewards, drawn, so_far, index, on_G_1
# the index is not too high
lemma not_too_high: I(t,a) - mean(a) <= beta(pulls(a,t-1)) + indicator(not G_2)
  for all t, a with 1 <= t <= T, 1 <= a <= A
  by few_pulls, drawn, so_far, index, on_G_2
# Bayesian regret of Thompson sampling
lemma bayesian_bound: BR <= whole_cost
  by some_arm, counts, all_widths, drawn_best, pull_known, seen_known, level, index, two_sums,
    events_likely, high_enough, not_too_high
""")
globals().update(THEORY.names)

if TYPE_CHECKING:

    def __getattr__(name: str) -> Stated: ...
