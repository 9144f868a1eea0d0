"""Counting visits, and the martingales that carry a sum from expectation to the real run.

A pair that is visited N times is met at the counts 0, …, N − 1, once each. The martingales'
provisos say that the charge lies in [0, B] in every episode of every run.
"""

from sympy import Sum, Symbol

from .notation import *

B = Symbol("B", positive=True)
M = Symbol("M", nonnegative=True, integer=True)

THEORY.declare(
    vars(),
    n_k=lambda stage: really(met(stage)),
    by_pair=lambda term: Sum(term, (j, 0, visits(*pair) - 1), actions, states),
)
THEORY.state("""
# K visits to a stage
fact all_visits: sum(visits(h,s,a) for s, a) = K   for all h with h <= H
# at most K in all
standing fact few_in_all: visits(h,s,a) <= K   for all h, s, a with h <= H
# sorting first visits
fact sorted_firsts: sum(indicator(n_k(h) < 1) for k) = by_pair(indicator(j < 1))
  for all h with h <= H
# sorting inverse roots
fact sorted_roots: sum(1/sqrt(n_k(h)) for k if n_k(h) >= 1) =
  by_pair(1/sqrt(j) if j >= 1 else 0)   for all h with h <= H
# sorting inverses
fact sorted_inverses: sum(1/n_k(h) for k if n_k(h) >= 1) = by_pair(1/j if j >= 1 else 0)
  for all h with h <= H
# sorting clipped widths
fact sorted_clips:
  sum(really(clip(width(met(h)), floored_gap(h,state(h),action(h))/(4H))) for k) =
  by_pair(clip(width(j), floored_gap(h,s,a)/(4H)))   for all h with h <= H

# Azuma–Hoeffding, basic
fact azuma_basic: Pr(M_basic > B sqrt(K L/2)) <= exp(-L)
  for all B with least_basic >= 0, greatest_basic <= B
# Azuma–Hoeffding, improved
fact azuma_improved: Pr(M_improved > B sqrt(K L/2)) <= exp(-L)
  for all B with least_improved >= 0, greatest_improved <= B
# multiplicative bound
fact multiplicative: Pr(sum(E_k(Z_clipped) for k) >
  e/(e - 1) * (sum(really(Z_clipped) for k) + B L)) <= exp(-L)
  for all B with least_clipped >= 0, greatest_clipped <= B
""")
