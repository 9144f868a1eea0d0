"""Simplify terms, by rules that are few enough to read.

Each rule gives a term that is defined wherever the old one is, and equal to it there. sympy
collects sums and products. It knows no signs, so every rule that needs one is here.
"""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache, reduce
from typing import Any

import sympy

from ..language.errors import Undecided
from ..language.terms import (
    INFINITIES,
    TRUE,
    Mean,
    Node,
    Table,
    Term,
    Variable,
    bound,
    free,
    in_order,
    opened,
    shape,
    sign_of,
)
from .intervals import LONGEST_NUMBER, Inconclusive, enclose, holds

LONGEST_WRITTEN_SUM = 50
LARGEST_FACTORIAL = 5000
# The value of 1/0 in a case that never arises. Nothing is known about it.
UNDEFINED = Variable(sympy.Symbol("undefined"), 0)

ANY = frozenset([-1, 0, 1])
DECLARED = {
    None: ANY,
    "positive": {1},
    "negative": {-1},
    "nonnegative": {0, 1},
    "nonpositive": {-1, 0},
    "nonzero": {-1, 1},
}


@lru_cache(maxsize=4096)
def signs(term: Term) -> frozenset[int]:
    """Return the signs that `term` can have where it is defined, as far as its form shows."""
    if isinstance(term, Variable):
        return frozenset(DECLARED[sign_of(term.declared)])
    if not free(term):
        with suppress(Inconclusive):
            low, high = enclose(term, {})
            return frozenset(
                s for s, can in [(-1, low < 0), (0, low <= 0 <= high), (1, high > 0)] if can
            )
    head, parts = shape(term)
    if isinstance(head, Table):
        return frozenset(DECLARED[sign_of(head.declared)])
    if head in (sympy.Sum, Mean):
        may_be_empty = head is sympy.Sum and signs(parts[3] - parts[2] + 1) != {1}
        return _signs_of_sum(signs(parts[0]), signs(parts[0])) | ({0} if may_be_empty else set())
    if head is sympy.Add:
        return reduce(_signs_of_sum, map(signs, parts))
    if head is sympy.Mul:
        return reduce(lambda x, y: frozenset(a * b for a in x for b in y), map(signs, parts))
    if head is sympy.Piecewise:
        return frozenset().union(*map(signs, parts[::2]))
    if head in (sympy.exp, sympy.factorial):
        return frozenset([1])
    if head is sympy.Abs:
        return frozenset(map(abs, signs(parts[0])))
    if head in (sympy.Max, sympy.Min):
        pick = max if head is sympy.Max else min
        return reduce(lambda x, y: frozenset(pick(a, b) for a in x for b in y), map(signs, parts))
    if head is sympy.Pow:
        base, exponent = parts
        if not exponent.is_Rational:
            return frozenset([1])
        odd = exponent.is_Integer and exponent.p % 2
        return frozenset(s if odd else abs(s) for s in signs(base) if s or exponent.p > 0) or ANY
    return ANY


def _signs_of_sum(x: frozenset[int], y: frozenset[int]) -> frozenset[int]:
    if any(a * b < 0 for a in x for b in y):
        return ANY
    return frozenset(a or b for a in x for b in y)


def is_whole(term: Term) -> bool:
    """Return True only if `term` is an integer wherever it is defined."""
    if isinstance(term, Variable):
        return bool(term.declared.is_integer)
    head, parts = shape(term)
    if isinstance(head, Table):
        return bool(head.declared.is_integer)
    if head in (sympy.Add, sympy.Mul, sympy.Abs, sympy.Max, sympy.Min):
        return all(map(is_whole, parts))
    if head is sympy.Piecewise:
        return all(map(is_whole, parts[::2]))
    if head is sympy.Sum:
        return is_whole(parts[0]) and not set(parts) & set(INFINITIES)
    if head is sympy.Pow:
        return all(map(is_whole, parts)) and -1 not in signs(parts[1])
    return bool(term.is_Integer) or head in (sympy.floor, sympy.ceiling, sympy.factorial)


