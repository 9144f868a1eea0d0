"""Search for the way in which a step follows from the facts that it names.

In turn: their instances on the line; more instances, with the standing facts; the same for one
term of a sum or an average; and the two cases of a proviso. What is found is only a plan, which
`Derivation` then checks from the start.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count

import sympy
from sympy import Basic

from ... import search
from ...arithmetic.context import Context
from ...kernel.citations import Citation
from ...kernel.derivations import Chain, consistent
from ...kernel.justifications import Cases, Justification, Termwise
from ...kernel.rules import Lemma
from ...language.errors import NotProved, Refuted
from ...language.expressions import parse
from ...language.terms import Node, Term
from ...search.instances import parts_of
from ...search.matching_sums import FOR_A_TERM, Pair, ways_inside
from .reasons import Reasons, Use
from .usable import Usable, admitted, usable

MOST_TRIES = 60  # for one step, with all its terms and cases


@dataclass(frozen=True)
class Plan:
    by: Justification
    lemma: Lemma


@dataclass(frozen=True)
class Step:
    left: Basic
    relation: str
    right: Basic
    reasons: Reasons
    given: tuple[Basic, ...]
    standing: tuple[Use, ...] = ()
    tries: Iterator[int] = field(default_factory=count, compare=False)

    @cached_property
    def context(self) -> Context:
        return consistent(self.given, search)[1]

    @cached_property
    def sides(self) -> list[Term]:
        return [parse(self.left), parse(self.right)]

    @cached_property
    def near(self) -> Usable:
        return usable(self.reasons.uses, self.sides, self.context)

    @cached_property
    def wide(self) -> Usable:
        cited = {use.name for use in self.reasons.uses}
        standing = [use for use in self.standing if use.name not in cited]
        terms = self.sides + self.near.terms_brought_in()
        return usable(self.reasons.uses, terms, self.context, standing)

    def plan(self) -> Plan | None:
        """Raise `Refuted` if the step is false outright, which no other plan could change."""
        if found := self._with(self.near.lemmas):
            return found
        return self._term_by_term() or self._widely() or self._by_cases()

    def _with(self, lemmas: tuple[Citation, ...], **more: object) -> Plan | None:
        by = replace(Justification(lemmas, self.reasons.move), **more)  # type: ignore[arg-type]
        if next(self.tries) < MOST_TRIES:
            try:
                chain = Chain(self.left, self.given, search)
                proof = chain.then(self.relation, self.right, by)
                return Plan(by, chain.lemma())
            except NotProved as error:
                if isinstance(error, Refuted) and not proof.is_relative:
                    raise
        return None

    def _widely(self) -> Plan | None:
        """Keep only the standing facts that are needed, since the proof will rest on them."""
        instances = self.wide.instances
        if len(instances) <= len(self.near.instances) or not (
            found := self._with(self.wide.lemmas)
        ):
            return None
        for spare in dict.fromkeys(use for use, _ in instances[::-1] if use in self.standing):
            fewer = admitted([x for x in instances if x[0] != spare], Usable(self.context))
            if simpler := replace(self, tries=count())._with(fewer.lemmas):
                found, instances = simpler, fewer.instances
        return found

    def _term_by_term(self) -> Plan | None:
        for index, pairs in ways_inside(self.left, self.right):
            with suppress(NotProved, TypeError, ValueError):
                plans = [self._for_a_term(pair, index) for pair in pairs]
                if not (terms := [x for x in zip(pairs, plans, strict=True) if x[1]]):
                    continue
                wholes = tuple(pair.whole(Citation.of(plan.lemma)) for pair, plan in terms if plan)
                if found := self._with(self.near.lemmas + wholes):
                    each = (Termwise((index,), plan.by, pair) for pair, plan in terms if plan)
                    by = Justification(self.near.lemmas, self.reasons.move, tuple(each))
                    return replace(found, by=by)
        return None

    def _for_a_term(self, pair: Pair, index: sympy.Symbol) -> Plan | None:
        relation, given = FOR_A_TERM.get(self.relation, self.relation), pair.hypotheses(self.given)
        return replace(
            self, left=pair.left, relation=relation, right=pair.right, given=given
        ).plan()

    def _by_cases(self) -> Plan | None:
        """Where the provisos of a fact fail, the step may hold without that fact."""
        for _, cited, _ in self.near.unserved[:1] if self.reasons.move is None else ():
            if provisos := parts_of(cited)[1:]:
                met, branches = Node(sympy.And, *provisos), []
                for case in met, Node(sympy.Not, met):
                    with suppress(NotProved):
                        inner = replace(self, given=(*self.given, case))
                        if found := inner._with(inner.near.lemmas) or inner._widely():
                            branches.append((case, found.by))
                if len(branches) == 2 and not any(by.move for _, by in branches):
                    return self._with((), move=Cases(tuple(branches)))
        return None
