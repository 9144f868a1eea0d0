"""Cite a lemma that holds for every table, with a formula in the table's place.

The formulas go in unsimplified, and each statement that results is then shown to be defined. So a
formula needs a value only where the lemma reads it: elsewhere the table may be given any.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from sympy import Basic, Symbol

from ..arithmetic.context import Context
from ..calculus.definedness import legal
from ..language.expressions import parse
from ..language.terms import (
    Mean,
    Node,
    Table,
    Term,
    Variable,
    conjuncts,
    declaration,
    fresh,
    like,
    shape,
)
from ..language.text import shown
from .citations import Citation, with_those_that_apply
from .rules import Assumption, Lemma, Values, generalised, require_proviso

#: Given a premise's place, one of its parts, the context and the fresh points, a search proposes
#: what to cite.
Proposal = Callable[[int, Term, Context, Sequence[Variable]], Sequence[Citation]]


@dataclass(frozen=True)
class Choice:
    """What to put for symbols, for tables (the places and a formula), and for laws (an average)."""

    values: Mapping[Symbol, Basic]
    formulas: Mapping[Table, tuple[tuple[Symbol, ...], Basic]]
    laws: Mapping[Table, Basic]

    def put_in(self, term: Term, values: Values) -> Term:
        """No binder captures anything: a parsed formula's indices are fresh variables."""
        head, parts = shape(term)
        if not parts:
            return values.get(term, term)
        if head is Mean and (law := shape(parts[2]))[0] in self.laws:
            if law[1] or declaration(parts[1], parts[1]):
                raise TypeError("only a law on the reals, with no parameters, can be replaced")
            _, index, other = shape(parse(self.laws[law[0]]))[1]
            return Node(Mean, self.put_in(parts[0], {**values, parts[1]: index}), index, other)
        new = [self.put_in(part, values) for part in parts]
        if head not in self.formulas:
            return Node(head, *new)
        places, formula = self.formulas[head]
        at = dict(zip(map(parse, places), new, strict=True))
        return Choice({}, {}, {}).put_in(parse(formula), at)


def specialised(
    lemma: Lemma, choice: Choice, context: Context, symbols: Iterable[Symbol], propose: Proposal
) -> Lemma:
    """Return `lemma` at `choice`, having proved each premise at fresh points.

    Its provisos, after the hypotheses of `context`, are the provisos of what is returned.
    """
    if not set(lemma.tables) >= {*choice.formulas, *choice.laws}:
        raise ValueError("a table can be replaced only if the statement is for every such table")
    values = {parse(x): legal(parse(choice.values.get(x, x)), context) for x in lemma.values}
    for variable, value in values.items():
        declared = (legal(condition, context) for condition in declaration(variable, value))
        context = context.assuming(*(c for c in declared if not context.proves(c.head, *c.parts)))
    for table in choice.formulas:
        _require_as_declared(table, choice, context)
    context = _under(lemma.hypotheses, choice, values, context)
    assumptions = set[Assumption](lemma.assumptions)
    for i, premise in enumerate(lemma.premises):
        points = {x: like(x) for x in map(parse, premise.values)}
        there = _under(premise.hypotheses, choice, values | points, context)
        for goal in conjuncts(legal(choice.put_in(premise.fact, values | points), there)):
            cited = propose(i, goal, there, list(points.values()))
            with_those_that_apply(there, cited, {}).require(goal, partial(shown, goal))
            assumptions.update(*(each.assumptions for each in cited))
    fact = legal(choice.put_in(lemma.fact, values), context)
    return generalised(fact, context, symbols, frozenset(assumptions))


def _under(provisos: Iterable[Term], choice: Choice, values: Values, context: Context) -> Context:
    for proviso in provisos:
        context = context.assuming(legal(choice.put_in(proviso, values), context))
    return context


def _require_as_declared(table: Table, choice: Choice, context: Context) -> None:
    """The lemma may have used that the table's entries have a sign, or are integers."""
    entry = Variable(table.declared)
    if declaration(entry, entry):
        anywhere = (fresh(parse(place)) for place in choice.formulas[table][0])
        value = legal(choice.put_in(Node(table, *anywhere), {}), context)
        for condition in declaration(entry, value):
            require_proviso(condition, context)
