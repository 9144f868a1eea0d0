"""The transition stack, and the error of its empirical kernel on a function that is fixed."""

from .notation import THEORY

THEORY.state("""
let f table
let j positive integer
let x nonnegative
let B positive

# independent transitions
fact independent_moves: independent(stack(h,s,a,j), j)   for all h, s, a, j with h <= H
# law of a transition
fact stack_law: E(f(stack(h,s,a,j))) = P(f(y))   for all f, h, s, a, j with h <= H
# chance of a next state
fact chances: Pr(stack(h,s,a,j) = y) = chance(h,s,a,y)
  for all h, s, a, y, j with h <= H, 1 <= y <= S
# empirical kernel
fact empirical_kernel: P_n(f(y)) = sum(f(stack(h,s,a,j)) for j in 1..n)/n
  for all f, h, s, a, n with h <= H
# frequency of a next state
fact frequencies: frequency(h,s,a,y,n) = sum(indicator(stack(h,s,a,j) = y) for j in 1..n)/n
  for all h, s, a, y, n with h <= H, 1 <= y <= S
# averages are sums
fact kernels: P(f(y)) = sum(chance(h,s,a,y) f(y) for y),
  P_n(f(y)) = sum(frequency(h,s,a,y,n) f(y) for y)   for all f, h, s, a, n with h <= H

# Hoeffding for a fixed function
lemma fixed_function: Pr(P_n(f(y)) - P(f(y)) > x) <= exp(-2n x^2/B^2)
  for all f, h, s, a, n, x, B with h <= H
  assuming bounded: 0 <= f(y) <= B   for all y
  by hoeffding_bounded, independent_moves, stack_law, empirical_kernel
# both tails of a fixed function
lemma both_tails: Pr(|P_n(f(y)) - P(f(y))| > x) <= 2 exp(-2n x^2/B^2)
  for all f, h, s, a, n, x, B with h <= H
  assuming bounded: 0 <= f(y) <= B   for all y
  by fixed_function
""")
