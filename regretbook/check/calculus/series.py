"""Closed forms of sums: from a table of series, or by telescoping. Each condition is proved."""

from collections.abc import Iterator
from contextlib import suppress

import sympy
from sympy import Eq, Ge, Le, Lt

from ..arithmetic.algebra import build, differentiate, is_whole, power, substitute, summands, total
from ..arithmetic.context import Context
from ..language.errors import NotProved, Undecided
from ..language.terms import Node, Term, Variable, bound, free, fresh, opened, shape, subterms
from .integrals import Legal
from .limits import Limits


class NotInTable(Exception):
    pass


def series(f: Term, k: Variable, first: Term, last: Term, context: Context, legal: Legal) -> Term:
    """Return the sum of `f`, which is defined on the whole range, when an end is infinite."""
    if first is -sympy.oo:
        middle = sympy.S.NegativeOne if last is sympy.oo else last
        lower = series(substitute(f, {k: -k}), k, -middle, sympy.oo, context, legal)
        return lower + series(f, k, middle + 1, last, context, legal) if middle != last else lower
    within, known, rest = context.assuming(Node(Le, first, k)), sympy.S.Zero, sympy.S.Zero
    for part in _partial_fractions(f, k, within, legal):
        try:
            known += _from_table(part, k, first, context)
        except NotInTable:
            rest += part
    t = fresh(k, positive=True)
    for G in _antidifferences(rest, k, within, legal):
        with suppress(NotProved):
            return (
                known + Limits(t, context).of(substitute(G, {k: t})) - legal(G, context, {k: first})
            )
    raise Undecided("under these hypotheses, no rule shows that it converges")


def with_sums_closed(term: Term, context: Context, legal: Legal) -> Term:
    """Take finite sums apart by linearity, and replace those that telescope."""
    head, parts = shape(term)
    if head is sympy.Piecewise or not any(shape(p)[0] is sympy.Sum for p in subterms(term)):
        return term
    if head is not sympy.Sum:
        return build(head, *(with_sums_closed(part, context, legal) for part in parts))
    f, k, first, last = opened(term)
    within = context.assuming(Node(Le, first, k), Node(Le, k, last))
    f = with_sums_closed(f, within, legal)
    for G in _antidifferences(f, k, within, legal):
        with suppress(NotProved):
            return legal(G, context, {k: last + 1}) - legal(G, context, {k: first})
    result = sympy.S.Zero
    if first.is_Integer and -10 < first < 10 and first != 1:  # Start at 1, to match other sums.
        low, high = sorted([first, sympy.S.One])
        with suppress(NotProved):
            ends = legal(bound(sympy.Sum, f, k, low, high - 1), context) * (1 if first < 1 else -1)
            from_one = legal(bound(sympy.Sum, f, k, sympy.S.One, last), context)
            return with_sums_closed(from_one, context, legal) + ends
    try:
        for summand in summands(f):
            c, moving = _split(summand, k)
            rest = total(sympy.Mul(*moving), k, first, last) if moving else last - first + 1
            result += legal(c, context) * legal(rest, context)
    except NotProved:  # If the sum is empty, a constant factor may have no value.
        return term
    return result


def _partial_fractions(f: Term, k: Variable, within: Context, legal: Legal) -> list[Term]:
    """Return terms that add up to `f`."""
    parts = []
    for summand in summands(f):
        c, moving = _split(summand, k)
        rational, others = sympy.sift(
            moving, lambda x: _polynomial(1 / x, k) or _polynomial(x, k), binary=True
        )
        ratio = sympy.Mul(*rational)
        if free(ratio) == {k} and not _polynomial(ratio, k):
            for guess in within.search.partial_fractions(ratio, k, within):
                with suppress(NotProved):
                    if within.proves(Eq, apart := legal(guess, within), ratio):
                        ratio = apart
        parts += [sympy.Mul(c, *others, each) for each in sympy.Add.make_args(ratio)]
    return parts


