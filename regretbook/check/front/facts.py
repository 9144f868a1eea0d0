"""Statements that a derivation takes on trust: facts, and the hypothesis of an induction."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import sympy
from sympy import Basic, Symbol

from .. import search
from ..arithmetic.context import Context
from ..display.typeset import Line, Posit, is_as_written
from ..guards.clashes import require_no_clash_with_own_facts
from ..guards.redefinition import require_within_theory
from ..kernel.citations import Citable, Citation
from ..kernel.derivations import Induction, posited
from ..kernel.foundations import Foundations, Stated
from ..kernel.justifications import Aids, Justification
from ..kernel.rules import (
    Assumption,
    Lemma,
    assumed,
    established,
)
from ..language.caching import cached_property
from ..language.clock import timed
from ..language.errors import Undecided
from ..language.expressions import RELATIONS, compare, condition, exact, symbols_of
from ..language.text import plain
from .blocks import hypotheses_of, noted
from .claims import Claim
from .lookalikes import require_one_meaning
from .steps import Derivation, displayable


@dataclass(frozen=True, repr=False)
class Fact(Posit, Citable):
    """A named statement, taken on trust. Whatever uses it says so, in `rests_on`."""

    @cached_property
    def _lemma(self) -> Lemma:
        return self._assumed()

    def _assumed(self, general: Mapping[str, Any] = {}, **origin: Any) -> Lemma:
        """`general` has the tables and the premises of a statement about every table."""

        def state() -> Lemma:
            require_one_meaning([self.statement, *self.given], as_written=self._as_written)
            lemma, variables = posited(self.statement, self.for_all, self.given, search)
            return assumed(self.name, replace(lemma, **general), variables, **origin)

        return timed(state)

    def _cited(self) -> Citation:
        return Citation.of(self._lemma, self.name)

    def proved(self, by: Aids) -> Claim:
        """Prove it from other facts, under its own provisos. The claim that is returned says so.

        Whatever cites it then rests on those, and none of them can be proved from it.
        """
        mine = self._lemma.fact, self._lemma.hypotheses
        if isinstance(by, Claim) and (by._lemma.fact, by._lemma.hypotheses) == mine:
            proof = by
        else:
            goal = in_one_step(self.statement, by, self.given)
            proof = replace(goal, subject="This is what was to be proved, and it").proved()
        grounds = established(self._lemma, proof._lemma)
        beneath = Foundations(grounds)
        if self._lemma.assumptions & beneath.own or self in beneath.stated:
            raise ValueError(
                f"the proof uses the statement that it is to prove: it goes back to '{self.name}'"
            )
        Foundations(grounds | self._lemma.assumptions).require_distinct_names()
        self._accept(grounds)
        if self._lemma.premises:  # The claim must keep them, as the statement does.
            whole = replace(proof, _lemma=replace(self._lemma, assumptions=grounds))
            return noted(self._as_its_proof(whole), proof)
        if isinstance(by, Claim) and by._lemma.fact == proof._lemma.fact:  # Show its steps.
            return noted(self._as_its_proof(by), by)
        return noted(self._as_its_proof(replace(proof, _as_written=self._as_written)))

    def _as_its_proof(self, claim: Claim) -> Claim:
        return replace(claim, _proves=self.name, _stated=None)

    def _accept(self, grounds: frozenset[Assumption]) -> None:
        """Keep the proof's grounds, where every claim that cites this fact will find them."""
        (itself,) = self._lemma.assumptions
        object.__setattr__(itself, "proved_from", grounds)


class Premise(Fact):
    """What a general statement asks of its tables. Its own proof takes that on trust."""

    @cached_property
    def _lemma(self) -> Lemma:
        return self._assumed(is_hypothesis=True)


def in_one_step(goal: Basic, by: Aids | Justification, given: tuple[Basic, ...]) -> Derivation:
    relation = relation_of(goal)
    return Derivation.of(goal.lhs, [(relation, goal.rhs, "", by)], given)


def require_sound_foundations(
    cited: frozenset[Assumption], context: Context, opened: Iterable[Stated] = ()
) -> None:
    """Proofs that were checked apart may rest on facts that do not go together."""
    timed(lambda: require_within_theory(cited, context, opened))
    timed(lambda: require_no_clash_with_own_facts(cited, context))


def relation_of(goal: Basic) -> str:
    for sign, head in RELATIONS.items():
        if isinstance(goal, head):
            return sign
    raise TypeError(f"the goal must be an equation or an inequality, got {plain(goal)}")


