"""Concentration, for σ-subgaussian rewards."""

from .notation import THEORY

THEORY.state("""
# Hoeffding, upper tail
fact hoeffding_above: Pr(mu_hat(a,n) - mu(a) >= x) <= exp(-n x^2/(2 sigma^2))
  for all a, n, x with 1 <= a <= A, x >= 0
# Hoeffding, lower tail
fact hoeffding_below: Pr(mu(a) - mu_hat(a,n) >= x) <= exp(-n x^2/(2 sigma^2))
  for all a, n, x with 1 <= a <= A, x >= 0
# union bound
fact union_bound: Pr(lowest_U < mu_star) <= sum(Pr(U(a_star,n) < mu_star) for n in 1..T)
""")
