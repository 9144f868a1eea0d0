"""Turn a question about unknown tables into one about unknown numbers.

Sums and averages are taken apart by linearity. Each entry of a table, and each sum or average that
is left, then becomes a variable. Whatever is true for all values of those variables is true for all
tables. The converse fails: little ties one sum or average to another here.
"""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations, permutations

import sympy
from sympy import Eq, Gt, Le, Lt, Ne, Or, Sum, Symbol

from ..language.terms import (
    COMPARISONS,
    CONNECTIVES,
    KINKED,
    Mean,
    Node,
    Table,
    Term,
    Variable,
    bound,
    free,
    fresh,
    has,
    opened,
    remembered,
    shape,
    subterms,
    tables_in,
)
from .algebra import DECLARED, build, is_whole, signs, substitute, summands, total

LONGEST_LINK = 10
_ALWAYS_DEFINED = sympy.Add, sympy.Mul, sympy.exp, Mean, *KINKED, *CONNECTIVES, *COMPARISONS


class Unknown(Variable):
    """The value of `term`, with the sign that its form shows."""

    term: Node

    def __new__(cls, term: Node) -> "Unknown":
        sign = next((name for name, can in DECLARED.items() if name and can == signs(term)), "real")
        whole = {"integer": True} if is_whole(term) else {}
        self = super().__new__(cls, Symbol(term.name, **{"real": True, sign: True}, **whole))
        self.term = term
        return self

    def __getnewargs_ex__(self) -> tuple[tuple[Node], dict[str, object]]:
        return (self.term,), {}


@lru_cache(maxsize=4096)
def has_tables(term: Term) -> bool:
    """An average counts, since its law is a table."""
    head, parts = shape(term)
    return isinstance(head, Table) or any(map(has_tables, parts))


@lru_cache(maxsize=1024)
def without_tables(goal: Term, *given: Term) -> tuple[Term, tuple[Term, ...]]:
    """Return the goal in unknown numbers, and what is known of them. Every term must be defined."""
    goal, known = _linear(goal), list(map(_linear, given))
    done: set[Term] = set()
    while True:
        present = list(dict.fromkeys(x for term in [goal, *known] for x in _unknowns(term)))
        entries, sums = sympy.sift(present, lambda x: isinstance(x.head, Table), binary=True)
        alike = Counter(map(_makeup, sums))  # Orders are many, and help only to match two sums.
        facts = [
            *(fact for each in sums for fact in _facts_about(each)),
            *(Node(Eq, x, y) for x in sums if alike[_makeup(x)] > 1 for y in _exchanged(x)),
            *(fact for pair in permutations(sums, 2) for fact in _links(*pair)),
            *(fact for pair in combinations(entries, 2) for fact in _same_place(*pair)),
        ]
        if not (new := [fact for fact in facts if fact not in done]):
            return _in_unknowns(goal), tuple(map(_in_unknowns, known))
        done.update(new)
        known += map(_linear, new)


@lru_cache(maxsize=4096)
def _linear(term: Term) -> Term:
    """Split each sum and average over the terms of its body, and take constant factors outside."""
    head, parts = shape(term)
    if head is sympy.exp and has(term, Sum, Mean):  # So exp(λ Σ x) is exp(Σ λx).
        return build(head, sympy.Add(*summands(_linear(parts[0]))))
    if head not in (Sum, Mean):
        return build(head, *map(_linear, parts)) if parts else term
    body, index, *rest = opened(term)
    rest = list(map(_linear, rest))
    if head is Sum and signs(rest[0]) == {1}:  # Simplify as a lemma about one term would have.
        old, index = index, fresh(index, integer=True, positive=True)
        body = substitute(body, {old: index})
    result = sympy.S.Zero
    for summand in summands(_linear(body)):
        outside, inside = sympy.sift(
            sympy.Mul.make_args(summand),
            lambda factor: index not in free(factor) and _may_leave(factor, term),
            binary=True,
        )
        if head is Mean and len(inside) == 1 and _has_fixed_limits(inside[0], index):
            each, j, *limits = opened(inside[0])
            left = _linear(bound(Sum, bound(Mean, each, index, *rest), j, *limits))
            result += sympy.Mul(*outside) * left
            continue
        size = 1 if head is Mean else rest[1] - rest[0] + 1
        left = bound(head, sympy.Mul(*inside), index, *rest) if inside else size
        result += sympy.Mul(*outside) * left
    return result


def _has_fixed_limits(term: Term, index: Variable) -> bool:
    """The mean of such a sum is written as a sum of means, which saves a search among orders."""
    head, parts = shape(term)
    return head is Sum and index not in free(parts[2]) | free(parts[3])


def _may_leave(term: Term, binder: Node) -> bool:
    """Inside an empty sum, a term need not have a value."""
    return _is_never_empty(binder) or _is_always_defined(term)


