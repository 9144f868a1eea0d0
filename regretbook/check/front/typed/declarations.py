"""Read `let`, `fact`, and the statement of a `claim` or of `show`."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import sympy
from sympy import Basic, Symbol

from ... import chance
from ...display.typeset import hidden_symbols, tex
from ...language.averages import Average, average
from ...language.expressions import Named, Notation, symbols_of
from ...language.terms import SIGNS
from .formulas import Reader, conditions, formula, joined
from .lines import split_at
from .scope import Scope
from .sizes import size_of

NAME = r"[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)*'*"
NAMES = rf"{NAME}(?:\s*,\s*{NAME})*"
ITEM = rf"{NAME}(?:\[\s*{NAMES}\s*\])?(?:\(\s*{NAMES}\s*\))?"
MOST_PLACES = 6
FORMS = (
    "let x, y real; let n positive integer; let V table; let X random; let P average over y; "
    "let z = x + y"
)


class Stated(NamedTuple):
    statement: Basic
    for_all: list[Symbol]
    provisos: list[Basic]


def named(text: str, keyword: str) -> tuple[str, str]:
    if not (found := re.fullmatch(rf"({NAME})\s*:\s*(.+)", text)):
        raise ValueError(f"give it a name, as in: {keyword} small: x <= 1")
    return found[1], found[2]


def stated(text: str, scope: Scope) -> Stated:
    """Read `statement for all h, s with h <= H`. Either clause may be left out.

    It is also for all of the places that are never written, such as the outcome.
    """
    text, provisos = split_at("with", text)
    text, general = split_at(r"for\s*all", text)
    statement = joined(sympy.And, conditions(text, scope))
    if general is not None and not re.fullmatch(NAMES, general):
        raise ValueError("after the statement, write: for all h, s with h <= H")
    for_all = [_symbol(name, scope) for name in re.findall(NAME, general or "")]
    given = [] if provisos is None else conditions(provisos, scope)
    mentioned = symbols_of([statement, *given])
    for_all += [x for x in scope.unwritten if x in mentioned and x not in for_all]
    return Stated(statement, for_all, given)


def with_tables(text: str, scope: Scope) -> tuple[Stated, list[str]]:
    """Read a statement whose `for all` may name tables and laws too, and return their names."""
    rest, provisos = split_at("with", text)
    rest, general = split_at(r"for\s*all", rest)
    names = re.findall(NAME, general or "")
    tables = [name for name in names if not isinstance(scope.thing(name), Symbol)]
    symbols = ", ".join(name for name in names if name not in tables)
    text = rest + f" for all {symbols}" * bool(symbols) + f" with {provisos}" * bool(provisos)
    return stated(text, scope), tables


def _symbol(name: str, scope: Scope) -> Symbol:
    if not isinstance(symbol := scope.thing(name), Symbol):
        raise ValueError(f"{name} is not a variable")
    return symbol


def declare(text: str, scope: Scope) -> str:
    """Read a `let` that brings in symbols, tables or laws, and return it as words."""
    if not (found := re.fullmatch(rf"({ITEM}(?:\s*,\s*{ITEM})*)(?:\s*:\s*|\s+)([A-Za-z].*)", text)):
        raise ValueError(f"write one of: {FORMS}")
    law = re.fullmatch(rf"(?i:(?:be\s+)?(?:an\s+)?averages?\s+over)\s+({NAME})", found[2])
    kind = re.sub(r"non[- ]", "non", found[2].lower()).split()
    words = {word.removesuffix("s") for word in kind} - {"be", "a", "an", "number", "variable"}
    signs, kinds = words & SIGNS.keys(), words & {"table", "random", "adapted"}
    if not law and (not words or words - signs - kinds - {"real", "integer"} or len(signs) > 1):
        raise ValueError(f"write one of: {FORMS}")
    declared = dict.fromkeys(words - kinds - {"real"}, True)
    names = []
    for item in re.findall(ITEM, found[1]):
        name, *places = re.findall(NAME, item)
        look = _look(name, item, mean="#0" * bool(law))
        if places and not (law or kinds):
            raise ValueError(f"{name} has places, so declare it a table")
        if places or kinds in ({"random"}, {"adapted"}):
            scope.places[name] = len(places) + ("random" in kinds) + 2 * ("adapted" in kinds)
        thing: Any
        if law:
            thing = average(name, _symbol(law[1], scope), look if places else None)
        elif kinds - {"table"}:
            _bring_in_chance(scope)
            thing = (chance.Random if "random" in kinds else chance.Adapted)(name, look, **declared)
            if "table" in kinds and not places:
                raise ValueError(f"give a random table its places, as in: let {name}(k) random")
            thing = thing if places else thing()
        elif kinds:
            thing = sympy.Function(name, real=True, **declared, **{"tex": look} if places else {})
        else:
            thing = Symbol(name, real=True, **declared)
        scope.declare(name, thing)
        names.append(tex(Symbol(name)))
    words_in_order = [*signs, *sorted(words - signs - {"real"})] or ["real"]
    return f"${', '.join(names)}$ be {'an average' if law else ' '.join(words_in_order)}"


def _letter(name: str) -> str:
    """A word is set upright, so that it is not taken for a product of its letters."""
    look = tex(Symbol(name))
    return (
        rf"\operatorname{{{name}}}" if look == name and name.isalpha() and len(name) > 1 else look
    )


def _look(name: str, item: str, mean: str) -> str:
    """`Q[h](s, a)` is typeset with its first place as a subscript."""
    look, slots = _letter(name), (f"#{i}" for i in range(1, 10))
    below, beside = (re.findall(rf"{NAME}(?=[^\[(]*\{end})", item) for end in "])")
    if len(below) + len(beside) > MOST_PLACES:
        raise ValueError(f"{name} may have up to {MOST_PLACES} places")
    if below:
        look = f"{{{look}}}" if "_" in look else look
        look += f"_{{{','.join(next(slots) for _ in below)}}}"
    return look + mean + f"({','.join(next(slots) for _ in beside)})" * bool(beside)


def _bring_in_chance(scope: Scope) -> None:
    """With the first random quantity come E, Pr and the outcome, which is never written."""
    if chance.omega not in scope.unwritten:
        scope.unwritten += (chance.omega,)
        for name, thing in {"E": chance.E, "Pr": Notation(chance.P), "omega": chance.omega}.items():
            scope.declare(name, thing)


def define(text: str, scope: Scope) -> str:
    """Read a `let` that names a formula, and return its equation as TeX."""
    if not (found := re.fullmatch(rf"({NAME})\s*(?:\(\s*({NAMES})\s*\))?\s*:?=\s*(.+)", text)):
        raise ValueError("write: let z = x + y, or: let f(x) = x^2")
    name, places, outer = found[1], re.findall(NAME, found[2] or ""), scope.inner()
    if len(set(places)) < len(places) or len(places) > MOST_PLACES:
        raise ValueError(f"{name} may have up to {MOST_PLACES} places, which need different names")
    symbols = {x: _symbol(x, outer) if x in outer.things else Symbol(x, real=True) for x in places}
    body = formula(found[3], outer.inner(**symbols))
    if hidden := sorted(map(str, set(hidden_symbols([body])) & set(symbols.values()))):
        raise ValueError(f"a name in this formula has its own {hidden[0]}: pass it as a place")
    tree = Reader(outer.inner(**symbols)).parsed(found[3], "formulas").children[0]
    unwritten = [x for x in scope.unwritten if x in body.free_symbols - set(symbols.values())]

    @cache
    def definition(*values: Any) -> Any:
        """Read it again for these values, since sympy would rewrite what it substitutes into."""
        reader = Reader(outer.inner(**dict(zip(places, values, strict=False))))
        others = dict(zip(unwritten, values[len(places) :], strict=True))
        return (reader.number(tree) if places else body).xreplace(others)

    slots = ", ".join(f"#{i + 1}" for i in range(len(places)))
    look = _letter(name) + (f"({slots})" if places else "#0")
    members = {"tex": look, "definition": staticmethod(definition), "size": size_of(body)}
    members |= {"nargs": len(places) + len(unwritten), "hidden": len(unwritten)}
    members["is_fixed"] = True
    members["bound_round"] = [set(_bound_round(x, body)) for x in symbols.values()]
    if not places and not unwritten:
        members["_sympystr"] = lambda *_: name
    function = type(name, (Named,), members)

    def write(*values: Any) -> Any:
        return function(*values, *unwritten, evaluate=False)

    scope.declare(name, write if places else write())
    return f"{tex(write(*symbols.values()))} = {tex(body)}"


def _bound_round(place: Symbol, expr: Basic) -> Iterator[Symbol]:
    """Yield the symbol of each sum, integral and average whose term has `place` in it."""
    if isinstance(expr, Average | sympy.Sum | sympy.Integral) and expr.args[0].has(place):
        yield expr.args[1] if isinstance(expr, Average) else expr.args[1][0]
    for part, bound in zip(expr.args, getattr(expr, "bound_round", ()), strict=False):
        yield from bound if part.has(place) else ()
    for part in expr.args:
        yield from _bound_round(place, part)
