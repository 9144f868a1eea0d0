"""The statements about any random variables, on which every other theory builds.

Each holds for all tables that meet its premises, and is cited with formulas in their places.
"""

from typing import TYPE_CHECKING, Any

from .check import chance
from .check.front.theories import Stated, Theory

THEORY = Theory("probability", __name__, unwritten=chance.UNSAID)


def _law(step: Any) -> Any:
    return chance.next_draw.table(step, chance.omega)


THEORY.declare(
    {"draw": chance.draw},
    E=chance.E,
    Pr=chance.P,
    E_k=chance.E_k,
    really=chance.really,
    law=_law,
    known=chance.known,
    independent=chance.independent,
    depends_only_on=chance.depends_only_on,
)

THEORY.state("""
let i, j, k, m, n, K positive integer
let u, w, M nonnegative integer
let f table
let I[k], N[k] nonnegative integer table

# picking one term
lemma pick: sum(f(i) for i in 1..n if i = m) = f(m)   for all f, m, n with m <= n
# one term of a sum
lemma one_term: f(m) <= sum(f(i) for i in 1..n)   for all f, m, n with m <= n
  assuming nonnegative: f(i) >= 0   for all i with i <= n
  by pick
# counting up
lemma counting_up: sum(I(k) f(N(k)) for k in 1..K) = sum(f(u) for u in 0..M-1)
  for all I, N, f, K, M
  assuming zero_or_one: I(k) <= 1   for all k with k <= K
  assuming so_far: N(k) = sum(I(i) for i in 1..k-1)   for all k with k <= K
  assuming in_all: M = sum(I(k) for k in 1..K)
""")

THEORY.state("""
let j positive integer
let b, x, lambda real
let c positive
let X, Y random
let N nonnegative random

# product rule
fact product_rule: E(X Y) = E(X) E(Y)   for all X, Y, j
  assuming earlier: depends_only_on(X, 1, j - 1)
  assuming later: depends_only_on(Y, j, j)
# Hoeffding's lemma
fact hoeffding_lemma: E(exp(lambda (Y - E(Y)))) <= exp(lambda^2 c^2/8)   for all Y, E, lambda, b, c
  assuming bounded: b <= Y <= b + c

# Markov's inequality
lemma markov: Pr(X >= x) <= E(X)/x   for all X, E, x with x > 0
  assuming nonnegative: X >= 0
# Chernoff's bound
lemma chernoff: Pr(X >= x) <= exp(-lambda x) E(exp(lambda X))
  for all X, E, x, lambda with lambda >= 0
  by markov
# union bound
lemma union_bound: Pr(N >= 1) <= E(N)   for all N, E
  by markov
""")

THEORY.state("""
let j, n positive integer
let m nonnegative integer
let v, x, lambda real
let c, L, sigma positive
let b[j] table
let Y[j] random

# sums of independent terms
lemma independent_sum: E(exp(sum(Y(j) for j in 1..n))) <= exp(n v)   for all Y, n, v
  assuming independence: independent(Y(j), j)   for all j with j <= n
  assuming each_term: E(exp(Y(j))) <= exp(v)   for all j with j <= n
  by product_rule
# Hoeffding's inequality
lemma hoeffding: Pr(sum(Y(j) - E(Y(j)) for j in 1..n) >= n x) <= exp(-n x^2/(2 sigma^2))
  for all Y, n, x, sigma with x >= 0
  assuming independence: independent(Y(j), j)   for all j with j <= n
  assuming subgaussian: E(exp(lambda (Y(j) - E(Y(j))))) <= exp(lambda^2 sigma^2/2)
    for all j, lambda with j <= n
  by chernoff, independent_sum
# Hoeffding, bounded terms
lemma hoeffding_bounded: Pr(sum(Y(j) - E(Y(j)) for j in 1..n) >= n x) <= exp(-2n x^2/c^2)
  for all Y, b, n, x, c with x >= 0
  assuming independence: independent(Y(j), j)   for all j with j <= n
  assuming bounded: b(j) <= Y(j) <= b(j) + c   for all j with j <= n
  by hoeffding_lemma, hoeffding
""")

THEORY.state("""
let j, n positive integer
let v, x, z, lambda, mu real
let c, L positive
let sigma nonnegative
let X, Y[j] random

# Bernstein's lemma
lemma bernstein_lemma: E(exp(lambda X)) <= exp(lambda^2 sigma^2/(2(1 - lambda c/3)))
  for all X, E, lambda, c, sigma with lambda >= 0, lambda c < 3
  assuming centred: E(X) = 0
  assuming variance: E(X^2) <= sigma^2
  assuming bounded: X <= c
# Bernstein's inequality
lemma bernstein: Pr(sum(Y(j) - mu for j in 1..n)/n >= sigma sqrt(2L/n) + 2c L/(3n)) <= exp(-L)
  for all Y, n, mu, sigma, c, L
  assuming independence: independent(Y(j), j)   for all j with j <= n
  assuming mean: E(Y(j)) = mu   for all j with j <= n
  assuming variance: E((Y(j) - mu)^2) <= sigma^2   for all j with j <= n
  assuming bounded: Y(j) - mu <= c   for all j with j <= n
  by markov, independent_sum, bernstein_lemma
""")

THEORY.state("""
let k, K positive integer
let m nonnegative integer
let x real
let B, L positive
let X, D[k], Z[k] adapted
let b[k] random

# a draw becomes known
standing fact draw_known: known(draw(k), k + 1)   for all k
# a draw's law is known
standing fact law_known: known(law(k), k)   for all k
# tower rule for a draw
fact tower_property: E(really(X)) = E(E_k(X))   for all X, k
  assuming adapted: known(X, k)

# exponential supermartingale
lemma supermartingale: Pr(sum(really(D(k)) for k in 1..K) >= L) <= exp(-L)   for all D, K, L
  assuming adapted: known(D(k), k)   for all k with k <= K
  assuming fair: E_k(exp(D(k))) <= 1   for all k with k <= K
  by chernoff, draw_known, tower_property
# Azuma–Hoeffding
lemma azuma: Pr(sum(really(D(k)) for k in 1..K) >= B sqrt(K L/2)) <= exp(-L)
  for all D, b, K, B, L
  assuming adapted: known(D(k), k)   for all k with k <= K
  assuming centred: E_k(D(k)) = 0   for all k with k <= K
  assuming predictable: known(b(k), k)   for all k with k <= K
  assuming bounded: b(k) <= D(k) <= b(k) + B   for all k with k <= K
  by hoeffding_lemma, supermartingale
# expected and realised sums
lemma realised_sums: Pr(sum(E_k(Z(k)) - really(Z(k)) for k in 1..K) > B sqrt(K L/2)) <= exp(-L)
  for all Z, K, B, L
  assuming adapted: known(Z(k), k)   for all k with k <= K
  assuming bounded: 0 <= Z(k) <= B   for all k with k <= K
  by law_known, azuma
# multiplicative bound
lemma multiplicative: Pr(sum(E_k(Z(k)) for k in 1..K) >
  e/(e - 1) * (sum(really(Z(k)) for k in 1..K) + B L)) <= exp(-L)   for all Z, K, B, L
  assuming adapted: known(Z(k), k)   for all k with k <= K
  assuming bounded: 0 <= Z(k) <= B   for all k with k <= K
  by law_known, supermartingale
""")
globals().update(THEORY.names)

if TYPE_CHECKING:

    def __getattr__(name: str) -> Stated: ...
