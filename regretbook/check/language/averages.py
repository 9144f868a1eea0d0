"""The average of a formula over a law, as a reader writes it."""

from dataclasses import dataclass
from typing import Any

import sympy
from sympy import Basic, Expr, Symbol


class Average(Expr):
    """The arguments are a formula, the symbol that is drawn, and the law at its parameters."""

    is_commutative = True

    @property
    def free_symbols(self) -> set[Symbol]:
        body, drawn, law = self.args
        return set(body.free_symbols - {drawn} | law.free_symbols)

    def _eval_subs(self, old: Basic, new: Basic) -> "Average":
        body, drawn, law = self.args
        if drawn not in old.free_symbols:
            if drawn in new.free_symbols and body.has(old):
                raise ValueError(f"{new} cannot go inside {self}, which averages over {drawn}")
            body = body.subs(old, new)
        return Average(body, drawn, law.subs(old, new))

    def _xreplace(self, rule: Any) -> tuple[Basic, bool]:
        """Inside the formula, the symbol that is drawn is not the one that the rule means."""
        if self in rule:
            return rule[self], True
        body, drawn, law = self.args
        inner = {old: new for old, new in rule.items() if old != drawn}
        made = Average(body.xreplace(inner), drawn, law.xreplace(rule))
        return made, made != self

    def _sympystr(self, printer: Any) -> str:
        body, _, law = self.args
        return f"{law.name}({', '.join(map(printer._print, [body, *law.args]))})"


@dataclass(frozen=True)
class Law:
    table: Any  # an unknown function of the parameters
    over: Symbol

    def __call__(self, formula: Any, *parameters: Any) -> Average:
        for part in formula, *parameters:
            if not isinstance(part, Expr | int):
                raise TypeError(f"an average takes formulas, such as V(y), and got {part!r}")
        body, *rest = map(sympy.sympify, (formula, *parameters))
        return Average(body, self.over, self.table(*rest))


def average(name: str, over: Symbol, tex: str | None = None) -> Law:
    """Return P, where `P(f, h, s)` is the mean of f when `over` is drawn from a law given h and s.

    A law may have any number of parameters. It takes values that `over` is declared to have, and
    every average is taken to be finite. In `tex`, #0 stands for f and #1, #2, … for the parameters.

    >>> import sympy
    >>> from regretbook import check
    >>> s, y = sympy.symbols("s y", integer=True)
    >>> V, P = sympy.Function("V", real=True), check.average("P", over=y)
    >>> check.equal(P(2 * V(y) + 1, s), 2 * P(V(y), s) + 1)
    Proved: P(1 + 2*V(y), s) = 1 + 2*P(V(y), s), for integer s, integer y
    """
    if not isinstance(name, str):
        raise TypeError(f"an average's name must be text, got {name!r}")
    if not isinstance(over, Symbol):
        raise TypeError(f"an average is over a sympy Symbol, got {over!r}")
    return Law(sympy.Function(name, **({"tex": tex} if tex else {})), over)
