"""Split a step into cases, or into the terms of its sums."""

from collections.abc import Sequence
from typing import Any

from sympy import Symbol

from ..kernel.justifications import Aids, Cases, Justification, Termwise
from ..language.expressions import condition


def cases(*branches: tuple[Any, Aids]) -> Cases:
    """Prove the claim in each case, and that the cases cover the hypotheses.

    A case is a pair: a condition, and the `by=` to use under it.

    >>> import sympy
    >>> from regretbook import check
    >>> x = sympy.Symbol("x", real=True)
    >>> right = check.at_most(x, sympy.exp(x), given=[x >= 0])
    >>> check.at_most(x, sympy.exp(x), by=check.cases((x >= 0, right), (x < 0, [])))
    Proved: x <= exp(x)
    """
    for branch in branches:
        if not isinstance(branch, tuple) or len(branch) != 2:
            raise TypeError(f"a case must be (condition, by), got {branch!r}")
    found = Cases(tuple((condition(when), Justification.of(by)) for when, by in branches))
    if any(by.termwise for _, by in found.branches):
        raise TypeError("termwise cannot stand inside a case: prove that case as a claim")
    return found


def termwise(index: Symbol | Sequence[Symbol], by: Aids = ()) -> Termwise:
    """Compare the two sides' sums or averages over `index` term by term, using `by` for a term.

    Several indices go from the outermost inwards.

    >>> import sympy
    >>> from regretbook import check
    >>> k, K = sympy.symbols("k K", positive=True, integer=True)
    >>> x = sympy.Function("x", real=True)
    >>> left, right = sympy.Sum(x(k), (k, 1, K)), sympy.Sum(abs(x(k)), (k, 1, K))
    >>> check.at_most(left, right, by=check.termwise(k)).rests_on
    frozenset()
    """
    indices = tuple(index) if isinstance(index, list | tuple) else (index,)
    if not indices or not all(isinstance(symbol, Symbol) for symbol in indices):
        raise TypeError(f"termwise needs the symbol that is summed or averaged over, got {index!r}")
    return Termwise(indices, Justification.of(by))
