"""Refuse a claim in which two different things would be displayed alike."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import sympy
from sympy import Basic, Expr, Symbol
from sympy.core.function import AppliedUndef

from ..arithmetic.algebra import substitute
from ..display.printer import Printer
from ..display.typeset import hidden_symbols, tex
from ..kernel.rules import Assumption
from ..language.averages import Average
from ..language.expressions import Named, entries_of, parse
from ..language.terms import Term, sign_of
from ..language.text import plain

BLANK = Symbol(r"\cdot")


def require_one_meaning(formulas: list[Basic], *, as_written: bool) -> None:
    """Each name, and each part of the typeset formulas, must stand for one thing."""
    first: dict[str, Any] = {}
    for name, thing in _names(formulas):
        other = first.setdefault(_look(name), thing)
        if other != thing and not _are_defined_alike(other, thing):
            raise ValueError(
                f"two different things are both called {name}: "
                "declare or define them alike, or give one another name and its own TeX"
            )
    printer = _Recorder(as_written=as_written)
    for formula in formulas:
        printer.doprint(formula)
    _require_distinct_looks(printer.parts)


def require_the_same_tables(formulas: list[Basic], cited: Iterable[Assumption]) -> None:
    """A fact about a table says nothing of its namesake, though it would seem to."""
    tables = {entry.name: entries_of(entry) for entry in Basic(*formulas).atoms(AppliedUndef)}
    for fact in sorted(cited, key=lambda each: each.name):
        for head in sorted(fact.tables, key=lambda table: table.declared.name):
            if tables.get(head.declared.name, head.declared) != head.declared:
                raise ValueError(
                    f"two different things are both called {head.declared}(…): "
                    f"the claim's is not declared as that of '{fact.name}' is"
                )


def _names(formulas: list[Basic]) -> Iterator[tuple[str, Any]]:
    """Yield what each symbol, table and named function is called, in text and in TeX."""
    whole = Basic(*formulas)
    in_verdict = [s for s in hidden_symbols(formulas) if s.is_integer or sign_of(s)]
    constants = whole.atoms(sympy.NumberSymbol) | {sympy.E for _ in whole.atoms(sympy.exp)}
    for atom in sympy.ordered({*whole.atoms(Symbol), *in_verdict, *constants}):
        yield from ((name, atom) for name in (plain(atom), tex(atom)))
    drawn: dict[Basic, set[Symbol]] = {}
    for mean in whole.atoms(Average):
        drawn.setdefault(mean.args[2], set()).add(mean.args[1])
    for call in sorted(whole.atoms(AppliedUndef, Named), key=lambda each: type(each).__name__):
        blank = type(call)(*[BLANK] * len(call.args))
        for over in drawn.get(call, [None]):
            thing = blank if isinstance(call, Named) else (entries_of(call), over)
            yield f"{type(call).__name__}(…)", thing
            yield tex(blank if over is None else Average(BLANK, over, blank)), thing


def _are_defined_alike(one: Any, other: Any) -> bool:
    """A cell that is run again makes its named functions anew."""
    if not (isinstance(one, Named) and isinstance(other, Named)):
        return False
    places = sympy.symbols(f"x:{len(one.args) + len(other.args)}", cls=sympy.Dummy, real=True)
    calls = [type(call)(*places[: len(call.args)]) for call in (one, other)]
    return type(one) is type(other) or _meaning(calls[0]) == _meaning(calls[1])


class _Recorder(Printer):
    """Notes how each part of a formula is typeset, since TeX may leave out an argument."""

    def __init__(self, *, as_written: bool):
        super().__init__(as_written=as_written)
        self.parts: list[tuple[str, Expr]] = []

    def _print(self, expr: Any, **options: Any) -> str:
        start = len(self.parts)
        written = str(super()._print(expr, **options))
        if isinstance(expr, Average):  # In 𝔼Z − Z, the first Z is not at the second's outcome.
            _require_distinct_looks(inside := self.parts[start:])
            self.parts[start:] = [x for x in inside if expr.args[1] not in x[1].free_symbols]
        if isinstance(expr, Expr):
            self.parts.append((written, expr))
        return written


def _require_distinct_looks(parts: Iterable[tuple[str, Expr]]) -> None:
    first: dict[str, Expr] = {}
    for written, part in parts:
        other = first.setdefault(_look(written), part)
        if other == part or (other.args and part.args and plain(other) == plain(part)):
            continue
        if _meaning(other) != _meaning(part):
            raise ValueError(
                f"two different things are both typeset as {written}: "
                f"{plain(other)} and {plain(part)}"
            )


def _look(written: str) -> str:
    """Leave out what TeX does not show: spaces, the sizes of brackets, and spare braces."""
    bare = re.sub(r"\\(left|right)\b|\\[,;!]", "", written)
    return "".join(re.sub(r"\{(\w|\\[a-zA-Z]+)\}", r"\1", bare).split())


def _meaning(expr: Basic) -> Term:
    return substitute(parse(expr), {})