def power(base: Term, exponent: Term) -> Term:
    """Unless the exponent is an integer, the base may be taken to be at least 0."""
    if exponent.is_Rational:
        size = sum(math.log2(abs(n.p) * n.q) for n in _numbers_raised(base) if n)
        if size * abs(exponent.p) > LONGEST_NUMBER * exponent.q:
            raise Undecided(
                f"a power has too many digits to work out: over {LONGEST_NUMBER:,} bits"
            )
    if base == 0 and not (exponent.is_Rational and exponent.p >= 0):
        return UNDEFINED
    if exponent.is_Integer:
        return base**exponent
    if signs(base) == {-1}:
        return UNDEFINED
    if isinstance(base, sympy.exp):
        return sympy.exp(base.args[0] * exponent)
    if base.is_Pow:
        is_even = base.exp.is_Integer and base.exp.p % 2 == 0
        return power(_abs(base.base) if is_even else base.base, base.exp * exponent)
    if base.is_Mul and exponent.is_Rational:  # √(xy) = √x √y if x > 0, or if x, y ≥ 0.
        allowed = {1} if any(-1 in signs(factor) for factor in base.args) else {0, 1}
        apart, rest = sympy.sift(base.args, lambda f: signs(f) <= allowed, binary=True)
        if apart:
            return sympy.Mul(*(power(f, exponent) for f in [*apart, sympy.Mul(*rest)]))
    return base**exponent


def _numbers_raised(base: Term) -> list[Any]:
    """The numbers that sympy multiplies out when it raises `base` to a power."""
    roots = (factor.as_base_exp()[0] for factor in sympy.Mul.make_args(base))
    return [root for root in roots if root.is_Rational]


def _exp(x: Term) -> Term:
    """exp(c ln b) is the power b^c, which `power` has to see first."""
    factors, rest = [], []
    for summand in sympy.Add.make_args(x):
        c, other = summand.as_coeff_Mul()
        if isinstance(other, sympy.log):
            factors.append(power(other.args[0], c))
        else:
            rest.append(summand)
    return sympy.Mul(*factors, sympy.exp(sympy.Add(*rest)))


def _log(x: Term) -> Term:
    if 1 not in signs(x):
        return UNDEFINED
    return x.args[0] if isinstance(x, sympy.exp) else sympy.log(x)


def _abs(x: Term) -> Term:
    if len(signs(x) - {0}) < 2:
        return -x if -1 in signs(x) else x
    if x.is_Mul:
        return sympy.Mul(*map(_abs, x.args))
    return in_order(sympy.Abs, x)


def _extreme(head: Any, *parts: Term) -> Term:
    behind = -1 if head is sympy.Max else 1
    kept: list[Term] = []
    for new in parts:
        if all(-behind in signs(new - old) for old in kept):
            kept = [old for old in kept if -behind in signs(old - new)] + [new]
    return kept[0] if len(kept) == 1 else in_order(head, *kept)


def _rounded(head: Any, x: Term) -> Term:
    whole, rest = sympy.sift(sympy.Add.make_args(x), is_whole, binary=True)
    node = Node(head, sympy.Add(*rest))
    if not free(node):
        with suppress(Inconclusive):
            low, high = enclose(node, {})
            node = sympy.Integer(int(low)) if low == high else node
    return sympy.Add(*whole, node)


def _factorial(x: Term) -> Term:
    if x.is_Integer and 0 <= x.p <= LARGEST_FACTORIAL:
        return sympy.Integer(math.factorial(x.p))
    return Node(sympy.factorial, x)


def _cases(*parts: Term) -> Term:
    """The last case is the one that is left, whatever its condition."""
    kept: list[Term] = []
    for value, condition in zip(parts[::2], parts[1::2], strict=True):
        verdict = holds(condition, {})
        if verdict is not False:
            kept += value, condition
        if verdict:
            break
    if len(kept) <= 2:
        return kept[0] if kept else UNDEFINED
    kept[1::2] = map(_standard, kept[1::2])
    return Node(sympy.Piecewise, *kept[:-1], TRUE)


def _standard(condition: Term) -> Term:
    """Give X > r, r < X, −X < −r and not X ≤ r one form, so that their chances are one unknown."""
    head, parts = shape(condition)
    if head is sympy.Not and (inner := shape(parts[0])[0]) in _OPPOSITE:
        head, parts = _OPPOSITE[inner], shape(parts[0])[1]
    if head not in _OPPOSITE:
        return in_order(head, *map(_standard, parts))
    if head in (sympy.Gt, sympy.Ge):
        head, parts = sympy.Lt if head is sympy.Gt else sympy.Le, parts[::-1]
    terms = sympy.Add.make_args(parts[0] - parts[1])
    right, left = sympy.sift(terms, lambda x: bool(x.as_coeff_Mul()[0] < 0), binary=True)
    return in_order(head, sympy.Add(*left), -sympy.Add(*right))


