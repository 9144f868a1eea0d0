"""The three good events. Each says that an error is small at every pair and count."""

from typing import Any

from sympy import Abs, Eq, Sum, Symbol, sqrt

from ...check.chance import Random, omega
from ...check.language.expressions import unevaluated
from ...symbols import H, K, iota, n
from .notation import *

x = Symbol("x", nonnegative=True)
Y = Symbol("Y", positive=True, integer=True)  # numbers the sets of states


def _event(name: str, tex: str) -> Any:
    return Eq(Random(name, tex, event=True)(), 1)


def everywhere(term: Any) -> Any:
    """Sum over every count, and every pair before the last stage."""
    return Sum(term, (n, 1, K), actions, states, (h, 1, H - 1))


with unevaluated():
    #: The optimism event, the uniform event and the Bernstein event.
    G_1, G_2, G_3 = (_event(name, name) for name in ("G_1", "G_2", "G_3"))
    good = [G_1, G_3]

    error_on_V_star = defined(
        "error_on_V_star",
        r"\left|(\hat P_{#1,#4} - P_{#1}) V^*_{#1+1}(#2,#3)\right|",
        [*pair, n, omega],
        lambda: Abs(sample(V_star(h + 1, y), *pair, n, omega) - P(V_star(h + 1, y), *pair)),
    )(*pair, n, omega)
    #: How much too often a set of next states came up.
    error_on_set = Random("error_on_set", r"(\hat P_{#1,#5} - P_{#1})(#4)")(*pair, Y, n)
    error_on_state = Abs(frequency(*pair, y, n) - chance(*pair, y))
    state_radius = sqrt(2 * chance(*pair, y) * iota / n) + 2 * iota / (3 * n)

THEORY.declare(vars(), everywhere=everywhere)
THEORY.state("""
# optimism event
fact on_optimism: error_on_V_star <= H sqrt(L/(2n))
  for all h, s, a, n with h <= H - 1, n <= K, G_1
# union bound for G₁
fact union_optimism: Pr(not G_1) <= everywhere(Pr(error_on_V_star > H sqrt(L/(2n))))
# Hoeffding for V*
fact hoeffding_values: Pr(error_on_V_star > x) <= 2 exp(-2n x^2/H^2)
  for all h, s, a, n, x with h <= H - 1, n <= K

# uniform event
fact on_uniform: sum(max(frequency(h,s,a,y,n) - chance(h,s,a,y), 0) for y) <=
  sqrt(S L/(2n))   for all h, s, a, n with h <= H - 1, n <= K, G_2
# union bound for G₂
fact union_uniform:
  Pr(not G_2) <= everywhere(sum(Pr(error_on_set > sqrt(S L/(2n))) for Y in 1..2^S))
# Hoeffding for a set
fact hoeffding_sets: Pr(error_on_set > x) <= exp(-2n x^2)
  for all h, s, a, Y, n, x with h <= H - 1, n <= K

# longer log term
fact long_level: iota = L + ln(S)
# Bernstein event
fact on_bernstein: error_on_state <= state_radius
  for all h, s, a, y, n with h <= H - 1, n <= K, G_3
# union bound for G₃
fact union_bernstein:
  Pr(not G_3) <= everywhere(sum(Pr(error_on_state > state_radius) for y))
# Bernstein's inequality
fact bernstein: Pr(error_on_state > state_radius) <= 2 exp(-iota)
  for all h, s, a, y, n with h <= H - 1, n <= K
""")
