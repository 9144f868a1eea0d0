"""Concentration, for σ-subgaussian rewards."""

from sympy import Sum, exp

from ...check.chance import P
from ...check.language.expressions import unevaluated
from ...symbols import T, n, sigma
from .notation import *

with unevaluated():
    _tail = exp(-n * x**2 / (2 * sigma**2))
    hoeffding_above = fact(
        "Hoeffding, upper tail",
        P(mu_hat(a, n) - mu(a) >= x) <= _tail,
        [a, n, x],
        [*any_arm, x >= 0],
    )
    hoeffding_below = fact(
        "Hoeffding, lower tail",
        P(mu(a) - mu_hat(a, n) >= x) <= _tail,
        [a, n, x],
        [*any_arm, x >= 0],
    )
    union_bound = fact(
        "union bound", P(lowest_U() < mu_star) <= Sum(P(U(a_star, n) < mu_star), (n, 1, T))
    )
