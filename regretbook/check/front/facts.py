"""Statements that a derivation takes on trust: facts, and the hypothesis of an induction."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import sympy
from sympy import Basic, Symbol

from ..arithmetic.algebra import is_whole
from ..arithmetic.context import Context
from ..calculus.definedness import legal
from ..display.typeset import Line, Posit, is_as_written, plain
from ..guards.clashes import require_no_clash_with_own_facts
from ..guards.redefinition import require_within_theory
from ..kernel.citations import Citable, Citation
from ..kernel.foundations import Foundations, Stated
from ..kernel.methods import Aids, condition
from ..kernel.rules import (
    Assumption,
    Lemma,
    assumed,
    discharged,
    established,
    generalised,
    one_stage_later,
)
from ..language.clock import timed
from ..language.errors import Refuted, Undecided
from ..language.expressions import RELATIONS, compare, exact, parse, symbols_of
from ..language.terms import Variable, variables
from .claims import Claim, consistent, derive, displayable, hypotheses_of, noted
from .lookalikes import require_one_meaning


@dataclass(frozen=True, repr=False)
class Fact(Posit, Citable):
    """A named statement, taken on trust. Whatever uses it says so, in `rests_on`."""

    @cached_property
    def _lemma(self) -> Lemma:
        return self._assumed(source=None)

    def _assumed(self, source: Any) -> Lemma:
        parts = self.statement, self.for_all, self.given, self._as_written
        return timed(lambda: assumed(self.name, *_posited(*parts), source=source))

    def _cited(self) -> Citation:
        return Citation.of(self._lemma, self.name)

    def proved(self, by: Aids) -> Claim:
        """Prove it from other facts, under its own provisos. The claim that is returned says so.

        Whatever cites it then rests on those, and none of them can be proved from it.
        """
        goal, relation = self.statement, relation_of(self.statement)
        refusal = "This is what was to be proved, and the steps given for it are not enough"
        proof = derive(goal.lhs, [(relation, goal.rhs, "", by)], self.given, refusal)
        grounds = established(self._lemma, proof._lemma)
        beneath = Foundations(grounds)
        if self._lemma.assumptions & beneath.own or self in beneath.stated:
            raise ValueError(
                f"the proof uses the statement that it is to prove: it goes back to '{self.name}'"
            )
        Foundations(grounds | self._lemma.assumptions).require_distinct_names()
        self._accept(grounds)
        if isinstance(by, Claim) and by._lemma.fact == proof._lemma.fact:  # Show its steps.
            return noted(self._as_its_proof(by), by)
        return noted(self._as_its_proof(replace(proof, _as_written=self._as_written)))

    def _as_its_proof(self, claim: Claim) -> Claim:
        return replace(claim, _proves=self.name, _stated=None)

    def _accept(self, grounds: frozenset[Assumption]) -> None:
        """Keep the proof's grounds, where every claim that cites this fact will find them."""
        (itself,) = self._lemma.assumptions
        object.__setattr__(itself, "proved_from", grounds)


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


def _posited(
    statement: Basic, general: tuple[Symbol, ...], provisos: tuple[Basic, ...], as_written: bool
) -> tuple[Lemma, list[Variable]]:
    """Return the statement, shown to be defined under its provisos, and all of its variables."""
    require_one_meaning([statement, *provisos], as_written=as_written)
    conditions, context = consistent(provisos)
    try:
        simplified = legal(written := parse(statement), context)
    except Refuted as error:
        raise Undecided(f"{plain(statement)} needs a proviso in given=: {error}") from None
    return Lemma(simplified, context.hypotheses, general), variables([written, *conditions])


class BackwardInduction:
    """An induction that is under way. Prove its base and its step, then call `conclude`."""

    def __init__(self, goal: Basic, stage: Symbol, start: Basic, general: Any, given: Any):
        self._goal, self._stage, self._start, self._given = goal, stage, start, given
        self._range, self._as_written = compare(stage, "<=", start), is_as_written()

        def state() -> tuple[Lemma, Lemma]:
            if not is_whole(parse(stage)) or not is_whole(legal(parse(start), Context())):
                raise ValueError(f"the stage {stage} and the start {start} must be integers")
            if {stage, *general} & {v.declared for v in variables([parse(start)])}:
                raise ValueError(f"the start {start} must not depend on {stage} or on for_all")
            whole, its_variables = _posited(goal, general, (*given, self._range), self._as_written)
            return whole, one_stage_later(whole, stage, its_variables)

        self._whole, self._later = timed(state)

    @property
    def hypothesis(self) -> Citation:
        """The goal one stage later. It holds for all of `for_all`, and so can be averaged."""
        return Citation.of(self._later, *(each.name for each in self._later.assumptions))

    def conclude(self, base: Aids, step: Aids) -> Claim:
        """Prove the goal by `base` at the start, and by `step` at each stage before it."""
        goal, stage = self._goal, self._stage
        relation = relation_of(goal)
        next_stage = sympy.Add(stage, 1, evaluate=False)
        proofs = []
        for part, by, where in [
            ("base", base, compare(stage, "=", self._start)),
            ("step", step, compare(next_stage, "<=", self._start)),
        ]:
            try:
                proofs.append(
                    derive(goal.lhs, [(relation, goal.rhs, "", by)], (*self._given, where))
                )
            except Undecided as error:
                raise Undecided(f"in the {part} of the induction, {error}") from None
        assumptions = discharged(self._later, stage, *(proof._lemma for proof in proofs))
        given, context = (*self._given, self._range), Context(self._whole.hypotheses)
        require_sound_foundations(assumptions, context)
        lemma = generalised(self._whole.fact, context, symbols_of([goal, *given]), assumptions)
        lines = (Line(relation, goal.rhs, f"backward induction on ${sympy.latex(stage)}$"),)
        return noted(Claim(goal.lhs, lines, given, None, self._as_written, lemma))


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
    return BackwardInduction(goal, stage, exact(start), general, provisos)
