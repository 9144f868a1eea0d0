"""Prove steps of algebra for all values of their symbols.

A check returns a claim that displays as mathematics, or raises `Refuted` with a confirmed
counterexample, or raises `Undecided`. Symbols range over the reals, within their declared
assumptions. State claims inside `as_written`, or sympy rewrites them before they are checked.

>>> from sympy import Symbol, log
>>> from regretbook import check
>>> K = Symbol("K", positive=True)
>>> with check.as_written(given=[K >= 3]):
...     claim = check.at_most(1 + log(K), 2 * log(K))
>>> claim
Proved: 1 + log(K) <= 2*log(K), for K >= 3
"""

from .front.blocks import as_written
from .front.calls import at_most, chain, equal, prove, refute
from .front.facts import backward_induction, fact
from .front.splitting import cases, termwise
from .kernel.moves import chord, derivative, induction, tangent
from .language.averages import average
from .language.errors import NotProved, Refuted, Undecided
from .language.expressions import named

__all__ = [
    "NotProved",
    "Refuted",
    "Undecided",
    "as_written",
    "at_most",
    "average",
    "backward_induction",
    "cases",
    "chain",
    "chord",
    "derivative",
    "equal",
    "fact",
    "induction",
    "named",
    "prove",
    "refute",
    "tangent",
    "termwise",
]
