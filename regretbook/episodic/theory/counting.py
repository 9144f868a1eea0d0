"""Counting visits. A pair that is visited N times is met at the counts 0, …, N − 1, once each."""

from sympy import Sum, Symbol

from .notation import *

M = Symbol("M", nonnegative=True, integer=True)

THEORY.declare(
    vars(),
    n_k=lambda stage: really(met(stage)),
    by_pair=lambda term: Sum(term, (j, 0, visits(*pair) - 1), actions, states),
)
THEORY.state("""
let f table

# a path stays in range
fact in_range: 1 <= state(h) <= S, 1 <= action(h) <= A   for all h with h <= H
# the policy is chosen first
standing fact policy_known: known(pi(h,s), k)   for all h, s with h <= H, k <= K
# count of a pair
fact counts: count(h,s,a) = sum(hit(h,s,a,i) for i in 1..k-1)
  for all h, s, a with h <= H, 1 <= s <= S, 1 <= a <= A, k <= K
# visits to a pair
fact total_visits: visits(h,s,a) = sum(hit(h,s,a,k) for k)
  for all h, s, a with h <= H, 1 <= s <= S, 1 <= a <= A

# sorting visits by pair
lemma sorting: sum(really(f(state(h), action(h), met(h))) for k) = by_pair(f(s,a,j))
  for all f, h with h <= H
  by pick, counting_up, in_range, counts, total_visits
# K visits to a stage
lemma all_visits: sum(visits(h,s,a) for s, a) = K   for all h with h <= H
  by sorting
# at most K in all
standing lemma few_in_all: visits(h,s,a) <= K
  for all h, s, a with h <= H, 1 <= s <= S, 1 <= a <= A
  by total_visits
""")
