"""Prove one relation: directly, from lemmas, or by a move."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import sympy
from sympy import Expr, Symbol

from .algebra import substitute
from .context import Context, Words
from .domain import legal
from .errors import NotProved, Undecided
from .expressions import parse
from .moves import Move
from .series import with_sums_closed
from .terms import Node, Term, Variable, declaration, has
from .typeset import shown


@dataclass(frozen=True)
class Lemma:
    """A proved `fact` with its `hypotheses`, and a value for each of its symbols."""

    fact: Term
    hypotheses: tuple[Term, ...]
    values: Mapping[Symbol, Expr]

    def applied(self, context: Context, moved: Mapping[Variable, Term]) -> Context:
        """Prove the lemma's hypotheses in `context`, and return the context that knows it."""
        values = {
            parse(symbol): legal(legal(parse(value), context), context, moved)
            for symbol, value in self.values.items()
        }
        for variable, value in values.items():
            for condition in declaration(variable, value):
                _require_hypothesis(condition, context)
        for hypothesis in self.hypotheses:  # Each is defined once those before it hold.
            _require_hypothesis(substitute(parse(hypothesis), values), context)
        return context.knowing(substitute(parse(self.fact), values))


def _require_hypothesis(condition: Term, context: Context) -> None:
    context.require(condition, lambda: f"the lemma's hypothesis {shown(condition)}")


def prove(
    relation: Node, words: Words, context: Context, lemmas: Sequence[Lemma], move: Move | None
) -> Node:
    """Prove `relation`, which errors call `words`, and return it simplified."""
    goal = legal(relation, context)
    try:
        informed = context
        for lemma in lemmas if move is None else ():
            informed = lemma.applied(informed, {})
        if move is not None:
            _make(move, goal, context, lemmas)
            return goal
    except NotProved as error:
        # A failed lemma or move does not make the claim false; only a counterexample does.
        with suppress(Undecided):
            context.require(goal, words)
        raise Undecided(f"by= does not prove {words()}: {error}") from None
    if has(goal, sympy.Sum) and not informed.question(goal).is_quickly_proved():
        closed = with_sums_closed(goal, context, legal)
        with suppress(Undecided):
            informed.require(closed, words)
            return goal
    informed.require(goal, words)
    return goal


def _make(move: Move, goal: Node, context: Context, lemmas: Sequence[Lemma]) -> None:
    variable = parse(move.symbol)
    for obligation, inner, place in move.obligations(goal, variable, context):
        for lemma in lemmas:
            with suppress(NotProved):  # A lemma may serve one obligation and not apply to another.
                inner = lemma.applied(inner, {variable: place})
        inner.require(obligation, partial(shown, obligation))
