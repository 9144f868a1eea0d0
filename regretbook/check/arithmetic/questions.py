"""Whether hypotheses imply a goal. The search proposes, and only this file records an answer."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, Literal, Protocol

import sympy
import z3

from ..language import clock
from ..language.caching import cached_property
from ..language.terms import COMPARISONS, Node, Term, Variable, declaration, free, shape, variables
from .algebra import build, signs
from .intervals import Point, holds
from .logarithms import IsPositive, is_zero
from .translation import Translation, value_in


class Search(Protocol):
    """All that the trusted folders ask of `check.search`. They believe none of it."""

    def settle(self, question: "Question") -> None: ...
    def try_briefly(self, question: "Question") -> None: ...
    def tight_places(self, goal: Node) -> Iterator[tuple[Variable, Term]]: ...
    def kinks(self, f: Term, x: Variable, context: Any) -> Iterator[Term]: ...
    def antiderivatives(self, f: Term, x: Variable, context: Any) -> Iterator[Term]: ...
    def antidifferences(self, f: Term, k: Variable, context: Any) -> Iterator[Term]: ...
    def partial_fractions(self, f: Term, k: Variable, context: Any) -> Iterator[Term]: ...


@dataclass
class Question:
    """Do `hypotheses` imply `goal`? `facts` follow from the hypotheses and may help."""

    goal: Node
    hypotheses: Sequence[Term]
    facts: Sequence[Term]
    is_positive: IsPositive
    search: Search
    _answer: Literal[True] | Point | None = field(default=None, init=False)

    @cached_property
    def symbols(self) -> list[Variable]:
        return variables([self.goal, *self.hypotheses])

    def answer(self) -> Literal[True] | Point | None:
        """Return True if proved, a confirmed counterexample if refuted, and None otherwise."""
        self.search.settle(self)
        return self._answer

    def is_quickly_proved(self) -> bool:
        self.search.try_briefly(self)
        return self._answer is True

    def is_counterexample(self, point: Point) -> bool:
        """Test `point` with the true functions and the symbols' own assumptions."""
        declared = (c for symbol in self.symbols for c in declaration(symbol, symbol))
        if holds(self.goal, point) is False and all(
            holds(condition, point) for condition in chain(self.hypotheses, declared)
        ):
            self._answer = point
        return self._answer is point

    def is_evident(self) -> bool:
        """Settle constants by enclosure, signs by their form, and identities by multiplying out."""
        if not free(self.goal) and holds(self.goal, {}):
            self._answer = True
        elif self.goal.head in COMPARISONS:
            slack = self.goal.parts[0] - self.goal.parts[1]
            allowed = {sign for sign in (-1, 0, 1) if holds(Node(self.goal.head, sign, 0), {})}
            if signs(slack) <= allowed or 0 in allowed and is_zero(slack, self.is_positive):
                self._answer = True
        if any(_is_weaker(self.goal, hypothesis) for hypothesis in self.hypotheses):
            self._answer = True
        return self._answer is True

    def in_z3(self, *, in_logarithms: bool) -> "Negation | None":
        """Return None if the goal is not a comparison of which both sides have logarithms."""
        head, sides = self.goal.head, self.goal.parts
        if not in_logarithms:
            return Negation(self, self.goal)
        if head in COMPARISONS and all(map(self.is_positive, sides)):
            return Negation(self, Node(head, *(build(sympy.log, side) for side in sides)))
        return None


def _is_weaker(goal: Term, known: Term) -> bool:
    """Most provisos are like x > 0 where x ≥ 1 is known: the goal has at least as much room."""
    (head, sides), (its_head, its_sides) = shape(goal), shape(known)
    if head not in _DIRECTION or its_head not in _DIRECTION or free(goal) != free(known):
        return False
    room = _DIRECTION[head] * (sides[0] - sides[1])
    its_room = _DIRECTION[its_head] * (its_sides[0] - its_sides[1])
    needs_more = head in _STRICT and its_head not in _STRICT
    return signs(room - its_room) <= ({1} if needs_more else {0, 1})


_DIRECTION = {sympy.Gt: 1, sympy.Ge: 1, sympy.Lt: -1, sympy.Le: -1}
_STRICT = sympy.Gt, sympy.Lt
Places = list[int]


class Negation:
    """What would be true at a counterexample. The search picks these facts by their places."""

    def __init__(self, question: Question, goal: Term):
        self._question, self._facts = question, list[z3.BoolRef]()
        self._translation = translation = Translation(question.is_positive)
        given = [translation.formula(fact) for fact in [*question.hypotheses, *question.facts]]
        self._given = [*given, z3.Not(translation.formula(goal))]
        self._unknowns = {symbol: translation.term(symbol) for symbol in question.symbols}
        translation.link_neighbours()
        self.z3 = translation.z3

    def _kept(self, facts: Iterable[z3.BoolRef]) -> Places:
        first = len(self._facts)
        self._facts += facts
        return list(range(first, len(self._facts)))

    def basic_facts(self) -> Places:
        return self._kept(self._given + self._translation.definitions)

    def order_facts(self) -> Places:
        return self._kept(self._translation.order_facts())

    def tangent_facts(self, *, everywhere: bool) -> Places:
        return self._kept(self._translation.tangent_facts(everywhere=everywhere))

    def facts_against(self, model: z3.ModelRef) -> Places:
        return self._kept(self._translation.facts_against(model))

    def longest_product(self) -> int:
        return max(self._translation.factors.values(), default=1)

    def point(self, model: z3.ModelRef) -> Point:
        return {symbol: value_in(model, term) for symbol, term in self._unknowns.items()}

    def solve(self, solver: z3.Solver, places: Places) -> z3.CheckSatResult:
        """If some of the facts have no solution, there is no counterexample."""
        if len(solver.assertions()):
            raise ValueError("the solver must know nothing but these facts")
        solver.add([self._facts[place] for place in places])
        with clock.solving(self.z3):
            verdict = solver.check()
        if verdict == z3.unsat:
            self._question._answer = True
        return verdict


def sign_oracle(hypotheses: Sequence[Term], search: Search) -> IsPositive:
    """Return a test that says True only of a term that is positive wherever it is defined."""
    verdicts: dict[Term, bool] = {}

    def is_positive(x: Term) -> bool:
        if signs(x) == {1} or 1 not in signs(x):
            return 1 in signs(x)
        if x not in verdicts:
            goal = Node(sympy.Gt, x, 0)
            question = Question(goal, hypotheses, (), lambda y: signs(y) == {1}, search)
            verdicts[x] = question.is_quickly_proved()
        return verdicts[x]

    return is_positive
