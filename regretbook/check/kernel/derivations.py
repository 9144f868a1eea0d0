"""The two ways to reach a lemma: by a chain of steps, and by induction."""

from collections.abc import Callable, Sequence
from functools import partial

import sympy
from sympy import Basic, Symbol

from ..arithmetic.algebra import is_whole
from ..arithmetic.context import Context
from ..arithmetic.questions import Search
from ..calculus.definedness import legal, legal_context
from ..language.errors import Refuted
from ..language.expressions import RELATIONS, compare, parse, symbols_of
from ..language.terms import Node, Term, Variable, variables
from ..language.text import as_typed, plain
from .justifications import Justification, assumptions_of
from .proof import Proof
from .rules import Lemma, discharged, generalised, one_stage_back


def consistent(hypotheses: Sequence[Basic], search: Search) -> tuple[list[Term], Context]:
    """Return the hypotheses as written, and their context, in which some point must lie."""
    conditions = [parse(hypothesis) for hypothesis in hypotheses]
    context = legal_context(conditions, search)
    _ = context.witness
    return conditions, context


def overall(relations: set[str]) -> str:
    """Return the relation between the two ends of a chain."""
    if relations & {"<", "<="} and relations & {">", ">="}:
        raise ValueError("a chain cannot run both up and down")
    return next(r for r in ("<", ">", "<=", ">=", "=") if r in relations)


class Chain:
    """Each step starts where the last one ended, under the same hypotheses."""

    def __init__(self, first: Basic, hypotheses: Sequence[Basic], search: Search):
        self.conditions, self.context = consistent(hypotheses, search)
        self._sides, self._hypotheses = [first], hypotheses
        self._relations, self._proofs = set[str](), list[Proof]()

    def then(self, relation: str, formula: Basic, by: Justification) -> Proof:
        step = compare(self._sides[-1], relation, formula)
        self._sides.append(formula)
        self._relations.add(relation)
        self._proofs.append(Proof(parse(step), self.context, by, partial(as_typed, step)))
        return self._proofs[-1]

    def lemma(self) -> Lemma:
        """Prove any step that is not yet proved, and join the two ends."""
        steps = [proof.conclusion for proof in self._proofs]
        fact = Node(RELATIONS[overall(self._relations)], steps[0].parts[0], steps[-1].parts[1])
        assumptions = assumptions_of(proof.by for proof in self._proofs)
        symbols = symbols_of([*self._sides, *self._hypotheses])
        return generalised(fact, self.context, symbols, assumptions)


def posited(
    statement: Basic, general: tuple[Symbol, ...], provisos: Sequence[Basic], search: Search
) -> tuple[Lemma, list[Variable]]:
    """Return the statement, shown to be defined under its provisos, and all of its variables."""
    conditions, context = consistent(provisos, search)
    try:
        simplified = legal(written := parse(statement), context)
    except Refuted as error:
        raise error.within(f"{plain(statement)} needs a proviso in given=:") from None
    return Lemma(simplified, context.hypotheses, general), variables([written, *conditions])


class Induction:
    """`goal` holds at every `stage` up to `start`, for all of `general` that meet `provisos`.

    If the induction goes `upwards`, it holds at every stage from `start` on.
    """

    def __init__(
        self,
        goal: Basic,
        stage: Symbol,
        start: Basic,
        general: tuple[Symbol, ...],
        provisos: tuple[Basic, ...],
        search: Search,
        *,
        upwards: bool = False,
    ):
        if not is_whole(parse(stage)) or not is_whole(legal(parse(start), Context(search))):
            raise ValueError(f"the stage {stage} and the start {start} must be integers")
        if {stage, *general} & {v.declared for v in variables([parse(start)])}:
            raise ValueError(f"the start {start} must not depend on {stage} or on for_all")
        self.goal, self.stage, self._start, self._provisos = goal, stage, start, provisos
        self._back, self._within = (-1, ">=") if upwards else (1, "<=")
        self.given = (*provisos, compare(stage, self._within, start))
        self._whole, its_variables = posited(goal, general, self.given, search)
        self.context = Context(search, self._whole.hypotheses)
        self.hypothesis = one_stage_back(self._whole, stage, self._back, its_variables)

    def lemma(self, prove: Callable[[str, tuple[Basic, ...]], Lemma]) -> Lemma:
        """`prove(part, hypotheses)` must prove the goal there, for the base and for the step."""
        before = sympy.Add(self.stage, self._back, evaluate=False)
        base = prove("base", (*self._provisos, compare(self.stage, "=", self._start)))
        step = prove("step", (*self._provisos, compare(before, self._within, self._start)))
        assumptions = discharged(self.hypothesis, self.stage, base, step)
        symbols = symbols_of([self.goal, *self.given])
        return generalised(self._whole.fact, self.context, symbols, assumptions)
