"""The problem, and what holds for every learner."""

from .notation import THEORY

THEORY.state("""
# gap
fact gaps: gap(a) = mu_star - mu(a)   for all a with 1 <= a <= A
# best mean
standing fact best_mean: mu(a) <= mu_star   for all a with 1 <= a <= A
# best arm
standing fact best_arm: 1 <= a_star <= A, mu(a_star) = mu_star
# one arm a round
fact one_arm: sum(indicator(a = arm(t)) for a) = 1   for all t with 1 <= t <= T
# an arm is pulled
standing fact some_arm: 1 <= arm(t) <= A   for all t with 1 <= t <= T
# count
fact counts: pulls(a,t) = sum(indicator(a = arm(s)) for s in 1..t)
  for all a, t with 1 <= a <= A, 0 <= t <= T
# regret
fact regret: R(T) = sum(gap(arm(t)) for t)
# realised regret
fact realised_regret: R_realised(T) = T mu_star - sum(reward(t) for t)
# tower rule
fact tower_rule: E(reward(t)) = E(mu(arm(t)))   for all t with 1 <= t <= T

# the two regrets agree
lemma same_mean: E(R_realised(T)) = E(R(T))
  by gaps, some_arm, regret, realised_regret, tower_rule
# regret decomposition
lemma decomposition: E(R(T)) = sum(gap(a) E(pulls(a,T)) for a)
  by one_arm, counts, regret
# T pulls in all
lemma all_pulls: sum(pulls(a,T) for a) = T
  by one_arm, counts
# at most t pulls
standing lemma few_pulls: pulls(a,t) <= t   for all a, t with 1 <= a <= A, 0 <= t <= T
  by counts
""")
