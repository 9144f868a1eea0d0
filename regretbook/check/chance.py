"""Random variables as tables whose last place is the outcome ω, which is not typeset.

`omega` is that outcome.
"""

from typing import Any

from sympy import Function, Piecewise, Symbol

from .display.printer import EXPECTATION
from .language.averages import average
from .language.expressions import Notation

omega = Symbol("omega", real=True)
#: The expectation over a whole run.
E = average("E", over=omega, tex=EXPECTATION)


def where(condition: Any, value: Any) -> Any:
    """Return `value` where the condition holds, and 0 elsewhere."""
    return Piecewise((value, condition), (0, True))


def indicator(event: Any) -> Any:
    """Return 1 if the event happens, and 0 if not."""
    return where(event, 1)


def P(event: Any) -> Any:
    """Return the event's probability, which is the expectation of its indicator."""
    return E(indicator(event))


class Random(Notation):
    """A table of random variables, declared as a symbol is. An ``event`` is 1 where it happens.

    In `tex`, #1, #2, … stand for the places. Calling the table adds the outcome as a last one.
    """

    def __init__(self, name: str, tex: str, **declared: bool):
        self.table = Function(name, tex=tex, real=True, **declared)
        self.table.hidden = 1

    def __call__(self, *place: Any) -> Any:
        return self.table(*place, omega)
