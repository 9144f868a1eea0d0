"""Ways to reduce a claim to easier ones, passed to a check as `by=`.

Each move fixes a point that satisfies the hypotheses and lets one symbol travel to it from a
place where the claim is easy. The other symbols stay where they are.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from sympy import Eq, Ge, Gt, Le, Lt, Symbol

from ..arithmetic.algebra import differentiate
from ..arithmetic.context import Context
from ..calculus.definedness import legal
from ..language.expressions import exact, parse
from ..language.terms import Node, Term, Variable, fresh, wholeness

# A goal, its context, and the place that the travelling symbol has reached.
Obligation = tuple[Term, Context, Term]


@dataclass(frozen=True)
class Move:
    symbol: Symbol
    obligations: Callable[[Node, Variable, Context], Iterator[Obligation]]

    def __post_init__(self) -> None:
        if not isinstance(self.symbol, Symbol):
            raise TypeError(f"a move needs a sympy Symbol to vary, got {self.symbol!r}")


def induction(n: Symbol, start: Any) -> Move:
    """Prove the claim at `n = start`, and from each integer to the next."""

    def obligations(goal: Node, n: Variable, context: Context) -> Iterator[Obligation]:
        first = _place(start, context)
        for condition in (wholeness(n), wholeness(first), Node(Le, first, n)):
            yield condition, context, n
        yield legal(goal, context, {n: first}), context, first
        k = fresh(n, integer=True)
        step = context.assuming(Node(Le, first, k), Node(Le, k + 1, n))
        step = step.assuming(legal(goal, step, {n: k}))
        yield legal(goal, step, {n: k + 1}), step, k

    return Move(n, obligations)


def derivative(x: Symbol, at: Any) -> Move:
    """Prove an inequality at `x = at`, and that its slack grows as `x` moves away."""

    def obligations(goal: Node, x: Variable, context: Context) -> Iterator[Obligation]:
        start = _place(at, context)
        yield legal(goal, context, {x: start}), context, start
        for ends, direction in [((start, x), Ge), ((x, start), Le)]:
            slack, t, between = _slack_between(goal, context, x, *ends)
            yield Node(direction, differentiate(slack, t), 0), between, t

    return Move(x, obligations)


def tangent(x: Symbol, at: Any) -> Move:
    """Prove that an inequality's slack is convex in `x` and that its tangent at `at` suffices."""

    def obligations(goal: Node, x: Variable, context: Context) -> Iterator[Obligation]:
        start = _place(at, context)
        for ends in [(start, x), (x, start)]:
            slack, t, between = _slack_between(goal, context, x, *ends)
            yield Node(Ge, differentiate(differentiate(slack, t), t), 0), between, t
        slack = legal(_slack(goal), context.assuming(Node(Eq, t, start)), {x: t})
        legal(slack, context.assuming(Node(Eq, t, start)), smooth_in=frozenset([t]))
        height, slope = (legal(f, context, {t: start}) for f in (slack, differentiate(slack, t)))
        line = height + slope * (x - start)
        yield Node(Gt if goal.head in (Lt, Gt) else Ge, line, 0), context, start

    return Move(x, obligations)


def chord(x: Symbol, low: Any, high: Any) -> Move:
    """Prove an inequality at `x = low` and `x = high`, and that its slack is concave between."""

    def obligations(goal: Node, x: Variable, context: Context) -> Iterator[Obligation]:
        a, b = _place(low, context), _place(high, context)
        yield Node(Le, a, x), context, x
        yield Node(Le, x, b), context, x
        for end in (a, b):
            yield legal(goal, context, {x: end}), context, end
        slack, t, between = _slack_between(goal, context, x, a, b)
        yield Node(Le, differentiate(differentiate(slack, t), t), 0), between, t

    return Move(x, obligations)


def _place(value: Any, context: Context) -> Term:
    return legal(parse(exact(value)), context)


def _slack(goal: Node) -> Term:
    if goal.head is Eq:
        raise ValueError("derivative, tangent and chord prove inequalities, not equations")
    left, right = goal.parts
    return right - left if goal.head in (Lt, Le) else left - right


def _slack_between(
    goal: Node, context: Context, x: Variable, low: Term, high: Term
) -> tuple[Term, Variable, Context]:
    """Return the slack in a new variable: continuous on [low, high], and smooth inside."""
    t = fresh(x)
    slack = legal(_slack(goal), context.assuming(Node(Le, low, t), Node(Le, t, high)), {x: t})
    between = context.assuming(Node(Lt, low, t), Node(Lt, t, high))
    return legal(slack, between, smooth_in=frozenset([t])), t, between
