"""A little linear algebra, as facts about numbers, and the elliptical potential lemma.

A real number names each vector of ℝᵈ, and each positive definite d × d matrix.
"""

from typing import TYPE_CHECKING

from sympy import Symbol

from ... import probability
from ...check.front.theories import Stated, Theory
from ...notation import real_table
from ...symbols import T

THEORY = Theory("linear algebra", __name__, parent=probability.THEORY)

d = Symbol("d", positive=True, integer=True)
dot = real_table("dot", r"\langle #1, #2 \rangle")
length = real_table("length", r"\|#1\|", nonnegative=True)
#: √(xᵀV⁻¹x), and √((x − y)ᵀV(x − y)).
spread = real_table("spread", r"\|#1\|_{#2^{-1}}", nonnegative=True)
distance = real_table("distance", r"\|#1 - #2\|_{#3}", nonnegative=True)
det = real_table("det", r"\det(#1)", positive=True)
trace = real_table("trace", r"\operatorname{tr}(#1)", positive=True)
#: λI, and V + xxᵀ.
ridge = real_table("ridge", "#1 I")
updated = real_table("updated", r"#1 + #2 #2^{\top}")

THEORY.declare(vars(), T=T)
THEORY.state("""
let x, y, z, V real
let lambda positive

# a multiple of the identity
fact identity: ln(det(ridge(lambda))) = d ln(lambda), trace(ridge(lambda)) = d lambda
  for all lambda
# matrix determinant lemma
fact determinant: det(updated(V,x)) = det(V) (1 + spread(x,V)^2)   for all V, x
# trace of a rank-one update
fact added_trace: trace(updated(V,x)) = trace(V) + length(x)^2   for all V, x
# determinant and trace
fact eigenvalues: ln(det(V)) <= d ln(trace(V)/d)   for all V
# Cauchy–Schwarz in an ellipsoid
fact cauchy_schwarz: |dot(x,y) - dot(x,z)| <= spread(x,V) distance(y,z,V)   for all x, y, z, V
""")
_DESIGN = """
  assuming start: V(1) = ridge(lambda)
  assuming update: V(t+1) = updated(V(t), x(t))   for all t with t <= T
  assuming short: length(x(t)) <= 1   for all t with t <= T
"""
THEORY.state(f"""
let t positive integer
let m, n nonnegative integer
let z real
let lambda positive
let x[t], V[t] table

# growth of the determinant
lemma volume: ln(det(V(m+1))) <= d ln(lambda + m/d)
  for all x, V, lambda, T, m with m <= T {_DESIGN}
  by identity, added_trace, eigenvalues
# elliptical potential
lemma potential: sum(min(1, spread(x(t),V(t))^2) for t in 1..T) <= 2d ln(1 + T/(d lambda))
  for all x, V, lambda, T {_DESIGN}
  by identity, determinant, volume
# sum of elliptical widths
lemma widths: sum(min(1, spread(x(t),V(t))) for t in 1..T) <= sqrt(2d T ln(1 + T/(d lambda)))
  for all x, V, lambda, T {_DESIGN}
  by potential
""")
globals().update(THEORY.names)

if TYPE_CHECKING:

    def __getattr__(name: str) -> Stated: ...