def _is_never_empty(binder: Node) -> bool:
    return binder.head is Mean or signs(binder.parts[3] - binder.parts[2] + 1) == {1}


@lru_cache(maxsize=4096)
def _is_always_defined(term: Term) -> bool:
    """Return True only if `term` has a value at all values of its variables."""
    head, parts = shape(term)
    if not all(map(_is_always_defined, parts)):
        return False
    if head is Sum:
        return all(map(is_whole, parts[2:])) and -1 not in signs(parts[3] - parts[2] + 1)
    if head is sympy.Pow and parts[1].is_Rational:
        forbidden = {0} if parts[1] < 0 else set()
        return not signs(parts[0]) & (forbidden if parts[1].is_Integer else forbidden | {-1})
    if head in (sympy.Pow, sympy.log):
        return signs(parts[0]) == {1}
    return not parts or isinstance(head, Table) or head in _ALWAYS_DEFINED


@remembered
def _unknowns(term: Term) -> Iterator[Node]:
    """Yield the entries, sums and averages that have a value if `term` has. In a case, few must."""
    head, parts = shape(term)
    if head in (Sum, Mean) or isinstance(head, Table):
        yield term
    if head not in (Sum, Mean):
        for part in parts:
            if head is not sympy.Piecewise or _is_always_defined(part):
                yield from _unknowns(part)


@remembered
def _same_place(one: Node, other: Node) -> Iterator[Term]:
    """Two entries of a table are equal if their places are."""
    if one.head == other.head and len(one.parts) == len(other.parts):
        pairs = [(x, y) for x, y in zip(one.parts, other.parts, strict=True) if x != y]
        if all(0 in signs(x - y) for x, y in pairs):
            yield Node(Or, *(Node(Ne, *pair) for pair in pairs), Node(Eq, one, other))


@remembered
def _facts_about(outer: Node) -> Iterator[Term]:
    """An empty sum is 0, a sum of positive terms is positive, and a chance lies in [0, 1]."""
    body, _, *rest = outer.parts
    head, parts = shape(body)
    if outer.head is Mean and head is sympy.Piecewise and set(parts[::2]) <= {0, 1}:
        yield from (Node(Le, 0, outer), Node(Le, outer, 1))
    if not _is_never_empty(outer):
        yield Node(Or, Node(Le, *rest), Node(Eq, outer, 0))
        if signs(body) == {1}:
            yield Node(Or, Node(Lt, rest[1], rest[0]), Node(Gt, outer, 0))


@lru_cache(maxsize=4096)
def _makeup(term: Node) -> tuple[frozenset[Table], int, int]:
    """No exchange alters this."""
    heads = [shape(part)[0] for part in subterms(term)]
    return tables_in(term), heads.count(Sum) + heads.count(Mean), _exchangeable(term)


def _exchangeable(term: Term) -> int:
    if shape(term)[0] not in (Sum, Mean):
        return 0
    return 1 + sum(map(_exchangeable, sympy.Mul.make_args(term.parts[0])))


@remembered
def _exchanged(outer: Node) -> Iterator[Node]:
    """Make one exchange, at any depth: Σ_i c(i) Σ_j f(i, j) = Σ_j Σ_i c(i) f(i, j)."""
    body, i, *rest = opened(outer)
    factors = sympy.Mul.make_args(body)
    for inner in (factor for factor in factors if shape(factor)[0] in (Sum, Mean)):
        c = sympy.Mul(*(factor for factor in factors if factor != inner))
        yield from (bound(outer.head, c * other, i, *rest) for other in _exchanged(inner))
        shell = Node(inner.head, 0, *inner.parts[1:])
        if i not in free(shell) and _may_leave(shell, outer):
            f, j, *its_rest = opened(inner)
            yield bound(inner.head, bound(outer.head, c * f, i, *rest), j, *its_rest)


@remembered
def _links(longer: Node, shorter: Node) -> Iterator[Term]:
    """A sum is a shorter one, and a few terms at one end."""
    if longer.head is shorter.head is Sum and longer.parts[:2] == shorter.parts[:2]:
        (body, index, first, last), (start, end) = opened(longer), shorter.parts[2:]
        if start == first and last - end in _STEPS:
            yield Node(Eq, longer, shorter + total(body, index, end + 1, last))
        if end == last and start - first in _STEPS:
            yield Node(Eq, longer, shorter + total(body, index, first, start - 1))


_STEPS = set(map(sympy.Integer, range(1, LONGEST_LINK + 1)))


@lru_cache(maxsize=4096)
def _in_unknowns(term: Term) -> Term:
    head, parts = shape(term)
    if head in (Sum, Mean) or isinstance(head, Table):
        return Unknown(term)
    return build(head, *map(_in_unknowns, parts)) if parts else term
