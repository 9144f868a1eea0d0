"""Formulas as plain text: exactly, for a claim, and as a reader would type them, for messages."""

import re
from functools import lru_cache
from typing import Any

import sympy
from sympy import Basic
from sympy.printing.str import StrPrinter

from .expressions import Elsewhere, to_sympy, unevaluated
from .terms import Term


def plain(expr: Basic, printer: type[StrPrinter] = StrPrinter) -> str:
    """Return `expr` as plain text, in its written order."""
    with sympy.evaluate(True):
        text = printer({"order": "none"}).doprint(expr)
    return re.sub(r"(?<![\w.*/])1\*(?!\*)|(?<!\*)\*1(?=/)", "", text)


def as_typed(expr: Basic) -> str:
    """Return `expr` as a typed proof has it, without the places that a table keeps `hidden`."""
    return plain(expr, _TypedPrinter)


def written(term: Term) -> Basic:
    with unevaluated():
        return to_sympy(term)


@lru_cache(maxsize=4096)  # A search meets the same failure many times.
def shown(term: Term) -> str:
    """Return one of the checker's own terms as plain text."""
    return as_typed(written(term))


class _TypedPrinter(StrPrinter):
    printmethod = "_typed"  # An average has its own `_sympystr`.

    def _call(self, entry: Basic, *before: Basic) -> str:
        places = [*before, *entry.args[: len(entry.args) - getattr(entry, "hidden", 0)]]
        return type(entry).__name__ + f"({self.stringify(places, ', ')})" * bool(places)

    def _print_Function(self, expr: Basic) -> str:
        return self._call(expr)

    def _print_Average(self, expr: Basic) -> str:
        said = self._call(expr.args[2], expr.args[0])
        is_a_chance = said.startswith("E(indicator(") and expr.args[0].is_Piecewise
        return f"Pr{said[len('E(indicator') : -1]}" if is_a_chance else said

    def _print_Exp1(self, expr: Basic) -> str:
        return "e"

    def _print_Piecewise(self, expr: Basic) -> str:
        (value, condition), *others = (case.args for case in expr.args)
        if value == 1 and others == [(0, sympy.true)]:
            return f"indicator({self._print(condition)})"
        cases = (
            self._print(x) + f" if {self._print(when)}" * (when is not sympy.true)
            for x, when in [(value, condition), *others]
        )
        return f"({' else '.join(cases)})"

    def _print_Sum(self, expr: Basic) -> str:
        ranges = (" for {} in {}..{}".format(*map(self._print, x)) for x in expr.limits[::-1])
        return f"sum({self._print(expr.function)}{''.join(ranges)})"

    def _print_Relational(self, expr: Basic) -> str:
        if isinstance(expr.rhs, Elsewhere):
            forgetful = expr.rhs.args[2]
            ends = (x.args[0] for x in forgetful.args if x.is_Add)
            word = "known" if forgetful.name == "past" else "depends_only_on"
            return f"{word}({self.stringify([expr.lhs, *ends], ', ')})"
        sides = sorted(expr.args, key=lambda side: not hasattr(side, "event"))
        if hasattr(sides[0], "event") and sides[1] == 1:
            return "not " * (expr.rel_op == "!=") + str(self._print(sides[0]))
        return f" {expr.rel_op.replace('==', '=')} ".join(map(self._print, expr.args))

    def _print_And(self, expr: Any) -> str:
        return str(self.stringify(expr.args, " and ", 30))

    def _print_Or(self, expr: Any) -> str:
        return str(self.stringify(expr.args, " or ", 20))
