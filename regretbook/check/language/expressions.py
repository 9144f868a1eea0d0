"""Take in a reader's sympy expressions, copy them into terms unchanged, and copy terms back."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import sympy
from sympy import Basic, Expr, Symbol
from sympy.concrete import expr_with_limits
from sympy.core.function import AppliedUndef
from sympy.core.parameters import global_parameters
from sympy.functions.elementary import piecewise
from sympy.logic.boolalg import Boolean

from .averages import Average
from .errors import Undecided
from .terms import (
    ARITHMETIC,
    BINDERS,
    COMPARISONS,
    CONNECTIVES,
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
    declaration,
    free,
    fresh,
    like,
    shape,
    sign_of,
)

RELATIONS = {"=": sympy.Eq, "<=": sympy.Le, "<": sympy.Lt, ">=": sympy.Ge, ">": sympy.Gt}
UNDERSTOOD = *ARITHMETIC, *KINKED, *CONNECTIVES, *COMPARISONS, sympy.factorial


class Named(sympy.Function):
    """A function that is typeset by its name and checked by its definition."""

    tex: str
    definition: Callable[..., Expr]
    is_fixed = False  # A reader's function may read a global that she then changes.

    def unfold(self) -> Expr:
        """Each pause in evaluating empties sympy's cache, so what cannot change is kept."""
        return _unfolded(self) if self.is_fixed else _unfolded.__wrapped__(self)


@lru_cache(maxsize=4096, typed=True)
def _unfolded(call: Named) -> Expr:
    with unevaluated():
        return exact(type(call).definition(*call.args))


@lru_cache(maxsize=4096)
def _stand_in(function: Any, place: int) -> Symbol:
    return sympy.Dummy(real=True)


class Elsewhere(Expr):
    """The arguments are a formula, one of its symbols, and what is put for that symbol."""

    is_commutative = True

    @property
    def free_symbols(self) -> set[Symbol]:
        formula, symbol, value = self.args
        return set(formula.free_symbols - {symbol} | value.free_symbols)


class Notation:
    """A function of a theory that a typed proof may call, besides tables and named formulas."""

    def __init__(self, write: Callable[..., Any]):
        self.write = write

    def __call__(self, *place: Any) -> Any:
        return self.write(*place)


def named(tex: str, definition: Callable[..., Expr]) -> type[Named]:
    """Return a function that displays as `tex` and means `definition`.

    Its arguments follow in brackets, unless `tex` places them as #1, #2, ….

    >>> import sympy
    >>> from regretbook import check
    >>> positive_part = check.named(r"\\operatorname{pos}", lambda x: sympy.Max(x, 0))
    >>> positive_part(sympy.Symbol("x")).unfold()
    Max(0, x)
    """
    # sympy orders and hashes functions by class name, so the name has to tell them apart.
    name = tex.removeprefix(r"\operatorname{").removesuffix("}")
    return type(name, (Named,), {"tex": tex, "definition": staticmethod(definition)})


@contextmanager
def unevaluated() -> Iterator[None]:
    """Like `sympy.evaluate(False)`, under which a Sum would still simplify the cases inside it."""
    modules, fold = (expr_with_limits, piecewise), piecewise.piecewise_fold

    def fold_if_evaluating(expr: Basic, *args: Any, **options: Any) -> Basic:
        return fold(expr, *args, **options) if global_parameters.evaluate else expr

    try:
        for module in modules:
            module.piecewise_fold = fold_if_evaluating
        with sympy.evaluate(False):
            yield
    finally:
        for module in modules:
            module.piecewise_fold = fold


def exact(value: Any) -> Basic:
    """Return `value` as a sympy object, refusing floats and strings."""
    try:
        expr = sympy.sympify(value, strict=True)
    except sympy.SympifyError:
        raise TypeError(f"expected a sympy expression or an integer, got {value!r}") from None
    waiting, seen = [expr], set()
    while waiting:  # `atoms` would recurse, and visit a shared part once for each use.
        if isinstance(part := waiting.pop(), sympy.Float):
            raise TypeError(
                f"the float {float(part)} is not exact: "
                "write sympy.Rational(1, 2) or x / 2, not 0.5 or 1 / 2"
            )
        if id(part) not in seen:
            seen.add(id(part))
            waiting += part.args
    return expr


