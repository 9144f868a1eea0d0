"""Read what is put for the tables and symbols of a general statement, as in `X = 2Y, c = 1`."""

import re
from typing import Any

import sympy
from sympy import Basic, Expr, Symbol
from sympy.core.function import AppliedUndef

from ...chance import UNSAID, omega, path
from ...kernel.general import Choice
from ...language.averages import Average
from ...language.expressions import table_of, unevaluated
from ...search.shapes import matched
from .declarations import NAME, NAMES
from .formulas import formula
from .reasons import put
from .scope import Scope

Formulas = dict[Any, tuple[tuple[Symbol, ...], Basic]]  # for each table, its places and a formula


def chosen(fact: Any, typed: tuple[str, ...], line: Basic, scope: Scope) -> tuple[Choice, str]:
    """Return the choice, and the part of it that was typed, as text with $TeX$.

    What is not typed is read off the `line`, if the statement's left side has the shape of a part
    of it. A symbol that is still open stands for whatever has its name here.
    """
    symbols = {name: x for name, x in fact.notation.items() if x in fact.for_all}
    tables = {table.name: table for table in fact.tables}
    whole = Basic(*(x for each in (fact, *fact.premises) for x in (each.statement, *each.given)))
    laws = {mean.args[2].name for mean in whole.atoms(Average)} & tables.keys()
    values, formulas, averages, words = dict[Symbol, Basic](), Formulas(), {}, []
    outcome = omega
    for name, places, text in sorted(map(_parts, typed), key=lambda each: each[0] not in laws):
        if name in laws:
            average = formula(f"{text}(0)" if re.fullmatch(NAME, text) else text, scope)
            if not isinstance(average, Average):
                raise ValueError(f"{name} is an average, so put another in its place")
            averages[tables[name]], outcome = average, average.args[1]
        elif name in tables:
            table = tables[name]
            hidden = (path, outcome)[2 - getattr(table, "hidden", 0) :]
            entry = next(x for x in whole.atoms(AppliedUndef) if x.func == table)
            own = [str(x) for x in entry.args[: len(entry.args) - len(hidden)]]
            if own and not places and all(re.fullmatch(NAME, x) for x in own):
                is_a_table = text in scope.things and not isinstance(scope.things[text], Basic)
                places, text = own, f"{text}({', '.join(own)})" if is_a_table else text
            if len(places) != len(own):
                form = name + f"({', '.join(own)})" * bool(own)
                raise ValueError(f"this statement has {form}, so write: {form} = …")
            at = {x: _place(x, scope) for x in places}
            formulas[table] = (*at.values(), *hidden), formula(text, scope.inner(**at))
            words.append(put(table(*formulas[table][0]), formulas[table][1], line))
        elif name in symbols and not places:
            values[symbols[name]] = formula(text, scope)
            words.append(put(symbols[name], values[symbols[name]], line))
        else:
            known = [*tables, *(name for name, x in symbols.items() if x not in UNSAID)]
            raise ValueError(f"this statement has no {name} to choose; it has {', '.join(known)}")
    with unevaluated():
        seen, seen_formulas = matched(fact.statement, line, fact.for_all, fact.tables)
    namesakes = {x: scope.things.get(name) for name, x in symbols.items()}
    values = {x: to for x, to in namesakes.items() if isinstance(to, Expr)} | seen | values
    formulas = seen_formulas | formulas
    choice = Choice(
        values,
        {table_of(table): each for table, each in formulas.items()},
        {table_of(table): average for table, average in averages.items()},
    )
    return choice, ", ".join(filter(None, words))


def _parts(text: str) -> tuple[str, list[str], str]:
    if not (found := re.fullmatch(rf"({NAME})\s*(?:\(\s*({NAMES})\s*\))?\s*=\s*(.+)", text)):
        raise ValueError("in brackets after its name, choose as in (f(j) = 1/j, c = 2)")
    places = re.findall(NAME, found[2] or "")
    if len(set(places)) < len(places):
        raise ValueError(f"the places of {found[1]} need different names")
    return found[1], places, found[3]


def _place(name: str, scope: Scope) -> Symbol:
    thing = scope.things.get(name)
    return thing if isinstance(thing, sympy.Symbol) else Symbol(name, real=True)
