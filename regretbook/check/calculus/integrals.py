"""Integrals, by the fundamental theorem of calculus.

A guess at an antiderivative counts once we have proved that it is smooth inside the range, that
its derivative there is the integrand, and that it has a finite value or limit at each end.
"""

from collections.abc import Callable
from contextlib import suppress

import sympy
from sympy import And, Eq, Ge, Le, Lt, Not, Or

from ..arithmetic.algebra import SPECIAL, build, differentiate, substitute
from ..arithmetic.context import Context
from ..language.errors import NotProved, Undecided
from ..language.terms import (
    INFINITIES,
    Node,
    Term,
    Variable,
    free,
    fresh,
    shape,
    subterms,
)
from .limits import Limits

Legal = Callable[..., Term]  # `definedness.legal`, which in turn calls on the closed forms


def open_range(x: Variable, a: Term, b: Term, context: Context) -> list[Term]:
    """Return conditions that put `x` strictly between `a` and `b`, whichever is the larger."""
    up, down = (
        [Node(Lt, *p) for p in [(c, x), (x, d)] if _are_finite(*p)] for c, d in [(a, b), (b, a)]
    )
    if _in_order(Le, a, b, context):
        return up
    return [Node(Or, Node(And, *up), Node(And, *down))]


def integral(f: Term, x: Variable, a: Term, b: Term, context: Context, legal: Legal) -> Term:
    """Return the integral from `a` to `b` of `f`, which is defined between them."""
    pieces = [(a, b)]
    if _in_order(Le, a, b, context):
        for guess in context.search.kinks(f, x, context):  # Any points would be correct.
            with suppress(NotProved):
                if x not in free(c := legal(guess, context)):
                    pieces = [part for piece in pieces for part in _cut(*piece, c, context)]
    elif _in_order(Le, b, a, context):
        return -integral(f, x, b, a, context, legal)
    values = (_smooth_piece(f, x, *piece, context, legal) for piece in pieces)
    return _without_special_functions(sympy.Add(*values))


def _cut(a: Term, b: Term, c: Term, context: Context) -> list[tuple[Term, Term]]:
    """Split [a, b] at its nearest point to c."""
    if _in_order(Le, c, a, context) or _in_order(Le, b, c, context):
        return [(a, b)]
    c = c if _in_order(Le, a, c, context) else build(sympy.Max, a, c)
    c = c if _in_order(Le, c, b, context) else build(sympy.Min, b, c)
    return [(a, c), (c, b)]


def _are_finite(*ends: Term) -> bool:
    return not set(ends) & set(INFINITIES)


def _in_order(head: type, a: Term, b: Term, context: Context) -> bool:
    return context.proves(head, a, b) if _are_finite(a, b) else a is -sympy.oo or b is sympy.oo


def _smooth_piece(f: Term, x: Variable, a: Term, b: Term, context: Context, legal: Legal) -> Term:
    within = context.assuming(*open_range(x, a, b, context))
    f, failure = _branch_in_force(f, x, within), "no antiderivative is proved on the whole range"
    for guess in context.search.antiderivatives(f, x, within):
        try:
            F = legal(guess, within, smooth_in=frozenset([x]))
        except NotProved:
            continue
        if within.proves(Eq, differentiate(F, x), f):
            try:
                upper = _at_end(F, x, b, a, -1, context, legal)
                return upper - _at_end(F, x, a, b, 1, context, legal)
            except Undecided as error:
                failure = str(error)
    raise Undecided(failure)


def _at_end(
    F: Term, x: Variable, end: Term, other: Term, inward: int, context: Context, legal: Legal
) -> Term:
    """A smooth term is continuous wherever it is defined. Elsewhere, take a limit."""
    t = fresh(x, positive=True)
    if not _are_finite(end):
        return Limits(t, context).of(substitute(F, {x: -inward * t}))
    with suppress(NotProved):
        return legal(F, context, {x: end})
    if not _in_order(Lt, inward * end, inward * other, context):
        raise Undecided("an improper integral needs its lower limit to be below its upper one")
    return Limits(t, context).of(substitute(F, {x: end + inward / t}))


def _branch_in_force(f: Term, x: Variable, within: Context) -> Term:
    """Replace each kinked function of `x` by the one formula that it follows on this range."""
    head, parts = shape(f)
    if x not in free(f) or not parts or head is sympy.Sum:
        return f
    if head is sympy.Piecewise:
        for value, condition in zip(parts[::2], parts[1::2], strict=True):
            if within.question(condition).is_quickly_proved():
                return _branch_in_force(value, x, within)
            if not within.proves(Not, condition):
                return f
    parts = tuple(_branch_in_force(part, x, within) for part in parts)
    if head in (sympy.Abs, sympy.Max, sympy.Min):
        options = (parts[0], -parts[0]) if head is sympy.Abs else parts
        for option in options:
            if all(within.proves(Le if head is sympy.Min else Ge, option, o) for o in options):
                return option
    return build(head, *parts)


def _without_special_functions(term: Term) -> Term:
    """Use the few exact values, such as arctan 1 = π/4. The checker knows nothing else of them."""
    values = {Node(sympy.erf, 0): sympy.S.Zero}
    for angle in (sympy.pi * twelfths / 12 for twelfths in (0, 2, 3, 4, 6, -2, -3, -4, -6)):
        values |= {
            Node(sympy.asin, sympy.sin(angle)): angle,
            Node(sympy.atan, sympy.tan(angle)): angle,
        }
    term = term.xreplace(values)
    if left := [part for part in subterms(term) if shape(part)[0] in SPECIAL]:
        raise Undecided(f"the checker has no facts about {left[0].head.__name__}")
    return term
