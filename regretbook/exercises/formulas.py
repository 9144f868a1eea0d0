"""Judge a formula or a constant, for all values of its symbols."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import sympy
from sympy import Expr, Symbol

from .. import check
from ..check.display.typeset import tex, tex_point
from .decimals import exact
from .marks import Inexact, NotAttempted, Wrong, quoted


def formula(answer: Any, name: str, allowed: Iterable[Symbol] = ()) -> Expr:
    """Return `answer` as an exact formula in the `allowed` symbols, which are matched by name."""
    if answer is ... or answer is None:
        raise NotAttempted(f"`{name}`")
    if isinstance(answer, np.ndarray) and answer.ndim == 0:
        answer = answer.item()
    expr = None
    with suppress(sympy.SympifyError):
        expr = sympy.sympify(answer, strict=True)
    if not isinstance(expr, Expr):
        raise Wrong(f"`{name}` should be a formula, and {quoted(repr(answer))} is not one.")
    expr = expr.xreplace({x: _as_typed(float(x), name) for x in expr.atoms(sympy.Float)})
    known = {symbol.name: symbol for symbol in allowed}
    if strangers := sorted(s.name for s in expr.free_symbols if s.name not in known):
        rule = f"may use only ${', '.join(map(tex, known.values()))}$" if known else "is a number"
        raise Wrong(f"`{name}` {rule}, but yours has {quoted(strangers[0])}.")
    return expr.xreplace({s: known[s.name] for s in expr.free_symbols})


def _as_typed(decimal: float, name: str) -> Expr:
    if (number := exact(decimal)) is None:
        raise Inexact(
            f"`{name}` has the rounded number {decimal:.6g}, and only an exact one can be marked. "
            "Write the formula that it comes from, with sympy's `Rational(2, 3)`, `sqrt(5)` and "
            "the like in place of decimals."
        )
    return number


@dataclass(frozen=True)
class Counterexample:
    point: Mapping[Symbol, Expr]

    def __str__(self) -> str:
        """Open a sentence."""
        return f"At {tex_point(self.point)}," if self.point else "Here"

    def value(self, expr: Any) -> str:
        number = sympy.sympify(expr).subs(self.point).doit()
        if number.is_Integer:
            return str(number)
        return f"{float(number):.6g}" if number.is_real and number.is_number else "undefined"


def require(
    lhs: Any,
    relation: str,
    rhs: Any,
    otherwise: Callable[[Counterexample], str],
    given: Iterable[Any] = (),
    about: Iterable[Symbol] = (),
) -> None:
    """Prove the relation, or end the marking with the reason that `otherwise` gives.

    The counterexample has a value for each symbol in the relation, and for those in `about`.
    """
    try:
        check.chain(lhs, (relation, rhs), given=given)
    except check.Refuted as error:
        symbols = sorted({*about, *sympy.Tuple(lhs, rhs).free_symbols}, key=str)
        point = {**dict.fromkeys(symbols, sympy.S.One), **error.counterexample}  # Some cancel.
        raise Wrong(otherwise(Counterexample(point))) from None


def require_equal(answer: Expr, truth: Any, name: str, given: Iterable[Any] = ()) -> None:
    """The reason gives the right value at one point, which is a clue and not the formula."""

    def reason(at: Counterexample) -> str:
        yours = f"your `{name}` is {at.value(answer)}"
        return f"{at} {yours}, but it should be {at.value(truth)}."

    require(answer, "=", truth, reason, given)