def condition(value: Any) -> Basic:
    """Return a hypothesis as a sympy object."""
    if value is False:
        raise TypeError("a hypothesis is Python's False: write Eq(a, 1), not a == 1")
    expr = exact(value)
    if not isinstance(expr, Boolean) or isinstance(expr, Expr):
        raise TypeError(f"a hypothesis must be a condition such as x > 0, got {expr}")
    return expr


def compare(lhs: Any, relation: str, rhs: Any) -> Basic:
    """Return the relation between two sides without letting sympy decide it."""
    if relation not in RELATIONS:
        raise ValueError(f"relation must be one of {', '.join(RELATIONS)}, got {relation!r}")
    sides = exact(lhs), exact(rhs)
    for side in sides:
        if not isinstance(side, Expr):
            raise TypeError(f"each side of a claim must be a number or a formula, got {side}")
    return Basic.__new__(RELATIONS[relation], *sides)


def operands(expr: Basic, kind: Any) -> list[Expr]:
    """Return the terms of a sum, or the factors of a product, in their written order."""
    return (
        [p for arg in expr.args for p in operands(arg, kind)] if isinstance(expr, kind) else [expr]
    )


def symbols_of(exprs: Iterable[Basic]) -> list[Symbol]:
    """Return the free symbols, in a fixed order."""
    found: set[Symbol] = set()
    for expr in exprs:
        found |= expr.free_symbols
        for derivative in expr.atoms(sympy.Derivative):
            found |= set(derivative.variables)
    return sorted(found, key=sympy.default_sort_key)


def entries_of(entry: AppliedUndef) -> Symbol:
    """Return a symbol that is named and declared as the entry's table is."""
    return Symbol(entry.name, **type(entry).default_assumptions)


def table_of(function: Any) -> Table:
    """Return the head of the entries of one of sympy's unknown functions."""
    return Table(variable_for(entries_of(function(0))).declared, function)


@lru_cache(maxsize=4096)
def variable_for(symbol: Symbol) -> Variable:
    sign = sign_of(symbol)
    understood = {name: True for name in (sign, symbol.is_integer and "integer", "real") if name}
    if symbol.assumptions0.items() - Symbol("x", **understood).assumptions0.items():
        raise TypeError(f"symbol {symbol} may be declared only real, integer or with a sign")
    return Variable(symbol)


def parse(expr: Basic, scope: Mapping[Symbol, Term] = {}, also: tuple[Any, ...] = ()) -> Term:
    """Return `expr` as nodes, rewriting nothing. It may `also` use some further functions."""

    def each(*parts: Basic) -> list[Term]:
        return [parse(part, scope, also) for part in parts]

    head = shape(expr)[0]
    if isinstance(expr, Node | Variable) or expr.is_Rational or expr in (sympy.E, sympy.pi):
        return expr
    if expr.is_Symbol:
        return scope[expr] if expr in scope else variable_for(expr)
    if expr in (sympy.true, sympy.false):
        return TRUE if expr else FALSE
    if isinstance(expr, AppliedUndef):
        return Node(Table(variable_for(entries_of(expr)).declared, head), *each(*expr.args))
    if isinstance(expr, Average):
        body, drawn, law = expr.args
        index = like(variable_for(drawn))
        return Node(Mean, parse(body, {**scope, drawn: index}), index, *each(law))
    if isinstance(expr, Elsewhere):
        formula, symbol, value = expr.args
        return parse(formula, {**scope, symbol: parse(value, scope)})
    if isinstance(expr, Named):
        return _call(expr, scope)
    if not expr.args:
        raise Undecided(f"{expr} is not a real number")
    if head in BINDERS:
        return _binder(head, expr.function, expr.limits, scope)
    if head is sympy.Piecewise:
        parts = each(*(part for branch in expr.args for part in branch.args))
        return Node(head, *(_condition(part) if i % 2 else part for i, part in enumerate(parts)))
    if head is sympy.ITE:  # What sympy makes of a Piecewise inside a condition.
        test, then, otherwise = map(_condition, each(*expr.args))
        choice = Node(sympy.Piecewise, _truth(then), test, _truth(otherwise), TRUE)
        return Node(sympy.Eq, choice, 1)
    if head is sympy.Derivative:
        return _derivative(expr, scope)
    if head is sympy.log and len(expr.args) == 2:
        top, bottom = (Node(sympy.log, part) for part in each(*expr.args))
        return Node(sympy.Mul, top, Node(sympy.Pow, bottom, -1))
    if head not in (*UNDERSTOOD, *also):
        raise Undecided(f"the checker has no facts about {head.__name__}")
    parts = each(*_operands(expr))
    return Node(head, *(map(_condition, parts) if head in CONNECTIVES else parts))


