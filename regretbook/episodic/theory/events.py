"""The three good events. Each says that an error is small at every pair and count."""

from typing import Any

from sympy import Abs, Eq, Max, Sum, Symbol, exp, log, sqrt

from ...check.chance import P as Pr
from ...check.chance import Random, omega
from ...check.language.expressions import unevaluated
from ...symbols import H, K, L, S, iota, n
from .notation import *

x = Symbol("x", nonnegative=True)
V_set = Symbol("Y", positive=True, integer=True)  # numbers the sets of states


def _event(name: str, tex: str) -> Any:
    return Eq(Random(name, tex, event=True)(), 1)


def everywhere(term: Any) -> Any:
    """Sum over every count, and every pair before the last stage."""
    return Sum(term, (n, 1, K), actions, states, (h, 1, H - 1))


with unevaluated():
    G_optimism = _event("G_optimism", "G_1")
    G_uniform = _event("G_uniform", "G_2")
    G_bernstein = _event("G_bernstein", "G_3")
    _covered = [h <= H - 1, n <= K]

    error_on_V_star = defined(
        "error_on_V_star",
        r"\left|(\hat P_{#1,#4} - P_{#1}) V^*_{#1+1}(#2,#3)\right|",
        [*pair, n, omega],
        lambda: Abs(sample(V_star(h + 1, y), *pair, n, omega) - P(V_star(h + 1, y), *pair)),
    )(*pair, n, omega)
    radius = H * sqrt(L / (2 * n))
    on_optimism = fact(
        "optimism event", error_on_V_star <= radius, [*pair, n, omega], [*_covered, G_optimism]
    )
    union_optimism = fact(
        "union bound for G₁", Pr(fails(G_optimism)) <= everywhere(Pr(error_on_V_star > radius))
    )
    hoeffding_values = fact(
        "Hoeffding for V*",
        Pr(error_on_V_star > x) <= 2 * exp(-2 * n * x**2 / H**2),
        [*pair, n, x],
        _covered,
    )

    #: How much too often a set of next states came up.
    error_on_set = Random("error_on_set", r"(\hat P_{#1,#5} - P_{#1})(#4)")(*pair, V_set, n)
    set_radius = sqrt(S * L / (2 * n))
    on_uniform = fact(
        "uniform event",
        Sum(Max(frequency(*pair, y, n) - chance(*pair, y), 0), (y, 1, S)) <= set_radius,
        [*pair, n, omega],
        [*_covered, G_uniform],
    )
    union_uniform = fact(
        "union bound for G₂",
        Pr(fails(G_uniform)) <= everywhere(Sum(Pr(error_on_set > set_radius), (V_set, 1, 2**S))),
    )
    hoeffding_sets = fact(
        "Hoeffding for a set",
        Pr(error_on_set > x) <= exp(-2 * n * x**2),
        [*pair, V_set, n, x],
        _covered,
    )

    long_level = fact("longer log term", Eq(iota, L + log(S)))
    error_on_state = Abs(frequency(*pair, y, n) - chance(*pair, y))
    state_radius = sqrt(2 * chance(*pair, y) * iota / n) + 2 * iota / (3 * n)
    on_bernstein = fact(
        "Bernstein event",
        error_on_state <= state_radius,
        [*pair, y, n, omega],
        [*_covered, G_bernstein],
    )
    union_bernstein = fact(
        "union bound for G₃",
        Pr(fails(G_bernstein)) <= everywhere(Sum(Pr(error_on_state > state_radius), (y, 1, S))),
    )
    bernstein = fact(
        "Bernstein's inequality",
        Pr(error_on_state > state_radius) <= 2 * exp(-iota),
        [*pair, y, n],
        _covered,
    )
