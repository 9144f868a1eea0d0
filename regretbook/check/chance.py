"""Random variables as tables whose last place is the outcome ω, which is not typeset.

`omega` is that outcome. A run is a sequence of draws: `E_k` averages over `path`, the k-th draw,
given all that came before it, and `really` puts in the draw that was made.
"""

from typing import Any

from sympy import Add, Basic, Eq, Function, Piecewise, Symbol, symbols

from .display.printer import EXPECTATION
from .language.averages import average
from .language.expressions import Elsewhere, Notation, unevaluated

omega, path = symbols("omega path", real=True)
k = Symbol("k", positive=True, integer=True)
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


class Adapted(Notation):
    """A table whose entries are functions of the next draw and of the outcome."""

    def __init__(self, name: str, tex: str, **declared: bool):
        self.table = Function(name, tex=tex, real=True, **declared)
        self.table.hidden = 2

    def __call__(self, *place: Any) -> Any:
        return self.table(*place, path, omega)


next_draw = average("E_k", over=path, tex=r"\mathbb{E}_{#1}#0")
next_draw.table.hidden = 2
draw = Random("draw", r"\text{draw } #1")


def E_k(f: Any, step: Any = k) -> Any:
    """Return the mean of f over the draw of that step, given all that came before it."""
    return next_draw(f, step, omega)


def really(formula: Any, step: Any = k) -> Any:
    """Put in the draw that was made at that step."""
    with unevaluated():
        return formula.xreplace({path: draw(step)})


# A quantity is a function of some draws if it keeps its value when all the others are forgotten.
# It does so too when fewer are forgotten, and these say how many fewer.
spare = symbols("spare_before spare_after", nonnegative=True, integer=True)
#: What a statement is for all of, without its being said.
UNSAID = omega, path, *spare
past = Random("past", r"\omega_{<#1}")
parts = Random("parts", r"\omega_{#1:#2}")


def known(quantity: Any, step: Any) -> Basic:
    """Return that it is known before that step. A function of `path` is then known after it."""
    return _kept(quantity, past(_plus(step, spare[1])))


def depends_only_on(quantity: Any, first: Any, last: Any) -> Basic:
    """Return that it is a function of those independent parts of the outcome."""
    return _kept(quantity, parts(_plus(first, -spare[0]), _plus(last, spare[1])))


def independent(quantity: Any, index: Any) -> Basic:
    """Return that it has a part of the outcome to itself, which makes a sequence independent."""
    return depends_only_on(quantity, index, index)


def _plus(bound: Any, more: Basic) -> Basic:
    return Add(bound, more, evaluate=False)


def _kept(quantity: Any, forgetful: Any) -> Basic:
    return Basic.__new__(Eq, quantity, Elsewhere(quantity, omega, forgetful))
