"""Counting pulls and what they cost, whoever chooses them."""

from .notation import THEORY

THEORY.state("""
let C positive
let b[a] table

# one round's pull
lemma next_count: pulls(a,t) = pulls(a,t-1) + indicator(a = arm(t))
  for all a, t with 1 <= a <= A, 1 <= t <= T
  by counts
# at most A − 1 suboptimal arms
lemma worse_arms: sum(indicator(gap(a) > 0) for a) <= A - 1
  by pick, gaps, best_arm
# from each gap to the worst gap
lemma gap_cancels: E(R(T)) <= sqrt(C (A - 1) T) + sum(b(a) for a if gap(a) > 0)   for all b, C
  assuming nonnegative: b(a) >= 0   for all a with 1 <= a <= A, gap(a) > 0
  assuming each_arm: gap(a) E(pulls(a,T)) <= C/gap(a) + b(a)
    for all a with 1 <= a <= A, gap(a) > 0
  by gaps, best_arm, decomposition, all_pulls, worse_arms
""")