def _antidifferences(f: Term, k: Variable, within: Context, legal: Legal) -> Iterator[Term]:
    """Yield terms G, defined at each k in the range and at k + 1, with G(k + 1) − G(k) = f(k)."""
    for guess in within.search.antidifferences(f, k, within):
        try:
            G = legal(guess, within)
            if within.proves(Eq, legal(G, within, {k: k + 1}) - G, f):
                yield G
        except NotProved:
            continue


def _split(product: Term, k: Variable) -> tuple[Term, list[Term]]:
    fixed, moving = sympy.sift(
        sympy.Mul.make_args(product), lambda f: k not in free(f), binary=True
    )
    return sympy.Mul(*fixed), moving


def _from_table(f: Term, k: Variable, first: Term, context: Context) -> Term:
    """Sum p(k) · xᵏ · w(k + d) from `first` on, for a polynomial p, x > 0, and a weight w."""
    p, x, denominators = _factors(f, k)
    z, j = fresh(k, positive=True), fresh(k, integer=True)
    below, s = denominators[0] if denominators else (k - first, 0)
    is_factorial = shape(below)[0] is sympy.factorial
    line = _line(below.parts[0] if is_factorial else below, k)
    if len(denominators) > 1 or line is None or not line[0].is_Rational:
        raise NotInTable
    slope, d = line[0], line[1] / line[0]

    # `generating` is Σ w(j) zʲ, from j = `start`.
    if is_factorial and s == slope == 1:
        start, w, generating = 0, 1 / Node(sympy.factorial, j), sympy.exp(z)
    elif is_factorial:
        raise NotInTable
    elif s in range(2, 41, 2) and x == 1 and k not in free(p):
        return p / slope**s * _even_zeta(s, first + d, j, context)
    elif s == 0 and context.proves(Lt, x, 1):
        start, w, generating = 0, sympy.S.One, 1 / (1 - z)
    elif s == 1 and context.proves(Lt, x, 1):
        start, w, generating = 1, 1 / (slope * j), -sympy.log(1 - z) / slope
    else:
        raise NotInTable
    if not (is_whole(first + d) and context.proves(Ge, first + d, start)):
        raise NotInTable

    p = substitute(p, {k: j - d}) * power(x, -d)
    result = sympy.S.Zero
    for coefficient in reversed(sympy.Poly(p, j, domain="EX").all_coeffs()):
        result += coefficient * substitute(generating, {z: x})
        generating = z * differentiate(generating, z)  # That multiplies term j by j.
    return result - total(substitute(p * power(x, j) * w, {}), j, sympy.S(start), first + d - 1)


def _factors(f: Term, k: Variable) -> tuple[Term, Term, list[tuple[Term, Term]]]:
    """Write `f` as p(k) · xᵏ, over powers bˢ. Return p, x, and the pairs (b, s)."""
    p, moving = _split(f, k)
    x, denominators = sympy.S.One, []
    for factor in moving:
        base, exponent = factor.as_base_exp()
        if _polynomial(factor, k):
            p *= factor
        elif k not in free(base) and (line := _line(exponent, k)):
            x, p = x * power(base, line[0]), p * power(base, line[1])
        else:
            denominators.append((base, -exponent))
    return p, x, denominators


def _even_zeta(s: Term, first: Term, j: Variable, context: Context) -> Term:
    """Return Σ 1/yˢ over y = first, first + 1, …, which are positive integers or halves."""
    for offset, scale in (0, 1), (sympy.S.Half, 2**s - 1):
        if is_whole(first + offset) and context.proves(Ge, first + offset, 1):
            before = total((j - offset) ** -s, j, sympy.S.One, first + offset - 1)
            return scale * sympy.zeta(s) - before
    raise NotInTable


def _polynomial(term: Term, k: Variable) -> bool:
    hidden = any(isinstance(part, Node) and k in free(part) for part in subterms(term))
    return not hidden and term.is_polynomial(k) is True


def _line(term: Term, k: Variable) -> tuple[Term, Term] | None:
    """Return (a, b) if `term` is a·k + b."""
    if not _polynomial(term, k) or k in free(slope := differentiate(term, k)) or slope == 0:
        return None
    return slope, substitute(term, {k: sympy.S.Zero})
