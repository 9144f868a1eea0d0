"""The reward stack, and concentration for σ-subgaussian rewards."""

from .notation import THEORY

THEORY.state("""
let j positive integer
let lambda real
let N positive integer random

# independent rewards
fact independent_rewards: independent(stack(a,j), j)   for all a, j with 1 <= a <= A
# mean of a reward
fact reward_mean: E(stack(a,j)) = mu(a)   for all a, j with 1 <= a <= A
# empirical mean
fact empirical_mean: mu_hat(a,n) = sum(stack(a,j) for j in 1..n)/n   for all a, n with 1 <= a <= A
# subgaussian rewards
fact subgaussian: E(exp(lambda (stack(a,j) - E(stack(a,j))))) <= exp(lambda^2 sigma^2/2)
  for all a, j, lambda with 1 <= a <= A

# Hoeffding, upper tail
lemma hoeffding_above: Pr(mu_hat(a,n) - mu(a) >= x) <= exp(-n x^2/(2 sigma^2))
  for all a, n, x with 1 <= a <= A, x >= 0
  by hoeffding, independent_rewards, reward_mean, empirical_mean, subgaussian
# Hoeffding, lower tail
lemma hoeffding_below: Pr(mu(a) - mu_hat(a,n) >= x) <= exp(-n x^2/(2 sigma^2))
  for all a, n, x with 1 <= a <= A, x >= 0
  by hoeffding, independent_rewards, reward_mean, empirical_mean, subgaussian
# union over counts
lemma over_counts: Pr(some(mu_hat(a,n) - mu(a) >= sigma sqrt(2L/n) for n in 1..T)) <= T exp(-L)
  for all a, L with 1 <= a <= A
  by union_bound, hoeffding_above
# at a random count
lemma random_count: Pr(mu_hat(a,N) - mu(a) >= sigma sqrt(2L/N)) <= T exp(-L)
  for all N, a, L with 1 <= a <= A
  assuming within_the_game: N <= T
  by one_term, over_counts
""")
