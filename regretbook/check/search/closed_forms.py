"""Ask sympy for closed forms. Nothing that it says is believed: the caller has to prove it."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations
from typing import Any

import sympy
from sympy import Basic
from sympy.concrete.gosper import gosper_term

from ..arithmetic.algebra import SPECIAL
from ..arithmetic.context import Context
from ..calculus.definedness import legal
from ..language.errors import NotProved
from ..language.expressions import parse, to_sympy
from ..language.terms import COMPARISONS, Term, Variable, free, shape, subterms, variables
from . import effort

INTEGRATORS = sympy.integrate, partial(sympy.integrate, manual=True)


def antiderivatives(f: Term, x: Variable, context: Context) -> Iterator[Term]:
    for integrate in INTEGRATORS:
        yield from _guesses(integrate, f, x, context)


def antidifferences(f: Term, k: Variable, context: Context) -> Iterator[Term]:
    return _guesses(_partial_sums, f, k, context)


def partial_fractions(f: Term, k: Variable, context: Context) -> Iterator[Term]:
    return _guesses(sympy.apart, f, k, context)


def kinks(f: Term, x: Variable, context: Context) -> Iterator[Term]:
    """Guess where `f` changes from one formula to another."""
    found: list[Term] = []
    for part in subterms(f):
        head, parts = shape(part)
        if head in (sympy.Abs, sympy.Max, sympy.Min, *COMPARISONS) and x in free(part):
            for left, right in combinations((*parts, 0) if head is sympy.Abs else parts, 2):
                found += _guesses(sympy.solve, left - right, x, context)
    return iter(dict.fromkeys(found))


def _partial_sums(summand: Basic, symbol: Basic) -> list[Basic]:
    if summand == 0:
        return [summand]
    whole = sympy.together(summand)
    if whole.is_rational_function(symbol) and (ratio := gosper_term(whole, symbol)) is not None:
        return [sympy.factor(ratio * summand)]
    j = sympy.Dummy(integer=True, positive=True)
    start = sympy.Dummy(integer=True, positive=True)
    total = sympy.piecewise_fold(sympy.summation(summand.subs(symbol, j), (j, start, symbol - 1)))
    branches = [case.expr for case in total.args] if total.is_Piecewise else [total]
    return [sympy.expand(b, log=False).as_independent(start, as_Add=True)[0] for b in branches]


def _guesses(ask: Callable[..., Any], term: Term, x: Variable, context: Context) -> Iterator[Term]:
    """Yield each case of `ask(term, x)`, not yet proved legal."""
    scope = {variable.declared: variable for variable in variables([term])}
    sign = {"positive": True} if context.proves(sympy.Gt, x, 0) else {"real": True}
    symbol = sympy.Symbol("variable of the guess", **sign)
    scope[symbol] = x

    def read(expr: Basic) -> Term:
        return parse(expr, scope, also=tuple(SPECIAL))

    def real_log(argument: Basic) -> Basic:
        """sympy integrates 1/(1 − x) to −ln(x − 1), wherever x is."""
        with suppress(NotProved):
            if context.proves(sympy.Lt, legal(read(argument), context), 0):
                return sympy.log(-argument)
        return sympy.log(argument)

    for answer in _answers(ask, term, x, symbol):
        with suppress(NotProved):
            yield read(answer.replace(sympy.log, real_log))


def _answers(ask: Callable[..., Any], term: Term, x: Variable, symbol: Basic) -> list[Basic]:
    effort.spend(effort.CLOSED_FORM)
    try:
        found = sympy.flatten([ask(to_sympy(term).subs(x.declared, symbol), symbol)])
        folded = [sympy.piecewise_fold(sympy.expand_func(answer)) for answer in found]
        cases = [[c.expr for c in f.args] if f.is_Piecewise else [f] for f in folded]
        inverses = sympy.asinh, sympy.acosh, sympy.atanh, sympy.acoth
        return [
            case.rewrite(sympy.erfc, sympy.erf).rewrite(inverses, sympy.log)
            for case in sympy.flatten(cases)
        ]
    except Exception:  # sympy has many ways to say that it does not know.
        return []