_OPPOSITE = {sympy.Eq: sympy.Ne, sympy.Lt: sympy.Ge, sympy.Le: sympy.Gt}
_OPPOSITE |= {opposite: head for head, opposite in _OPPOSITE.items()}


def total(body: Term, index: Variable, first: Term, last: Term) -> Term:
    """Return a finite sum, written out if it is short."""
    if (length := last - first + 1).is_Integer and 0 <= length.p <= LONGEST_WRITTEN_SUM:
        return sympy.Add(*(substitute(body, {index: first + j}) for j in range(length)))
    return bound(sympy.Sum, body, index, first, last)


_RULES: dict[Any, Callable[..., Term]] = {
    sympy.Add: sympy.Add,
    sympy.Mul: sympy.Mul,
    sympy.Pow: power,
    sympy.exp: _exp,
    sympy.log: _log,
    sympy.Abs: _abs,
    sympy.Max: lambda *parts: _extreme(sympy.Max, *parts),
    sympy.Min: lambda *parts: _extreme(sympy.Min, *parts),
    sympy.floor: lambda x: _rounded(sympy.floor, x),
    sympy.ceiling: lambda x: _rounded(sympy.ceiling, x),
    sympy.factorial: _factorial,
    sympy.Piecewise: _cases,
}


@lru_cache(maxsize=16384, typed=True)
def build(head: Any, *parts: Term) -> Term:
    """Return `head(*parts)`, simplified."""
    return _RULES[head](*parts) if head in _RULES else Node(head, *parts)


def substitute(term: Term, values: Mapping[Variable, Term]) -> Term:
    """Replace free variables, all at once, in a term that is defined at those values."""
    if not shape(term)[1]:
        return values.get(term, term)
    return _in_parts(term, frozenset((v, values[v]) for v in free(term).intersection(values)))


@lru_cache(maxsize=16384)
def _in_parts(term: Term, pairs: frozenset[tuple[Variable, Term]]) -> Term:
    (head, parts), values = shape(term), dict(pairs)
    if head not in (sympy.Sum, Mean):
        return build(head, *(substitute(part, values) for part in parts))
    body, index, *rest = opened(term)
    body, *rest = (substitute(part, values) for part in (body, *rest))
    return bound(Mean, body, index, *rest) if head is Mean else total(body, index, *rest)


def summands(term: Term) -> tuple[Term, ...]:
    """Multiply out sums, but leave denominators and the insides of functions alone."""
    head, parts = shape(term)
    if head is sympy.Pow and parts[1].is_Integer and 1 < parts[1] <= 8:
        head, parts = sympy.Mul, parts[:1] * parts[1]
    if head is sympy.Add:
        return tuple(each for part in parts for each in summands(part))
    if head is not sympy.Mul:
        return (term,)
    products = [sympy.S.One]
    for part in parts:
        products = [a * b for a in products for b in summands(part)]
    return sympy.Add.make_args(substitute(sympy.Add(*products), {}))


# The functions that only an antiderivative may use, with their derivatives.
SPECIAL: dict[Any, Callable[[Term], Term]] = {
    sympy.asin: lambda x: 1 / sympy.sqrt(1 - x**2),
    sympy.atan: lambda x: 1 / (1 + x**2),
    sympy.erf: lambda x: 2 * sympy.exp(-(x**2)) / sympy.sqrt(sympy.pi),
}


_SLOPES = SPECIAL | {sympy.Abs: lambda x: _abs(x) / x}


def differentiate(term: Term, x: Variable) -> Term:
    """Return the derivative of a term that is smooth in `x`. sympy takes each node for constant."""
    result = term.diff(x)
    for node in term.atoms(Node):
        if x in free(node):
            if node.head not in _SLOPES:
                raise Undecided(f"cannot differentiate {node.head.__name__} in {x.declared}")
            inner = node.parts[0]
            result += term.diff(node) * _SLOPES[node.head](inner) * differentiate(inner, x)
    return substitute(result, {})