def _condition(term: Term) -> Term:
    if shape(term)[0] not in (*COMPARISONS, *CONNECTIVES):
        raise TypeError(f"expected a condition such as x > 0, got {to_sympy(term)}")
    return term


def _truth(condition: Term) -> Term:
    return Node(sympy.Piecewise, 1, condition, 0, TRUE)


def _derivative(expr: sympy.Derivative, scope: Mapping[Symbol, Term]) -> Term:
    result = parse(expr.expr, scope)
    for symbol, times in expr.variable_count:
        x = parse(symbol, scope)
        if not (isinstance(x, Variable) and (count := times.doit()).is_Integer):
            raise Undecided("differentiate in a symbol, a fixed number of times")
        if any(x in free(parse(other, scope)) for other in expr.expr.free_symbols - {symbol}):
            raise Undecided(
                f"a named function differentiates in {x.declared}, and is given it a second time"
            )
        for _ in range(count):
            result = Node(sympy.Derivative, result, x)
    return result


def _operands(expr: Basic) -> list[Basic]:
    """Python builds a + b + c as (a + b) + c, which would make a long sum a deep one."""
    if not (expr.is_Add or expr.is_Mul):
        return list(expr.args)
    found, waiting = [], [expr]
    while waiting:
        head, parts = shape(waiting[-1])
        if head is type(expr):
            waiting[-1:] = reversed(parts)
        else:
            found.append(waiting.pop())
    return found


def _call(call: Named, scope: Mapping[Symbol, Term]) -> Term:
    """Unfold on stand-ins, so that no sum or integral in the definition captures an argument."""
    new = _stand_in if call.is_fixed else _stand_in.__wrapped__
    stand_ins = [new(call.func, i) if x.free_symbols else x for i, x in enumerate(call.args)]
    values = {s: parse(arg, scope) for s, arg in zip(stand_ins, call.args, strict=True)}
    definition = type(call)(*stand_ins).unfold()
    for symbol in _free_symbols(definition):
        if symbol in scope:  # If f(1) means i, a reader of Σ_i f(1) cannot tell whether it varies.
            raise Undecided(
                f"{type(call).__name__} uses {symbol}, which the sum or integral around it runs "
                f"over: pass {symbol} as an argument, or name the index differently"
            )
    return parse(definition, {**scope, **values})


@lru_cache(maxsize=4096)
def _free_symbols(definition: Basic) -> tuple[Symbol, ...]:
    return tuple(symbols_of([definition]))


def _binder(head: Any, body: Basic, limits: Any, scope: Mapping[Symbol, Term]) -> Term:
    """sympy lists the limits of nested sums together, the outermost last."""
    if not limits:
        return parse(body, scope)
    if len(limits[-1]) != 3:
        raise Undecided(f"write each {head.__name__} with a variable and both its limits")
    symbol, *ends = limits[-1]
    first, last = (_limit(end, scope) for end in ends)
    declared = variable_for(symbol)
    index = fresh(declared, "", integer=head is sympy.Sum)
    inner = _binder(head, body, limits[:-1], {**scope, symbol: index})
    # The reader's sympy may have simplified the body by the declaration, so it must hold.
    if conditions := declaration(declared, index):
        inner = Node(Declared, inner, Node(sympy.And, *conditions))
    return Node(head, inner, index, first, last)


def _limit(end: Basic, scope: Mapping[Symbol, Term]) -> Term:
    if end.is_Mul and end.args == (-1, sympy.oo):
        return -sympy.oo
    return end if end in INFINITIES else parse(end, scope)


def to_sympy(term: Term) -> Basic:
    """Return a term in the reader's symbols, to display or for sympy to make a guess about."""
    if isinstance(term, Variable):
        return term.declared
    if term in (TRUE, FALSE):
        return sympy.S(term == TRUE)
    head, parts = shape(term)
    args = [to_sympy(part) for part in parts]
    if head is Declared:
        return args[0]
    if isinstance(head, Table):
        return (head.function or sympy.Function(head.declared))(*args)
    if head is Mean:
        return Average(*args)
    if head is sympy.Piecewise:
        return head(*zip(args[::2], args[1::2], strict=True))
    if head in BINDERS:
        return head(args[0], tuple(args[1:]))
    return head(*args) if args else term
