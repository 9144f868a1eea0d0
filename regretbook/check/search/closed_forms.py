"""Ask sympy for closed forms. Nothing that it says is believed: the caller has to prove it."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import sympy
from sympy import Basic

from ..arithmetic.algebra import SPECIAL
from ..arithmetic.context import Context
from ..language.errors import NotProved
from ..language.expressions import parse, to_sympy
from ..language.terms import Term, Variable, variables

Legal = Callable[..., Term]  # `domain.legal`, which in turn calls on the closed forms


def guesses(
    ask: Callable[..., Any], term: Term, x: Variable, context: Context, legal: Legal
) -> Iterator[Term]:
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
