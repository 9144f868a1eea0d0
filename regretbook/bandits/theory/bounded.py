"""Rewards that lie in [0, 1]."""

from .notation import THEORY

THEORY.state("""
let j positive integer

# bounded rewards
fact unit_rewards: 0 <= stack(a,j) <= 1   for all a, j with 1 <= a <= A
# comparing two empirical means
fact two_means: Pr(mu_hat(a,m) >= mu_hat(a_star,m)) <= exp(-m gap(a)^2)
  for all a, m with 1 <= a <= A

# no gap exceeds 1
lemma small_gaps: gap(a) <= 1   for all a with 1 <= a <= A
  by gaps, best_arm, reward_mean, unit_rewards
# upper tail, bounded rewards
lemma bounded_above: Pr(mu_hat(a,n) - mu(a) >= x) <= exp(-2n x^2)
  for all a, n, x with 1 <= a <= A, x >= 0
  by hoeffding_bounded, independent_rewards, reward_mean, empirical_mean, unit_rewards
# lower tail, bounded rewards
lemma bounded_below: Pr(mu(a) - mu_hat(a,n) >= x) <= exp(-2n x^2)
  for all a, n, x with 1 <= a <= A, x >= 0
  by hoeffding_bounded, independent_rewards, reward_mean, empirical_mean, unit_rewards
""")
