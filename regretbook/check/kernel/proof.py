"""Prove one relation: directly, from lemmas, by cases, or by a move."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from itertools import product

import sympy

from ..arithmetic.context import Context, Words
from ..arithmetic.tables import has_tables
from ..calculus.definedness import legal
from ..calculus.series import with_sums_closed
from ..language.caching import cached_property
from ..language.errors import NotProved, Undecided
from ..language.expressions import parse
from ..language.terms import Node, conjuncts, has
from ..language.text import shown
from .citations import Citation, with_those_that_apply
from .justifications import Cases, Justification
from .moves import Move, derivative, tangent
from .rules import Values

CONTRADICTION = "these facts contradict each other, so they would prove anything"


class Proof:
    """The proof of one relation, which errors call `words`."""

    def __init__(self, relation: Node, context: Context, by: Justification, words: Words):
        self.relation, self.context, self.by, self.words = relation, context, by, words
        self.moves_found: list[str] = []
        # With tables or facts, values at which a claim fails need not be a counterexample.
        uses_facts = any(cited.assumptions for cited in by.citations)
        self.is_relative = uses_facts or any(map(has_tables, [relation, *context.hypotheses]))
        self._cites_first = self.is_relative and not isinstance(by.move, Move)

    @cached_property
    def informed(self) -> Context:
        """Facts come first, since they may show that the relation is defined."""
        return _informed(self.context, self.by.lemmas if self._cites_first else (), {})

    @cached_property
    def conclusion(self) -> Node:
        """Prove the relation, and return it simplified."""
        goal = legal(self.relation, self.informed)
        rest = Justification((), self.by.move) if self._cites_first else self.by
        self._follow(rest, goal, self.informed, can_refute=not self.is_relative)
        return goal

    def does_not_follow(self, why: NotProved) -> Undecided:
        return why.within(f"{self.words()} does not follow from these facts:")

    def _follow(self, by: Justification, goal: Node, context: Context, *, can_refute: bool) -> None:
        try:
            if isinstance(by.move, Move):
                return _make(by.move, goal, context, by.lemmas)
            informed = _informed(context, by.lemmas, {})
            if by.move is not None:
                return self._split(by.move, goal, informed)
        except NotProved as error:
            # A failed lemma or move does not make the claim false; only a counterexample does.
            if not can_refute:
                raise self.does_not_follow(error) from None
            with suppress(Undecided):
                context.require(goal, self.words)
            raise error.within(f"by= does not prove {self.words()}:") from None
        if not self._has_shortcut(goal, context, informed):
            failure = None if can_refute else lambda: "they allow it to fail"
            informed.require(goal, self.words, failure)

    def _split(self, cases: Cases, goal: Node, context: Context) -> None:
        conditions = [legal(parse(condition), context) for condition, _ in cases.branches]
        cover = Node(sympy.Or, *conditions)
        context.require(cover, lambda: "the cases cover the hypotheses", lambda: "no case applies")
        for condition, (_, by) in zip(conditions, cases.branches, strict=True):
            try:
                self._follow(by, goal, context.assuming(*conjuncts(condition)), can_refute=False)
            except NotProved as error:
                raise error.within(f"in the case {shown(condition)},") from None

    def _has_shortcut(self, goal: Node, context: Context, informed: Context) -> bool:
        """Try closed forms and one-line moves, which are quicker than a thorough search."""
        places = list(context.search.tight_places(goal))
        may_close = has(goal, sympy.Sum) and not has_tables(goal)
        if not (places or may_close):
            return False
        if informed.question(goal).is_quickly_proved():
            return True
        if may_close:
            closed = with_sums_closed(goal, context, legal)
            with suppress(Undecided):
                informed.require(closed, self.words)
                return True
        for (x, place), move in product(places, (derivative, tangent)):
            obligations = move(x.declared, place).obligations(goal, x, informed)
            with suppress(NotProved):
                if all(inner.question(each).is_quickly_proved() for each, inner, _ in obligations):
                    self.moves_found.append(f"{move.__name__}({x.declared}, at={shown(place)})")
                    return True
        return False


def _informed(context: Context, lemmas: Iterable[Citation], values: Values) -> Context:
    """Prove each lemma's hypotheses from what comes before it, and return what is then known."""
    for cited in lemmas:
        try:
            context = cited.added_to(context, values)
        except NotProved as error:
            if not cited.name:
                raise
            why = f"'{cited.name}' does not apply, given what comes before it in by=:"
            raise error.within(why) from None
    return context


def _make(move: Move, goal: Node, context: Context, lemmas: Iterable[Citation]) -> None:
    variable = parse(move.symbol)
    for obligation, inner, place in move.obligations(goal, variable, context):
        # A lemma may serve one obligation and not apply to another.
        informed = with_those_that_apply(inner, lemmas, {variable: place})
        has_facts = informed.hypotheses != inner.hypotheses
        if has_facts and informed.is_contradictory() and not inner.is_contradictory():
            raise Undecided(CONTRADICTION, kind="contradiction")
        informed.require(obligation, partial(shown, obligation))
