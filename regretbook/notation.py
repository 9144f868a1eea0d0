"""Ways to write a theory's notation."""

from collections.abc import Callable
from typing import Any

from sympy import Eq, Function, Piecewise, Symbol, symbols

from . import check
from .check.chance import Random, indicator
from .check.language.expressions import unevaluated


def real_table(name: str, tex: str, **declared: bool) -> Any:
    """Return an unknown function with real values, declared as a symbol is."""
    return Function(name, tex=tex, real=True, **declared)


def random_event(name: str) -> Any:
    """Return the condition that the event with this name happens."""
    return Eq(Random(name, name, event=True)(), 1)


def defined(name: str, tex: str, places: list[Symbol], formula: Callable[[], Any]) -> Any:
    """Return a function of `places` that displays as `tex`, and means `formula()`."""
    with unevaluated():
        body = formula()

    def definition(*values: Any) -> Any:
        return body.xreplace(dict(zip(places, values, strict=True)))

    function = check.named(name, definition)
    function.tex = tex if "#" in tex else f"{tex}#0"
    function.is_fixed = True
    return function


_x, _n = symbols("x n", real=True)
#: xⁿ for x ≥ 0 and n ≥ 0, with 0⁰ = 1. The checker's own powers need a positive base.
power = defined(
    "power", "#1^{#2}", [_x, _n], lambda: Piecewise((_x**_n, _x > 0), (indicator(Eq(_n, 0)), True))
)
