"""Take a derivation through the kernel, with the guards and the second opinion around it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from sympy import Basic

from .. import search
from ..arithmetic.intervals import Inconclusive, Undefined
from ..display.typeset import Line, Refutation, Statement, is_as_written
from ..guards.clashes import require_no_clash_with_own_facts
from ..guards.consistency import require_consistent
from ..guards.redefinition import require_within_theory
from ..kernel.derivations import Chain, overall
from ..kernel.justifications import Aid, Justification, Termwise, assumptions_of
from ..kernel.proof import CONTRADICTION, Proof
from ..language.clock import timed
from ..language.errors import Refuted, Undecided
from ..language.expressions import (
    compare,
    exact,
)
from ..language.terms import FALSE
from ..search.matching_sums import FOR_A_TERM, aligned
from ..second_opinion.at_points import SecondOpinion
from .blocks import Shown
from .claims import Claim
from .lookalikes import require_one_meaning, require_the_same_tables
from .refusals import explain, nearest_float


@dataclass(frozen=True)
class Derivation:
    """A chain as it was stated, not yet proved. A refusal says `subject` of the failing step."""

    first: Basic
    steps: tuple[tuple[Line, Justification], ...]
    hypotheses: tuple[Basic, ...]
    subject: str = "This step"

    @classmethod
    def of(cls, first: Any, steps: Sequence[Any], hypotheses: tuple[Basic, ...]) -> "Derivation":
        if not steps:
            raise ValueError("a chain needs at least one step")
        made = cls(exact(first), tuple(map(_parse, steps)), hypotheses)
        for left, (line, _) in zip(made.sides, made.steps, strict=False):
            compare(left, line.relation, line.formula)  # Bad input is refused before any proof.
        overall({line.relation for line, _ in made.steps})
        return made

    @property
    def sides(self) -> list[Basic]:
        return [self.first, *(line.formula for line, _ in self.steps)]

    def proved(self) -> Claim:
        steps = zip(self.sides, self.steps, strict=False)
        whole = [self._with_terms(left, *step) for left, step in steps]
        return timed(partial(self._checked, whole, written=is_as_written()))

    def _with_terms(self, left: Basic, line: Line, by: Justification) -> Justification:
        """Prove what `by` asks for term by term, and cite it, summed or averaged."""
        lemmas, relation = list(by.lemmas), FOR_A_TERM.get(line.relation, line.relation)
        for each in by.termwise:
            index, *inner = each.indices
            for_a_term = Justification(termwise=(Termwise(tuple(inner), each.by),))
            for pair in [each.pair] if each.pair else aligned(left, line.formula, index):
                given = pair.hypotheses(self.hypotheses)
                step = relation, pair.right, "", for_a_term if inner else each.by
                lemmas.append(pair.whole(Derivation.of(pair.left, [step], given).proved()))
        return replace(by, lemmas=tuple(lemmas), termwise=())

    def _checked(self, justifications: list[Justification], *, written: bool) -> Claim:
        lines, given = tuple(line for line, _ in self.steps), self.hypotheses
        assumptions, found = assumptions_of(justifications), list[str]()
        require_one_meaning([*self.sides, *given], as_written=written)
        chain = Chain(self.first, given, search)
        require_within_theory(assumptions, chain.context)
        require_the_same_tables([*self.sides, *given], assumptions)
        for left, line, by in zip(self.sides, lines, justifications, strict=False):
            proof = chain.then(line.relation, line.formula, by)
            step = partial(Statement, left, (line,), given, _as_written=written)
            if proof.is_relative:
                try:
                    _prove_from_facts(proof)
                except Undecided as error:
                    explain(error, proof, step, self.subject)
                    raise
            else:
                opinion = SecondOpinion(proof.relation, chain.conditions, chain.context)
                try:
                    _prove_outright(proof, opinion)
                except Refuted as error:
                    error._typeset = step(_refutation(opinion, error))._repr_markdown_()
                    raise
            found += proof.moves_found
        lemma = chain.lemma()
        require_consistent(justifications, chain.context, lemma)
        require_no_clash_with_own_facts(assumptions, chain.context)
        return displayable(Claim(self.first, lines, given, None, written, lemma, tuple(found)))


def _parse(step: tuple[Any, ...]) -> tuple[Line, Justification]:
    if not isinstance(step, tuple) or not 2 <= len(step) <= 4:
        raise TypeError(f"a step must be (relation, formula[, reason[, by]]), got {step!r}")
    relation, formula, reason, aids = step + ("", ())[len(step) - 2 :]
    names: tuple[str, ...] = ()
    if len(step) == 3 and isinstance(reason, Aid | list | tuple):
        by = Justification.of(reason)
        names = tuple(dict.fromkeys(cited.name for cited in by.citations if cited.name))
        reason = "; ".join(names)
    elif isinstance(reason, str):
        by = Justification.of(aids)
    else:
        raise TypeError(f"a step's reason must be text, or facts to use; got {reason!r}")
    return Line(relation, exact(formula), reason, names), by


def _prove_outright(proof: Proof, opinion: SecondOpinion) -> None:
    """The second opinion tests the verdict, whichever it is."""
    try:
        _ = proof.conclusion
    except Refuted as error:
        opinion.confirm(error)
        raise
    opinion.test()


def _prove_from_facts(proof: Proof) -> None:
    try:
        if (witness := proof.informed.answer(FALSE)) is True:
            raise Undecided(CONTRADICTION, kind="contradiction")
        goal = proof.conclusion
        if witness is not None and proof.by.move is None:
            numbers, claim = proof.informed.in_numbers(goal)
            try:
                SecondOpinion(claim, numbers.hypotheses, numbers).test()
            except Refuted as error:
                raise Refuted("evaluation finds that it fails", error.counterexample) from None
    except Refuted as error:
        raise proof.does_not_follow(error) from None


def _refutation(opinion: SecondOpinion, error: Refuted) -> Refutation:
    point = error.counterexample
    try:
        return Refutation(point, tuple(nearest_float(*side) for side in opinion.sides(point)))
    except Inconclusive as why:
        return Refutation(point, (), "Not defined" if isinstance(why, Undefined) else "Refuted")


def displayable(statement: Shown) -> Shown:
    """Typeset it once while the clock runs, so that one too deep to display is refused."""
    _ = repr(statement), statement._repr_markdown_()
    return statement
