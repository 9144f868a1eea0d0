"""The checker's own formulas, in which sympy can see nothing but arithmetic.

Given a symbol's sign, a ceiling or a case distinction, sympy draws conclusions, and some are false.
So a *term* is a sum, product, power, exponential or logarithm of numbers and of `Node`s, and to
sympy every node is one more symbol about which nothing is known.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import sha256
from typing import Any, TypeAlias

import sympy
from sympy import Expr, Symbol

from . import clock
from .caching import cached_property

Term: TypeAlias = Expr
ARITHMETIC = sympy.Add, sympy.Mul, sympy.Pow, sympy.exp, sympy.log
KINKED = sympy.Abs, sympy.Max, sympy.Min, sympy.floor, sympy.ceiling, sympy.Piecewise
BINDERS = sympy.Sum, sympy.Integral
CONNECTIVES = sympy.And, sympy.Or, sympy.Not
COMPARISONS = sympy.Eq, sympy.Ne, sympy.Lt, sympy.Le, sympy.Gt, sympy.Ge
SIGNS = {
    "positive": sympy.Gt,
    "negative": sympy.Lt,
    "nonnegative": sympy.Ge,
    "nonpositive": sympy.Le,
    "nonzero": sympy.Ne,
}


class _Digested(Symbol):
    """Its name is a digest of all that it is, so names alone are compared. That is far quicker."""

    def __eq__(self, other: object) -> bool:
        return self is other or (type(other) is type(self) and self.name == other.name)

    def __hash__(self) -> int:
        return hash(self.name)


class Node(_Digested):
    """`head(*parts)`, left exactly as it is. The head is a class of sympy's, used only as a label.

    A Piecewise has the parts (value, condition, value, condition, …); a Sum or an Integral has
    (body, index, first, last); a `Mean` has (body, index, law); a Derivative has (body, variable).
    """

    head: Any
    parts: tuple[Term, ...]

    def __new__(cls, head: Any, *parts: Any) -> "Node":
        terms = tuple(part if isinstance(part, Expr) else sympy.S(part) for part in parts)
        self = Symbol.__xnew__(cls, _digest(head.__name__, *map(_name, terms)))
        self.head, self.parts = head, terms
        return self

    def __getnewargs_ex__(self) -> Any:
        return (self.head, *self.parts), {}


class Declared:
    """The head of (body, condition): a body that was written for an index with that property."""


class Mean:
    """The head of an average. Its law is an entry of a table, so that it can have parameters."""


@dataclass(frozen=True)
class Table:
    """The head of an unknown function's entries. Each has what is `declared` of this symbol."""

    declared: Symbol
    function: Any = field(
        default=None, compare=False
    )  # the reader's, which knows how it is written

    @cached_property
    def __name__(self) -> str:
        return Variable(self.declared).name


class Variable(_Digested):
    """Stands for a reader's symbol, `declared`. A `serial` sets our own variables apart."""

    declared: Symbol
    serial: int | None

    def __new__(cls, declared: Symbol, serial: int | None = None) -> "Variable":
        self = Symbol.__xnew__(cls, _name_of_variable(declared, serial))
        self.declared, self.serial = declared, serial
        return self

    def __getnewargs_ex__(self) -> Any:
        return (self.declared, self.serial), {}


@lru_cache(maxsize=4096)
def _name_of_variable(declared: Symbol, serial: int | None) -> str:
    identity = serial, getattr(declared, "dummy_index", 0), sorted(declared.assumptions0.items())
    return f"{declared.name} {_digest(repr(identity))}"


def _digest(*names: str) -> str:
    return sha256(repr(names).encode()).hexdigest()


@lru_cache(maxsize=4096)
def _name(term: Term) -> str:
    if term.is_Rational:
        return f"{term.p:x}/{term.q:x}"
    if term.args:
        return _digest(type(term).__name__, *map(_name, term.args))
    return str(term.name if term.is_Symbol else term)


TRUE, FALSE = Node(sympy.And), Node(sympy.Or)
INFINITIES = -sympy.oo, sympy.oo


def remembered(generate: Callable[..., Iterator[Term]]) -> Callable[..., tuple[Term, ...]]:
    """Keep what a generator yields. The steps of one proof ask about much the same terms."""
    return lru_cache(maxsize=16384)(lambda *terms: tuple(generate(*terms)))


def shape(term: Term) -> tuple[Any, tuple[Term, ...]]:
    """Return the head and the parts of any term."""
    clock.tick()
    return (term.head, term.parts) if isinstance(term, Node) else (type(term), term.args)