def fact(
    name: str, statement: Any, for_all: Iterable[Symbol] = (), given: Iterable[Any] = ()
) -> Fact:
    """Take `statement` on trust, at all values of `for_all` that meet the provisos in `given`.

    Its other symbols are held fixed. The provisos are proved at every use.

    >>> import sympy
    >>> from regretbook import check
    >>> s, y = sympy.symbols("s y", integer=True)
    >>> V, P = sympy.Function("V", real=True), check.average("P", over=y)
    >>> capped = check.fact("values are capped", V(y) <= 1, for_all=[y])
    >>> check.at_most(P(V(y), s), 1, by=capped.averaged(P, s)).rests_on
    frozenset({'values are capped'})
    """
    made = Fact(*parts_of_fact(name, statement, for_all, given))
    made._cited()
    return noted(timed(lambda: displayable(made)))


def parts_of_fact(
    name: str, statement: Any, for_all: Iterable[Symbol], given: Iterable[Any]
) -> tuple[str, Basic, tuple[Symbol, ...], tuple[Basic, ...], bool]:
    """Return the fields of a `Fact`. It is shown to be defined only when it is first used."""
    if not isinstance(name, str) or not name.strip():
        raise TypeError(f"a fact's first argument is its name, as text; got {name!r}")
    statement, provisos = _statement(statement), hypotheses_of(given)
    return name, statement, _general(for_all, statement, provisos), provisos, is_as_written()


def _statement(value: Any) -> Basic:
    if isinstance(value, bool) or value in (sympy.true, sympy.false):
        raise TypeError(
            f"the statement is already {value}: write Eq(a, b), not a == b, inside as_written"
        )
    return condition(value)


def _general(
    for_all: Iterable[Symbol], statement: Basic, provisos: tuple[Basic, ...]
) -> tuple[Symbol, ...]:
    if not isinstance(for_all, Iterable):
        raise TypeError(f"for_all must be a list of symbols, got {for_all!r}")
    general = tuple(for_all)
    for symbol in general:
        if symbol not in symbols_of([statement, *provisos]):
            raise ValueError(f"for_all has {symbol!r}, which is not a symbol of {plain(statement)}")
    return general


class BackwardInduction:
    """An induction that is under way. Prove its base and its step, then call `conclude`."""

    def __init__(self, induction: Induction):
        self._induction, self._as_written = induction, is_as_written()

    @property
    def hypothesis(self) -> Citation:
        """The goal one stage later. It holds for all of `for_all`, and so can be averaged."""
        later = self._induction.hypothesis
        return Citation.of(later, *(each.name for each in later.assumptions))

    def conclude(self, base: Aids, step: Aids) -> Claim:
        """Prove the goal by `base` at the start, and by `step` at each stage before it."""
        induction, goal = self._induction, self._induction.goal

        def prove(part: str, given: tuple[Basic, ...]) -> Lemma:
            by = base if part == "base" else step
            try:
                return in_one_step(goal, by, given).proved()._lemma
            except Undecided as error:
                raise error.within(f"in the {part} of the induction,") from None

        lemma = induction.lemma(prove)
        require_sound_foundations(lemma.assumptions, induction.context)
        reason = f"backward induction on ${sympy.latex(induction.stage)}$"
        lines = (Line(relation_of(goal), goal.rhs, reason),)
        return noted(Claim(goal.lhs, lines, induction.given, None, self._as_written, lemma))


def backward_induction(
    goal: Any, stage: Symbol, start: Any, for_all: Iterable[Symbol] = (), given: Iterable[Any] = ()
) -> BackwardInduction:
    """Begin to prove `goal` for every `stage` up to `start`, and all `for_all` that meet `given`.

    >>> import sympy
    >>> from regretbook import check
    >>> h, H = sympy.symbols("h H", integer=True)
    >>> V = sympy.Function("V", real=True)
    >>> last = check.fact("nothing is left", sympy.Eq(V(H + 1), 0))
    >>> each = check.fact("a stage pays at most 1", V(h) <= 1 + V(h + 1), [h], given=[h <= H])
    >>> stages = check.backward_induction(V(h) <= H + 1 - h, h, start=H + 1)
    >>> sorted(stages.conclude(base=last, step=[each, stages.hypothesis]).rests_on)
    ['a stage pays at most 1', 'nothing is left']
    """
    goal, provisos = _statement(goal), hypotheses_of(given)
    relation_of(goal)
    if not isinstance(stage, Symbol):
        raise TypeError(f"the stage must be a sympy Symbol, got {stage!r}")
    general = tuple(symbol for symbol in _general(for_all, goal, provisos) if symbol != stage)
    start, written = exact(start), is_as_written()

    def state() -> Induction:
        require_one_meaning([goal, *provisos, compare(stage, "<=", start)], as_written=written)
        return Induction(goal, stage, start, general, provisos, search)

    return BackwardInduction(timed(state))
