"""Before a step is tried, prove the premises of each general statement that it cites."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

from sympy import Basic, Symbol

from ...arithmetic.algebra import substitute
from ...arithmetic.context import Context
from ...calculus.definedness import legal
from ...chance import omega
from ...kernel.citations import Citation
from ...kernel.general import Choice, specialised
from ...kernel.rules import At, Lemma
from ...language.averages import Average
from ...language.errors import NotProved, Refuted, Undecided
from ...language.expressions import RELATIONS, Elsewhere, parse, symbols_of, table_of
from ...language.terms import Term, Variable, shape, variables
from ...language.text import as_typed, shown, written
from .choices import chosen
from .justifying import Step
from .knowing import Knowing, as_a_change, is_about_knowledge, what_it_reads
from .reasons import GeneralUse, Reasons, Use
from .scope import Scope

SIGNS = {head: sign for sign, head in RELATIONS.items()}


def needs_preparing(step: Step) -> bool:
    return bool(step.reasons.general) or isinstance(step.right, Elsewhere)


def prepared(step: Step, scope: Scope) -> Step:
    """Return the step with ordinary facts only."""
    for general in step.reasons.general:
        uses = (*step.reasons.uses, _specialised(general, step, scope))
        step = replace(step, reasons=replace(step.reasons, uses=uses, general=()))
    if isinstance(step.right, Elsewhere):
        quantity, outcome, other = map(parse, step.right.args)
        symbols = symbols_of([step.left, step.right, *step.given])
        knowing = _knowing((outcome, legal(other, step.context)), step, scope)
        use = _on_this_line("", Citation.of(knowing.lemma(quantity, step.context, symbols)), step)
        step = replace(step, reasons=Reasons((use,), served=step.reasons.uses))
    return step


def _knowing(change: tuple[Variable, Term], step: Step, scope: Scope) -> Knowing:
    standing = (x for x in scope.standing if is_about_knowledge(scope.facts[x]))
    uses = *step.reasons.uses, *(Use(name, scope.facts[name]._cited()) for name in standing)
    return Knowing(change, uses, scope)


def _on_this_line(name: str, cited: Citation, step: Step, words: str = "") -> Use:
    """Each symbol that the line has stands for itself, so that there is less to search for."""
    on_line = symbols_of([step.left, step.right, *step.given])
    return Use(name, cited, tuple((x, x) for x in on_line if x in cited.general), words)


def _specialised(general: GeneralUse, step: Step, scope: Scope) -> Use:
    fact: Any = scope.facts[general.name]
    choice, words = chosen(fact, general.choices, Basic(step.left, step.right), scope)
    _require_fixed_in_advance(general.name, fact, choice, scope)
    formulas = [*choice.values.values(), *(formula for _, formula in choice.formulas.values())]
    formulas += [*choice.laws.values(), fact.statement, *fact.given, *step.given]
    premises = _Premises(general.name, fact, step, scope)
    try:
        lemma = specialised(fact._lemma, choice, step.context, symbols_of(formulas), premises)
    except NotProved as error:
        if error.proviso:
            raise Undecided(f"{general.name} needs {error.proviso}, which is not known") from None
        raise error.within(f"{general.name} does not apply:") from None
    return _on_this_line(general.name, Citation.of(lemma, fact.name), step, words)


def _require_fixed_in_advance(name: str, fact: Any, choice: Choice, scope: Scope) -> None:
    """The kernel would keep such a value outside the expectation, and the line has it inside."""
    means = [x for x in fact.statement.atoms(Average) if x.args[1] == omega and not choice.laws]
    inside = Basic(*(mean.args[0] for mean in means))
    fixed = [(x.name, to) for x, to in choice.values.items() if inside.has(x) and x != omega]
    for table in (table for table in fact.tables if inside.has(table)):
        places, formula = choice.formulas.get(table_of(table), ((omega,), None))
        fixed += [(table.name, formula)] * (omega not in places)
    for letter, value in fixed:
        if omega in value.free_symbols:
            raise Undecided(
                f"{name} needs {letter} to be fixed in advance, but {as_typed(value)} is random"
                + what_it_reads(parse(value), scope)
            )


@dataclass(frozen=True)
class _Premises:
    """Proposes a proof of each part of a premise, from the other facts that the step cites."""

    name: str
    fact: Any
    step: Step
    scope: Scope

    def __call__(
        self, place: int, goal: Term, context: Context, points: Sequence[Variable]
    ) -> list[Citation]:
        head, sides = shape(goal)
        premise = f"its premise “{self.fact.premises[place].name}” fails"
        if len(set(sides)) == 1:
            return []
        if found := as_a_change(goal):
            try:
                knowing = _knowing(found[1], self.step, self.scope)
                return [Citation.of(knowing.lemma(found[0], context))]
            except NotProved as error:
                raise error.within(f"{premise}, since") from None
        symbols = _symbols_for(points, [goal, *context.hypotheses])
        at = {point: parse(symbol) for symbol, point in symbols.items()}
        added = context.hypotheses[len(self.step.context.hypotheses) :]
        left, right, *provisos = (written(substitute(x, at)) for x in (*sides[:2], *added))
        step = replace(self.step, left=left, right=right, given=(*self.step.given, *provisos))
        step = replace(step, reasons=Reasons(self.step.reasons.uses), tries=count())
        with suppress(Refuted):
            if head in SIGNS and (plan := replace(step, relation=SIGNS[head]).plan()):
                return [_at(plan.lemma, symbols)]
        raise Undecided(f"{premise}, since {shown(goal)} does not follow from what is cited")


def _symbols_for(points: Sequence[Variable], terms: list[Term]) -> dict[Symbol, Variable]:
    """Give each point its own letter, or that letter with a prime if it is taken."""
    taken = {x.declared.name for x in variables(terms) if x not in points}
    return {
        Symbol(x.name + "'" * (x.name in taken), **x.assumptions0): point
        for point in points
        for x in [point.declared]
    }


def _at(lemma: Lemma, points: dict[Symbol, Variable]) -> Citation:
    return replace(Citation.of(lemma), rule=At(lemma, points))
