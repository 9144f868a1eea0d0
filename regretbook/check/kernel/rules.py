"""The rules by which a claim or a fact may be used. Every use passes through this file.

A rule yields an *instance*: a condition that is true in a given context, for given values of its
general symbols, provided that its assumptions are true. Only `Lemma` substitutes into a statement.
It substitutes for general symbols alone and proves each proviso, so its instance is true whatever
values it is handed. `At` and `Throughout` only choose those values.

Three more rules are elsewhere: sums and averages are linear (`tables.py`), a lemma about every
table holds of any formula (`general.py`), and equal entries give equal formulas (`congruence.py`).
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from sympy import And, Eq, Ge, Gt, Le, Lt, Symbol

from ..arithmetic.algebra import substitute
from ..arithmetic.context import Context
from ..calculus.definedness import legal
from ..language.errors import NotProved, Undecided
from ..language.expressions import parse
from ..language.terms import (
    Mean,
    Node,
    Table,
    Term,
    Variable,
    bound,
    declaration,
    fresh,
    like,
    shape,
    tables_in,
)
from ..language.text import shown

Values = Mapping[Variable, Term]


@dataclass(frozen=True)
class Assumption:
    """A statement that a proof cites. It is about one value of each symbol that it holds `fixed`.

    The rules take it on trust. `foundations` looks beneath it, by the fields that are not compared.
    """

    name: str
    statement: tuple[Term, ...]
    fixed: frozenset[Variable]
    source: Any = field(default=None, compare=False)  # the theory's statement, if it is one
    is_hypothesis: bool = field(default=False, compare=False)  # an induction's, or a premise
    proved_from: frozenset["Assumption"] | None = field(default=None, compare=False)
    for_every: frozenset[Table] = frozenset()
    premises: tuple["Assumption", ...] = ()

    @property
    def tables(self) -> frozenset[Table]:
        """Those that it is about. It holds with any table in place of the others."""
        return tables_in(*self.statement).union(*(x.tables for x in self.premises)) - self.for_every


@dataclass(frozen=True)
class Lemma:
    """For all `values` that meet the `hypotheses`, `fact` is defined and true.

    A general lemma is also for all `tables` that meet the `premises`. Each of those is a statement
    for all of its own values.
    """

    fact: Term
    hypotheses: tuple[Term, ...]  # the provisos: each is defined once those before it hold
    values: tuple[Symbol, ...]  # the general symbols
    assumptions: frozenset[Assumption] = frozenset()
    tables: tuple[Table, ...] = ()
    premises: tuple["Lemma", ...] = ()

    def instance(self, context: Context, values: Values) -> Term:
        if self.premises:
            raise Undecided("a statement with premises can be cited only in a typed proof")
        chosen = {v: values.get(v, v) for v in map(parse, self.values)}
        for variable, value in chosen.items():
            for condition in declaration(variable, value):
                require_proviso(condition, context)
        for hypothesis in self.hypotheses:
            require_proviso(substitute(parse(hypothesis), chosen), context)
        return substitute(parse(self.fact), chosen)


def require_proviso(proviso: Term, context: Context) -> None:
    try:
        context.require(proviso, lambda: f"the lemma's hypothesis {shown(proviso)}")
    except NotProved as error:
        error.proviso = shown(proviso)
        raise


def fixed_by(assumptions: Iterable[Assumption]) -> set[Symbol]:
    return {variable.declared for each in assumptions for variable in each.fixed}


def generalised(
    fact: Term, context: Context, symbols: Iterable[Symbol], assumptions: frozenset[Assumption]
) -> Lemma:
    """What is proved of a symbol holds for all its values, unless an assumption holds it fixed."""
    general = tuple(symbol for symbol in symbols if symbol not in fixed_by(assumptions))
    return Lemma(fact, context.hypotheses, general, assumptions)


def assumed(name: str, lemma: Lemma, variables: Iterable[Variable], **origin: Any) -> Lemma:
    """Take `lemma` on trust. Those of its `variables` that are not general are held fixed."""
    said = lemma.fact, *lemma.hypotheses
    premises = tuple(each for premise in lemma.premises for each in premise.assumptions)
    fixed = frozenset(variables).union(*(x.fixed for x in premises)) - set(map(parse, lemma.values))
    origin |= {"for_every": frozenset(lemma.tables), "premises": premises}
    return replace(lemma, assumptions=frozenset([Assumption(name, said, fixed, **origin)]))


@dataclass(frozen=True)
class At:
    """`rule`, with formulas in place of some symbols, all at once."""

    rule: "Rule"
    formulas: Mapping[Symbol, Any]

    def instance(self, context: Context, values: Values) -> Term:
        new = {parse(s): legal(parse(f), context, values) for s, f in self.formulas.items()}
        return self.rule.instance(context, {**values, **new})


@dataclass(frozen=True)
class Throughout:
    """What holds at every point holds on average, and in a sum.

    `whole` is the sum or the average of 0, over `symbol`. The point is a fresh variable, so the
    context knows nothing of it but its range, and the provisos are proved at every point.
    """

    rule: "Rule"
    symbol: Symbol
    whole: Any

    def instance(self, context: Context, values: Values) -> Term:
        legal(whole := parse(self.whole), context, values)
        head, (_, index, *rest) = shape(whole)
        rest = [legal(part, context, values) for part in rest]
        if head is Mean:
            point = like(index)
        else:
            point = fresh(index, integer=True)
            context = context.assuming(Node(Le, rest[0], point), Node(Le, point, rest[1]))

        def accumulated(condition: Term) -> Term:
            relation, parts = shape(condition)
            if relation is And:
                return Node(And, *map(accumulated, parts))
            if relation not in _WEAK:
                raise TypeError("only equations and inequalities can be summed or averaged")
            sides = (substitute(bound(head, side, point, *rest), {}) for side in parts)
            return Node(_WEAK[relation], *sides)

        return accumulated(self.rule.instance(context, {**values, parse(self.symbol): point}))


_WEAK = {Eq: Eq, Le: Le, Lt: Le, Ge: Ge, Gt: Ge}  # A sum may be empty.
Rule = Lemma | At | Throughout


def established(statement: Lemma, proof: Lemma) -> frozenset[Assumption]:
    """Return what `statement` rests on, given its `proof`: which must be for all that it is for."""
    grounds = proof.assumptions.difference(*(each.assumptions for each in statement.premises))
    for table in statement.tables:
        if about := sorted(each.name for each in grounds if table in each.tables):
            raise ValueError(
                f"the claim is for every table {table.declared}, but '{about[0]}' is about one"
            )
    return _generally(grounds, statement.values)


def one_stage_back(goal: Lemma, stage: Symbol, back: int, variables: Iterable[Variable]) -> Lemma:
    """Return an induction's hypothesis: `goal` at `stage` + `back`, with the stage fixed."""
    h = parse(stage)
    provisos = (*declaration(h, h + back), *(substitute(c, {h: h + back}) for c in goal.hypotheses))
    before = Lemma(substitute(goal.fact, {h: h + back}), provisos, goal.values)
    return assumed(f"induction hypothesis on {stage}", before, {h, *variables}, is_hypothesis=True)


def discharged(hypothesis: Lemma, stage: Symbol, *proofs: Lemma) -> frozenset[Assumption]:
    """Return what an induction rests on, given the `proofs` of its base and its step.

    Each must hold for every stage and for all that the hypothesis holds for.
    """
    rest = frozenset().union(*(proof.assumptions for proof in proofs)) - hypothesis.assumptions
    return _generally(rest, [stage, *hypothesis.values])


def _generally(
    assumptions: frozenset[Assumption], symbols: Iterable[Symbol]
) -> frozenset[Assumption]:
    for symbol in symbols:
        for assumption in sorted(assumptions, key=lambda each: each.name):
            if symbol in fixed_by([assumption]):
                raise ValueError(
                    f"the claim is for every {symbol}, but '{assumption.name}' is about "
                    f"one {symbol}: it is not in that fact's for_all"
                )
    return assumptions
