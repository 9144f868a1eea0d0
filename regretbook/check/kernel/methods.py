"""What `by=` asks for: lemmas to use, and at most one move or one split into cases."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from sympy import Basic, Expr, Symbol
from sympy.logic.boolalg import Boolean

from ..language.expressions import exact
from .citations import Citable, Citation
from .moves import Move
from .rules import Assumption


@dataclass(frozen=True)
class Cases:
    branches: tuple[tuple[Basic, "Plan"], ...]


@dataclass(frozen=True)
class Termwise:
    indices: tuple[Symbol, ...]
    plan: "Plan"


Aid = Citable | Move | Cases | Termwise
Aids = Aid | Sequence[Aid]


@dataclass(frozen=True)
class Plan:
    lemmas: tuple[Citation, ...] = ()
    move: Move | Cases | None = None
    termwise: tuple[Termwise, ...] = ()

    @classmethod
    def of(cls, by: Any) -> "Plan":
        if isinstance(by, Plan):
            return by
        aids = list(by) if isinstance(by, list | tuple) else [by]
        lemmas = [aid._cited() for aid in aids if isinstance(aid, Citable)]
        moves = [aid for aid in aids if isinstance(aid, Move | Cases)]
        termwise = [aid for aid in aids if isinstance(aid, Termwise)]
        if len(moves) > 1 or not all(isinstance(aid, Aid) for aid in aids):
            raise TypeError(f"by= takes proved claims, facts and at most one move, got {by!r}")
        return cls(tuple(lemmas), moves[0] if moves else None, tuple(termwise))

    @property
    def citations(self) -> list[Citation]:
        """The lemmas, and those for each case and each term."""
        branches = self.move.branches if isinstance(self.move, Cases) else ()
        inner = [*(each.plan for each in self.termwise), *(plan for _, plan in branches)]
        return [*self.lemmas, *(cited for plan in inner for cited in plan.citations)]


def assumptions_of(plans: Iterable[Plan]) -> frozenset[Assumption]:
    cited = (each for plan in plans for each in plan.citations)
    return frozenset(a for each in cited for a in each.assumptions)


def condition(value: Any) -> Basic:
    if value is False:
        raise TypeError("a hypothesis is Python's False: write Eq(a, 1), not a == 1")
    expr = exact(value)
    if not isinstance(expr, Boolean) or isinstance(expr, Expr):
        raise TypeError(f"a hypothesis must be a condition such as x > 0, got {expr}")
    return expr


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
    found = Cases(tuple((condition(when), Plan.of(by)) for when, by in branches))
    if any(plan.termwise for _, plan in found.branches):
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
    return Termwise(indices, Plan.of(by))
