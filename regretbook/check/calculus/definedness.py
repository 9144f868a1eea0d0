"""Prove that a term is defined before it may be simplified.

Simplifying turns (√(x − 1))² into x − 1 and x/x into 1. Both are right only where the original
means something, so each radicand, logarithm and denominator is examined first, from the inside out.
"""

from collections.abc import Iterable, Mapping
from typing import Any

import sympy
from sympy import And, Eq, Ge, Gt, Le, Ne, Not, Or

from ..arithmetic.algebra import build, differentiate, is_whole, signs, substitute, total
from ..arithmetic.context import Context
from ..arithmetic.questions import Search
from ..arithmetic.tables import has_tables
from ..language.errors import NotProved, Refuted, Undecided
from ..language.terms import (
    BINDERS,
    FALSE,
    INFINITIES,
    KINKED,
    TRUE,
    Declared,
    Mean,
    Node,
    Table,
    Term,
    Variable,
    bound,
    free,
    opened,
    shape,
    wholeness,
)
from ..language.text import shown
from .integrals import integral, open_range
from .series import series


def legal_context(given: Iterable[Term], search: Search) -> Context:
    """Return the context of `given`, each of which must be defined wherever the others hold."""
    context, waiting = Context(search), list(given)
    while waiting:
        for condition in waiting:
            try:
                context = context.assuming(legal(condition, context))
            except NotProved as error:
                failure = error
            else:
                waiting.remove(condition)
                break
        else:
            raise Undecided(f"a hypothesis needs a hypothesis of its own: {failure}")
    return context


def legal(
    term: Term,
    context: Context,
    at: Mapping[Variable, Term] = {},
    smooth_in: frozenset[Variable] = frozenset(),
) -> Term:
    """Return `term` simplified, its calculus done, having proved it defined in `context`.

    `at` gives values, themselves legal, to some variables. Prove also that the term can be
    differentiated in the variables of `smooth_in`.
    """
    head, parts = shape(term)
    if not parts:
        return at.get(term, term)
    smooth = smooth_in and free(term) & smooth_in
    is_clear_of_0 = (
        head is sympy.Abs and smooth and context.proves(Ne, legal(parts[0], context, at), 0)
    )
    if smooth and head in (*KINKED, *BINDERS, sympy.factorial) and not is_clear_of_0:
        x = min(variable.declared.name for variable in smooth)
        raise Undecided(f"cannot differentiate {shown(term)} in {x}: take cases")
    if smooth and (head is Mean or isinstance(head, Table)):
        raise Undecided(f"cannot differentiate {shown(term)}: a table need not be smooth")
    if head is Mean:
        body, index, law = opened(term)
        return bound(Mean, legal(body, context, at), index, legal(law, context, at))
    if head is sympy.Piecewise:
        return _cases(term, context, at)
    if head in BINDERS:
        return _accumulation(term, context, at)
    if head is sympy.Derivative:
        body = legal(parts[0], context, smooth_in=smooth_in | {parts[1]})
        return legal(differentiate(body, parts[1]), context, at, smooth_in)
    if head is Declared:
        try:
            context.require(parts[1], lambda: "the index is as its symbol was declared")
        except Refuted:
            raise Undecided(
                f"the index in {shown(parts[0])} leaves the range that its symbol was declared "
                "with: use a symbol that has no sign, and is an integer only in a sum"
            ) from None
        return legal(parts[0], context, at)
    args = [legal(part, context, at, smooth_in) for part in parts]
    if head is sympy.Pow:
        _need_for_power(args[0], args[1], term, context, smooth=bool(smooth))
    elif head is sympy.log and signs(args[0]) != {1}:
        _need(Node(Gt, args[0], 0), term, context)
    elif head is sympy.asin:
        _need(Node(Gt if smooth else Ge, 1, args[0] ** 2), term, context)
    elif head is sympy.factorial:
        _need(Node(And, Node(Ge, args[0], 0), wholeness(args[0])), term, context)
    return build(head, *args)


def _need(condition: Term, term: Term, context: Context) -> None:
    context.require(
        condition,
        lambda: f"{shown(condition)}, as {shown(term)} needs",
        lambda: f"{shown(term)} is not defined",
    )


def _need_for_power(x: Term, exponent: Term, term: Term, context: Context, *, smooth: bool) -> None:
    if exponent.is_Integer:
        if exponent < 0 and 0 in signs(x):
            _need(Node(Ne, x, 0), term, context)
        return
    if signs(x) == {1}:
        return
    is_root = exponent.is_Rational and exponent > 0
    try:
        _need(Node(Ge if is_root and not smooth else Gt, x, 0), term, context)
    except Refuted:
        if exponent.is_Rational and not (is_root and smooth):
            raise
        # 0ⁿ and (−1)ⁿ have values, so only a point with no value refutes the claim.
        at_zero = Node(And, Node(Eq, x, 0), Node(Ge, exponent, 0))
        below_zero = Node(And, Node(Ne, x, 0), wholeness(exponent))
        _need(Node(Or, Node(Gt, x, 0), at_zero, below_zero), term, context)
        use = "differentiate" if smooth else "work with"
        raise Undecided(f"can {use} {shown(term)} only if its base is positive") from None


def _cases(term: Node, context: Context, at: Mapping[Variable, Term]) -> Term:
    parts: list[Term] = []
    for value, condition in zip(term.parts[::2], term.parts[1::2], strict=True):
        condition = legal(condition, context, at)
        parts += _in_case(value, condition, context, at), condition
        context = context.assuming(Node(Not, condition))
    if parts[-1] != TRUE:
        _need(FALSE, term, context)
    return build(sympy.Piecewise, *parts)


def _in_case(value: Term, condition: Term, context: Context, at: Mapping[Variable, Term]) -> Term:
    """A condition such as Eq(x, 10) eliminates x, but a counterexample must still give it."""
    case = context.assuming(condition)
    try:
        return legal(value, case, at)
    except Refuted as error:
        found = dict(error.counterexample)
        point = {Variable(symbol): x for symbol, x in found.items()}
        for variable in case.definitions.keys() - context.definitions.keys():
            if (x := substitute(case.definitions[variable], point)).is_Rational:
                found[variable.declared] = x
        raise Refuted(error.args[0], found) from None


def _accumulation(term: Node, context: Context, at: Mapping[Variable, Term]) -> Term:
    """Examine a sum or an integral over its whole range. All but a finite sum get closed forms."""
    body, index, *ends = opened(term)
    first, last = (legal(end, context, at) for end in ends)
    if first is sympy.oo or last is -sympy.oo:
        raise Undecided(f"write the limits of {shown(term)} in increasing order")
    finite = [end for end in (first, last) if end not in INFINITIES]
    if term.head is sympy.Sum:
        if len(finite) == 2:
            _need(Node(Le, first - 1, last), term, context)
        for end in finite:
            if not is_whole(end):
                _need(wholeness(end), term, context)
        pairs: Any = (first, index), (index, last)
        within = [Node(Le, *pair) for pair in pairs if not set(pair) & set(INFINITIES)]
    else:
        within = open_range(index, first, last, context)
    body = legal(body, context.assuming(*within), at)
    if term.head is sympy.Sum and len(finite) == 2:
        return total(body, index, first, last)
    if has_tables(body):
        raise Undecided(f"{shown(term)} has a table in it, so it must be a finite sum")
    try:
        close = series if term.head is sympy.Sum else integral
        return legal(substitute(close(body, index, first, last, context, legal), {}), context)
    except NotProved as error:  # That says nothing against the claim.
        raise error.within(f"found no certified closed form for {shown(term)}:") from None
