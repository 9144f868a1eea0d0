"""Read `let`, `fact`, and the statement of a `claim` or of `show`."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import sympy
from sympy import Basic, Symbol

from ...display.typeset import hidden_symbols, tex
from ...language.averages import Average, average
from ...language.expressions import Named
from ...language.terms import SIGNS
from .formulas import Reader, conditions, formula, joined
from .lines import split_at
from .scope import Scope
from .sizes import size_of

NAME = r"[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)*'*"
NAMES = rf"{NAME}(?:\s*,\s*{NAME})*"
FORMS = "let x, y real; let n positive integer; let V table; let P average over y; let z = x + y"


class Stated(NamedTuple):
    statement: Basic
    for_all: list[Symbol]
    provisos: list[Basic]


def named(text: str, keyword: str) -> tuple[str, str]:
    if not (found := re.fullmatch(rf"({NAME})\s*:\s*(.+)", text)):
        raise ValueError(f"give it a name, as in: {keyword} small: x <= 1")
    return found[1], found[2]


def stated(text: str, scope: Scope) -> Stated:
    """Read `statement for all h, s with h <= H`. Either clause may be left out."""
    text, provisos = split_at("with", text)
    text, general = split_at(r"for\s*all", text)
    statement = joined(sympy.And, conditions(text, scope))
    if general is not None and not re.fullmatch(NAMES, general):
        raise ValueError("after the statement, write: for all h, s with h <= H")
    for_all = [_symbol(name, scope) for name in re.findall(NAME, general or "")]
    return Stated(statement, for_all, [] if provisos is None else conditions(provisos, scope))


def _symbol(name: str, scope: Scope) -> Symbol:
    if not isinstance(symbol := scope.thing(name), Symbol):
        raise ValueError(f"{name} is not a variable")
    return symbol


def declare(text: str, scope: Scope) -> None:
    """Read a `let` that brings in symbols, tables or laws."""
    if not (found := re.fullmatch(rf"({NAMES})(?:\s*:\s*|\s+)([A-Za-z].*)", text)):
        raise ValueError(f"write one of: {FORMS}")
    law = re.fullmatch(rf"(?i:(?:be\s+)?(?:an\s+)?averages?\s+over)\s+({NAME})", found[2])
    kind = re.sub(r"non[- ]", "non", found[2].lower()).split()
    words = {word.removesuffix("s") for word in kind} - {"be", "a", "an", "number"}
    signs = words & SIGNS.keys()
    if not law and (not words or words - signs - {"real", "integer", "table"} or len(signs) > 1):
        raise ValueError(f"write one of: {FORMS}")
    declared = dict.fromkeys(words - {"table"} | {"real"}, True)
    for name in re.findall(NAME, found[1]):
        if law:
            scope.declare(name, average(name, _symbol(law[1], scope)))
        else:
            scope.declare(name, (sympy.Function if "table" in words else Symbol)(name, **declared))


def define(text: str, scope: Scope) -> str:
    """Read a `let` that names a formula, and return its equation as TeX."""
    if not (found := re.fullmatch(rf"({NAME})\s*(?:\(\s*({NAMES})\s*\))?\s*:?=\s*(.+)", text)):
        raise ValueError("write: let z = x + y, or: let f(x) = x^2")
    name, places, outer = found[1], re.findall(NAME, found[2] or ""), scope.inner()
    if len(set(places)) < len(places):
        raise ValueError(f"the places of {name} need different names")
    symbols = {x: _symbol(x, outer) if x in outer.things else Symbol(x, real=True) for x in places}
    body = formula(found[3], outer.inner(**symbols))
    if hidden := sorted(map(str, set(hidden_symbols([body])) & set(symbols.values()))):
        raise ValueError(f"a name in this formula has its own {hidden[0]}: pass it as a place")
    tree = Reader(outer.inner(**symbols)).parsed(found[3], "formulas").children[0]

    @cache
    def definition(*values: Any) -> Any:
        """Read it again for these values, since sympy would rewrite what it substitutes into."""
        if not places:
            return body
        return Reader(outer.inner(**dict(zip(places, values, strict=True)))).number(tree)

    look = tex(Symbol(name)) + "#0" * (not places)
    members = {"tex": look, "definition": staticmethod(definition), "size": size_of(body)}
    members["nargs"] = len(places)
    members["bound_round"] = [set(_bound_round(x, body)) for x in symbols.values()]
    if not places:
        members["_sympystr"] = lambda *_: name
    function = type(name, (Named,), members)
    scope.declare(name, function if places else function(evaluate=False))
    return f"{tex(function(*symbols.values(), evaluate=False))} = {tex(body)}"


def _bound_round(place: Symbol, expr: Basic) -> Iterator[Symbol]:
    """Yield the symbol of each sum, integral and average whose term has `place` in it."""
    if isinstance(expr, Average | sympy.Sum | sympy.Integral) and expr.args[0].has(place):
        yield expr.args[1] if isinstance(expr, Average) else expr.args[1][0]
    for part, bound in zip(expr.args, getattr(expr, "bound_round", ()), strict=False):
        yield from bound if part.has(place) else ()
    for part in expr.args:
        yield from _bound_round(place, part)
