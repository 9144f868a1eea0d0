"""The widths of the confidence intervals add up slowly, however the arms are chosen."""

from sympy import Min, Piecewise, sqrt

from ...check.front.theories import Theory
from ...check.language.expressions import named
from ...symbols import L
from . import counting

THEORY = Theory("widths", __name__, parent=counting.THEORY)

#: The width of an arm's confidence interval after n pulls, capped at the largest gap.
beta = named("beta", lambda n: Piecewise((Min(1, sqrt(2 * L / n)), n >= 1), (1, True)))
beta.tex = r"\beta(#1)"

THEORY.declare({"beta": beta})
THEORY.state("""
let j integer
let w, M nonnegative integer
let N[a] nonnegative table

# inverse roots, with 1 to spare
lemma spare_one: sum(1/sqrt(j) for j in 1..n) <= 2 sqrt(n) - 1   for all n
# sum of inverse roots
lemma inverse_roots: sum(1/sqrt(j) for j in 1..M) <= 2 sqrt(M)   for all M
  by spare_one
# sum of roots
lemma shared_roots: sum(sqrt(N(a)) for a) <= sqrt(A x)   for all N, x with x > 0
  assuming in_all: sum(N(a) for a) <= x
# one arm's widths
lemma arm_widths: sum(beta(j) for j in 0..M-1) <= 2 sqrt(2L M)   for all M with L >= 1/2
  by spare_one
# sorting rounds by arm
lemma sorted_rounds: sum(beta(pulls(arm(s),s-1)) for s in 1..t) =
  sum(sum(beta(j) for j in 0..pulls(a,t)-1) for a)   for all t with 0 <= t <= T
  by one_arm, few_pulls, next_count
# sum of the widths
lemma all_widths: sum(beta(pulls(arm(s),s-1)) for s in 1..t) <= 2 sqrt(2A t L)
  for all t with 1 <= t <= T, L >= 1/2
  by one_arm, counts, shared_roots, arm_widths, sorted_rounds
""")
