"""Prove one relation: directly, from lemmas, by cases, or by a move."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from itertools import islice

import sympy

from ..arithmetic.context import Context, Words
from ..arithmetic.tables import has_tables
from ..calculus.definedness import legal
from ..calculus.series import with_sums_closed
from ..display.typeset import shown
from ..guards.consistency import CONTRADICTION, with_those_that_apply
from ..language.errors import NotProved, Refuted, Undecided
from ..language.expressions import parse
from ..language.terms import FALSE, Node, Term, conjuncts, has
from ..second_opinion.sampling import Net
from .citations import Citation
from .methods import Cases, Plan
from .moves import Move, obvious_moves
from .rules import Values

OBVIOUS_MOVES = 6


def is_relative(relation: Term, context: Context, plan: Plan) -> bool:
    """With tables or facts, values at which a claim fails need not be a counterexample."""
    uses_facts = any(cited.assumptions for cited in plan.citations)
    return uses_facts or any(map(has_tables, [relation, *context.hypotheses]))


class Proof:
    """The proof of one relation, which errors call `words`."""

    def __init__(self, relation: Node, words: Words):
        self.relation, self.words = relation, words
        self.moves_found: list[str] = []

    def outright(self, net: Net, plan: Plan) -> Node:
        """Return the relation simplified. The net tests the verdict, whichever it is."""
        try:
            goal = legal(self.relation, net.context)
            self._follow(plan, goal, net.context, can_refute=True)
        except Refuted as error:
            net.confirm(error)
            raise
        net.test()
        return goal

    def from_facts(self, context: Context, plan: Plan) -> Node:
        """Return the relation simplified. Facts come first: they may show that it is defined."""
        try:
            if not isinstance(plan.move, Move):
                context, plan = _informed(context, plan.lemmas, {}), Plan((), plan.move)
            if (witness := context.question(FALSE).answer()) is True:
                raise Undecided(CONTRADICTION)
            goal = legal(self.relation, context)
            self._follow(plan, goal, context, can_refute=False)
            if witness is not None and plan.move is None:
                numbers, claim = context.in_numbers(goal)
                try:
                    Net(claim, numbers.hypotheses, numbers).test()
                except Refuted as error:
                    raise Refuted("the net finds that it fails", error.counterexample) from None
        except Refuted as error:
            raise self._does_not_follow(error) from None
        return goal

    def _does_not_follow(self, why: NotProved) -> Undecided:
        return Undecided(f"{self.words()} does not follow from these facts: {why}")

    def _follow(self, plan: Plan, goal: Node, context: Context, *, can_refute: bool) -> None:
        try:
            if isinstance(plan.move, Move):
                return _make(plan.move, goal, context, plan.lemmas)
            informed = _informed(context, plan.lemmas, {})
            if plan.move is not None:
                return self._split(plan.move, goal, informed)
        except NotProved as error:
            # A failed lemma or move does not make the claim false; only a counterexample does.
            if not can_refute:
                raise self._does_not_follow(error) from None
            with suppress(Undecided):
                context.require(goal, self.words)
            raise Undecided(f"by= does not prove {self.words()}: {error}") from None
        if not self._has_shortcut(goal, context, informed):
            failure = None if can_refute else lambda: "they allow it to fail"
            informed.require(goal, self.words, failure)

    def _split(self, cases: Cases, goal: Node, context: Context) -> None:
        conditions = [legal(parse(condition), context) for condition, _ in cases.branches]
        cover = Node(sympy.Or, *conditions)
        context.require(cover, lambda: "the cases cover the hypotheses", lambda: "no case applies")
        for condition, (_, plan) in zip(conditions, cases.branches, strict=True):
            try:
                self._follow(plan, goal, context.assuming(*conjuncts(condition)), can_refute=False)
            except NotProved as error:
                raise Undecided(f"in the case {shown(condition)}, {error}") from None

    def _has_shortcut(self, goal: Node, context: Context, informed: Context) -> bool:
        """Try closed forms and one-line moves, which are quicker than a thorough search."""
        moves = list(islice(obvious_moves(goal), OBVIOUS_MOVES))
        may_close = has(goal, sympy.Sum) and not has_tables(goal)
        if not (moves or may_close):
            return False
        if informed.question(goal).is_quickly_proved():
            return True
        if may_close:
            closed = with_sums_closed(goal, context, legal)
            with suppress(Undecided):
                informed.require(closed, self.words)
                return True
        for name, move in moves:
            obligations = move.obligations(goal, parse(move.symbol), informed)
            with suppress(NotProved):
                if all(inner.question(each).is_quickly_proved() for each, inner, _ in obligations):
                    self.moves_found.append(name)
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
            why = f"'{cited.name}' does not apply, given what comes before it in by=: {error}"
            raise Undecided(why) from None
    return context


def _make(move: Move, goal: Node, context: Context, lemmas: Iterable[Citation]) -> None:
    variable = parse(move.symbol)
    for obligation, inner, place in move.obligations(goal, variable, context):
        # A lemma may serve one obligation and not apply to another.
        informed = with_those_that_apply(inner, lemmas, {variable: place})
        has_facts = informed.hypotheses != inner.hypotheses
        if has_facts and informed.is_contradictory() and not inner.is_contradictory():
            raise Undecided(CONTRADICTION)
        informed.require(obligation, partial(shown, obligation))
