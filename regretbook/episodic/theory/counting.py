"""Counting visits, and the martingales that carry a sum from expectation to the real run."""

from collections.abc import Callable
from typing import Any

from sympy import Eq, Sum, Symbol, exp, sqrt

from ...check.chance import P as Pr
from ...check.chance import indicator, omega, where
from ...check.language.expressions import unevaluated
from ...symbols import H, K, L
from .notation import *

B = Symbol("B", positive=True)


def _sorted(name: str, f: Callable[[Any, Any, Any], Any]) -> Any:
    """A pair that is visited N times is met at the counts 0, …, N − 1, once each."""
    by_time = Sum(really(f(state(h), action(h), met(h))), episodes)
    by_pair = Sum(f(s, a, j), (j, 0, visits(*pair) - 1), actions, states)
    return fact(f"sorting {name}", Eq(by_time, by_pair), [h, omega], [h <= H])


def _transfer(name: str, charge: Charge, too_much: Any) -> Any:
    """The provisos say that the charge lies in [0, B] in every episode of every run."""
    return fact(name, Pr(too_much) <= exp(-L), [B], [charge.least >= 0, charge.greatest <= B])


with unevaluated():
    all_visits = fact(
        "K visits to a stage", Eq(Sum(visits(*pair), actions, states), K), [h, omega], [played]
    )
    few_in_all = fact("at most K in all", visits(*pair) <= K, [*pair, omega], [played])
    sorted_firsts = _sorted("first visits", lambda s, a, j: indicator(j < 1))
    sorted_roots = _sorted("inverse roots", lambda s, a, j: where(j >= 1, 1 / sqrt(j)))
    sorted_inverses = _sorted("inverses", lambda s, a, j: where(j >= 1, 1 / j))
    sorted_clips = _sorted(
        "clipped widths", lambda s, a, j: clip(width(j), floored_gap(h, s, a) / (4 * H))
    )
    azuma_basic, azuma_improved = (
        _transfer(f"Azuma–Hoeffding, {name}", charge, charge.drift > B * sqrt(K * L / 2))
        for name, charge in [("basic", basic_charge), ("improved", improved_charge)]
    )
    expected_clips = Sum(E_k(clipped_charge.Z), episodes)
    real_clips = Sum(really(clipped_charge.Z), episodes)
    multiplicative = _transfer(
        "multiplicative bound", clipped_charge, expected_clips > e / (e - 1) * (real_clips + B * L)
    )
