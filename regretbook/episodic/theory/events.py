"""The three good events. Each says that an error is small at every pair and count."""

from typing import Any

from sympy import Abs, Eq, Function, Sum, Symbol, sqrt

from ...check.chance import Random, omega, where
from ...check.language.expressions import unevaluated
from ...notation import random_event
from ...symbols import H, K, iota, n
from .notation import *

x = Symbol("x", nonnegative=True)
Y = Symbol("Y", positive=True, integer=True)  # numbers the sets of states
_member = Function("member", tex=r"#2 \in #1", real=True, event=True)


def _has(numbered: Any, state: Any) -> Any:
    return Eq(_member(numbered, state), 1)


def everywhere(term: Any) -> Any:
    """Sum over every count, and every pair before the last stage."""
    return Sum(term, (n, 1, K), actions, states, (h, 1, H - 1))


with unevaluated():
    #: The optimism event, the uniform event and the Bernstein event.
    G_1, G_2, G_3 = map(random_event, ("G_1", "G_2", "G_3"))
    good = [G_1, G_3]
    _in_set = where(_has(Y, y), 1)

    error_on_V_star = defined(
        "error_on_V_star",
        r"\left|(\hat P_{#1,#4} - P_{#1}) V^*_{#1+1}(#2,#3)\right|",
        [*pair, n, omega],
        lambda: Abs(sample(V_star(h + 1, y), *pair, n, omega) - P(V_star(h + 1, y), *pair)),
    )(*pair, n, omega)
    #: How much too often a set of next states came up.
    error_on_set = defined(
        "error_on_set",
        r"(\hat P_{#1,#5} - P_{#1})(#4)",
        [*pair, Y, n, omega],
        lambda: sample(_in_set, *pair, n, omega) - P(_in_set, *pair),
    )(*pair, Y, n, omega)
    #: The set of the next states that came up too often.
    worst_set = Random("worst_set", "Y^+", integer=True, positive=True)(*pair, n)
    error_on_state = Abs(frequency(*pair, y, n) - chance(*pair, y))
    state_radius = sqrt(2 * chance(*pair, y) * iota / n) + 2 * iota / (3 * n)

THEORY.declare(vars(), everywhere=everywhere, member=_has)
THEORY.state("""
# optimism event
fact on_optimism: error_on_V_star <= H sqrt(L/(2n))
  for all h, s, a, n with h <= H - 1, n <= K, G_1
# where G₁ fails
fact off_optimism: some(error_on_V_star > H sqrt(L/(2n)) for h in 1..H-1 for s, a for n in 1..K)
  with not G_1

# uniform event
fact on_every_set: error_on_set <= sqrt(S L/(2n))
  for all h, s, a, Y, n with h <= H - 1, n <= K, Y <= 2^S, G_2
# where G₂ fails
fact off_uniform: some(error_on_set > sqrt(S L/(2n))
  for h in 1..H-1 for s, a for n in 1..K for Y in 1..2^S)   with not G_2
# it is one of the sets
fact numbered: worst_set <= 2^S   for all h, s, a, n with h <= H
# the worst set
fact worst: indicator(member(worst_set,y)) = indicator(frequency(h,s,a,y,n) > chance(h,s,a,y))
  for all h, s, a, y, n with h <= H, 1 <= y <= S

# longer log term
fact long_level: iota = L + ln(S)
# Bernstein event
fact on_bernstein: error_on_state <= state_radius
  for all h, s, a, y, n with h <= H - 1, n <= K, G_3
# where G₃ fails
fact off_bernstein: some(error_on_state > state_radius
  for h in 1..H-1 for s, a for n in 1..K for y)   with not G_3
""")