def subterms(*terms: Term) -> Iterator[Term]:
    """Yield each different subterm once, outermost first."""
    seen, waiting = set(), list(reversed(terms))
    while waiting:
        if (term := waiting.pop()) not in seen:
            seen.add(term)
            yield term
            waiting += reversed(shape(term)[1])


def conjuncts(condition: Term) -> tuple[Term, ...]:
    """Take "and" apart: an equation can define a symbol only if it stands alone."""
    head, parts = shape(condition)
    return parts if head is sympy.And else (condition,)


def has(term: Term, *heads: Any) -> bool:
    return any(shape(part)[0] in heads for part in subterms(term))


def tables_in(*terms: Term) -> frozenset[Table]:
    return frozenset(head for head, _ in map(shape, subterms(*terms)) if isinstance(head, Table))


@lru_cache(maxsize=16384)
def free(term: Term) -> frozenset[Variable]:
    if isinstance(term, Variable):
        return frozenset([term])
    head, parts = shape(term)
    index = parts[1:2] if head in (*BINDERS, Mean) else ()
    return frozenset().union(*map(free, parts)) - set(index)


def variables(terms: Iterable[Term]) -> list[Variable]:
    """Return the free variables in a fixed order, so that no verdict depends on hashing."""
    return sorted(frozenset().union(*map(free, terms)), key=lambda variable: variable.name)


def sign_of(symbol: Symbol) -> str | None:
    """Return the strongest sign that `symbol` was declared with."""
    return next((sign for sign in SIGNS if getattr(symbol, f"is_{sign}")), None)


@lru_cache(maxsize=4096)
def declaration(variable: Variable, value: Term | None = None) -> tuple[Node, ...]:
    """Return what `variable`'s declaration says of `value`, or of the variable itself."""
    sign, subject = sign_of(variable.declared), variable if value is None else value
    signed = (Node(SIGNS[sign], subject, 0),) if sign else ()
    return (
        (*signed, wholeness(value))
        if variable.declared.is_integer and value is not None
        else signed
    )


def wholeness(value: Term) -> Node:
    return Node(sympy.Eq, Node(sympy.floor, value), value)


def fresh(like: Variable, mark: str = "'", **assumptions: bool) -> Variable:
    """Return a variable that occurs nowhere else. It has only the true `assumptions`."""
    true = {name: True for name in assumptions if assumptions[name]}
    symbol = Symbol(like.declared.name + mark, real=True, **true)
    return Variable(symbol, next(clock.current.get().serials))


def like(variable: Variable) -> Variable:
    """Return a variable that occurs nowhere else, and is declared as `variable` is."""
    return Variable(variable.declared, next(clock.current.get().serials))


def bound(head: Any, body: Term, variable: Variable, *rest: Term) -> Node:
    """Return the Sum or the `Mean` of a simplified `body` over `variable`.

    The index is named by how deep the sums inside it go, so equal sums are equal nodes, and no
    substitution can capture it.
    """
    inner = [p.parts[1].serial for p in subterms(body) if shape(p)[0] in (sympy.Sum, Mean)]
    serial = min(inner, default=0) - 1
    symbol = variable.declared if head is Mean else Symbol(f"j_{-serial}", integer=True)
    index = Variable(symbol, serial)
    return Node(head, _renamed(body, variable, index), index, *rest)


def opened(binder: Node) -> tuple[Any, ...]:
    """Return the body in a fresh variable, that variable, and the two limits or the law."""
    body, index, *rest = binder.parts
    is_sum = binder.head is sympy.Sum
    variable = like(index) if binder.head is Mean else fresh(index, integer=is_sum)
    return _renamed(body, index, variable), variable, *rest


@lru_cache(maxsize=16384)
def _renamed(term: Term, old: Variable, new: Variable) -> Term:
    if old not in free(term):
        return term
    if term == old:
        return new
    head, parts = shape(term)
    renamed = [_renamed(part, old, new) for part in parts]
    return in_order(head, *renamed) if isinstance(term, Node) else head(*renamed)


def in_order(head: Any, *parts: Term) -> Node:
    """Make |x − y| and |y − x| one node, and so x = y and y = x. The choice turns on the names."""
    if head is sympy.Abs and parts[0].could_extract_minus_sign():
        return Node(head, -parts[0])
    if head in (sympy.Max, sympy.Min, sympy.Eq, sympy.Ne, sympy.And, sympy.Or):
        return Node(head, *sorted(parts, key=sympy.default_sort_key))
    return Node(head, *parts)
