"""The hypotheses in force at one place in a proof."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Literal

import sympy

from ..language.caching import cached_property
from ..language.errors import Refuted, Undecided
from ..language.terms import FALSE, Node, Term, Variable, conjuncts, declaration, free, has, shape
from ..language.text import shown
from .algebra import substitute
from .intervals import Point
from .logarithms import IsPositive
from .questions import Question, Search, sign_oracle
from .tables import Unknown, has_tables, without_tables

ADVICE = (
    "Split it into smaller steps, give a long subexpression a symbol of its own, or pass by= "
    "a proved lemma (claim.at(...)), check.induction, check.derivative, check.tangent or "
    "check.chord."
)
Words = Callable[[], str]  # Most messages are never shown, so none is made before it is.
MEMORY = 4096
Answer = Literal[True] | Point | None
# A step is tried in several ways, and then checked with its chain. None is not kept, since another
# search may do better.
_ANSWERS: dict[tuple["Context", Term], Answer] = {}


@dataclass(frozen=True)
class Context:
    """`hypotheses`, each defined where those before it hold, and `facts` that follow from them."""

    search: Search = field(compare=False)
    hypotheses: tuple[Term, ...] = ()
    facts: tuple[Term, ...] = ()

    def assuming(self, *conditions: Term) -> "Context":
        return replace(self, hypotheses=(*self.hypotheses, *conditions))

    def knowing(self, fact: Term) -> "Context":
        return replace(self, facts=(*self.facts, fact))

    def question(self, goal: Term) -> Question:
        context, goal = self.in_numbers(goal)
        facts = [substitute(fact, context.definitions) for fact in context.facts]
        goal = substitute(goal, context.definitions)
        return Question(goal, context._eliminated[1], facts, context._is_positive, self.search)

    def in_numbers(self, goal: Term) -> tuple["Context", Term]:
        """Return the context and the goal with an unknown number for each entry of a table."""
        if not any(map(has_tables, [goal, *self.hypotheses, *self.facts])):
            return self, goal
        known = [*self._eliminated[1], *(substitute(f, self.definitions) for f in self.facts)]
        goal, in_numbers = without_tables(substitute(goal, self.definitions), *known)
        return Context(self.search, in_numbers), goal

    def answer(self, goal: Term) -> Answer:
        """Return True if `goal` follows, a counterexample if it does not, and None if unsure."""
        if (asked := self.in_numbers(goal)) in _ANSWERS:
            return _ANSWERS[asked]
        if (answer := asked[0].question(asked[1]).answer()) is not None:
            if len(_ANSWERS) >= MEMORY:
                _ANSWERS.clear()
            _ANSWERS[asked] = answer
        return answer

    def proves(self, head: type, *sides: Term | int) -> bool:
        """Make a short attempt at a comparison."""
        return self.question(Node(head, *sides)).is_quickly_proved()

    def is_contradictory(self) -> bool:
        """Make a short attempt to show that the hypotheses cannot hold."""
        return self.question(FALSE).is_quickly_proved()

    def require(self, goal: Term, statement: Words, failure: Words | None = None) -> None:
        """Prove `goal`, which errors call `statement`; `failure` says what a refutation means."""
        if all(map(self._is_at_hand, conjuncts(goal))):
            return
        if (answer := self.answer(goal)) is None:
            why = f"could neither prove nor refute that {statement()}. {ADVICE}"
            raise Undecided(why, kind="unsettled")
        if answer is not True:
            values = as_sympy(answer) | self.in_numbers(goal)[0]._defined_unknowns(answer)
            raise Refuted(failure() if failure else f"{statement()} is false", values)

    def _is_at_hand(self, goal: Term) -> bool:
        """Most provisos are a hypothesis, or follow from the few that speak of no table."""
        if goal in self.hypotheses:
            return True
        if has_tables(goal) or has(goal, sympy.Sum):
            return False
        plain = tuple(each for each in self.hypotheses if not has_tables(each))
        nearest = tuple(each for each in plain if free(each) <= free(goal))
        fewer = (few for few in (nearest, plain) if len(few) < len(self.hypotheses))
        return any(_quickly_follows(goal, Context(self.search, few)) for few in fewer)

    def _defined_unknowns(self, point: Point) -> dict[sympy.Symbol, Term]:
        numbers = {variable: sympy.Rational(value) for variable, value in point.items()}
        return {
            _symbol(unknown): value
            for unknown, formula in self.definitions.items()
            if isinstance(unknown, Unknown)
            and free(formula) <= numbers.keys()
            and (value := substitute(formula, numbers)).is_Rational
        }

    @cached_property
    def witness(self) -> Point:
        """A point at which the hypotheses hold: without one, anything could be proved."""
        answer = self.answer(FALSE)
        if answer is True:
            why = "the hypotheses contradict each other, so they would prove anything"
            raise Undecided(why, kind="contradiction")
        if answer is None:
            raise Undecided(
                "found no point at which the hypotheses hold. "
                "Write each equation among them as Eq(symbol, formula)."
            )
        return answer

    @property
    def definitions(self) -> dict[Variable, Term]:
        return self._eliminated[0]

    @cached_property
    def _is_positive(self) -> IsPositive:
        return sign_oracle(self._eliminated[1], self.search)

    @cached_property
    def _eliminated(self) -> tuple[dict[Variable, Term], Sequence[Term]]:
        """Read Eq(L, ln T) as a definition of L, since no rational point satisfies it."""
        definitions: dict[Variable, Term] = {}
        rest: list[Term] = []
        for original in self.hypotheses:
            head, sides = shape(condition := substitute(original, definitions))
            if (
                head is sympy.Eq
                and isinstance(sides[0], Variable)
                and sides[0] not in free(sides[1])
            ):
                new = {sides[0]: sides[1]}
                definitions = {s: substitute(value, new) for s, value in definitions.items()} | new
                rest = [substitute(c, new) for c in (*rest, *declaration(*sides))]
            else:
                rest.append(condition)
        return definitions, rest


@lru_cache(maxsize=4096)
def _quickly_follows(goal: Term, context: Context) -> bool:
    return context.question(goal).is_quickly_proved()


def as_sympy(point: Point) -> dict[sympy.Symbol, sympy.Rational]:
    return {_symbol(variable): sympy.Rational(value) for variable, value in point.items()}


def _symbol(variable: Variable) -> sympy.Symbol:
    return (
        sympy.Symbol(shown(variable.term)) if isinstance(variable, Unknown) else variable.declared
    )
