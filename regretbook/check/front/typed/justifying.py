"""Search for the way in which a step follows from the facts that it names.

In turn: their instances on the line; more instances, with the standing facts; the same for one
term of a sum or an average; the two cases of a proviso; and induction. What is found is only a
plan, which `Derivation` then checks from the start.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

import sympy
from sympy import Basic

from ... import search
from ...arithmetic.context import Context
from ...arithmetic.tables import has_tables
from ...calculus.definedness import legal
from ...kernel.citations import Citation
from ...kernel.derivations import Chain, consistent
from ...kernel.justifications import Cases, Justification, Termwise
from ...kernel.moves import induction
from ...kernel.rules import Lemma
from ...language.averages import Average
from ...language.caching import cached_property
from ...language.errors import NotProved, Refuted
from ...language.expressions import parse
from ...language.terms import Node, Term, has
from ...search.hasty import HastySearch
from ...search.instances import parts_of
from ...search.matching_sums import FOR_A_TERM, Pair, ways_inside
from .reasons import Reasons, Use
from .usable import Usable, admitted, is_about_a_whole, usable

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
    search: Any = field(default=search, compare=False)
    tries: Iterator[int] = field(default_factory=count, compare=False)

    @cached_property
    def context(self) -> Context:
        return consistent(self.given, self.search)[1]

    @cached_property
    def sides(self) -> list[Term]:
        return [parse(self.left), parse(self.right)]

    @cached_property
    def near(self) -> Usable:
        return usable(self.reasons.uses, self.sides, self.context)

    @cached_property
    def further(self) -> Usable:
        return usable(self.reasons.uses, self.sides + self.near.terms_brought_in(), self.context)

    @cached_property
    def wide(self) -> Usable:
        cited = {use.name for use in self.reasons.uses}
        standing = [use for use in self.standing if use.name not in cited]
        terms = self.sides + self.near.terms_brought_in()
        return usable(self.reasons.uses, terms, self.context, standing)

    @property
    def is_pure_algebra(self) -> bool:
        """Only then is a counterexample final. Otherwise a fact may rule it out."""
        has_facts = any(use.fact.assumptions for use in (*self.reasons.uses, *self.standing))
        return not (has_facts or any(map(has_tables, [*self.sides, *self.context.hypotheses])))

    def made_defined(self, known: Sequence[Use]) -> "Step":
        """Cite what is `known` if the step needs it only to make sense, as a denominator may."""
        if not known or self.is_defined():
            return self
        for use in reversed(known):
            if (step := self._citing([use])).is_defined():
                return step
        if not self._citing(needed := list(known)).is_defined():
            return self
        for spare in known:
            if self._citing(fewer := [x for x in needed if x is not spare]).is_defined():
                needed = fewer
        return self._citing(needed)

    def _citing(self, more: Sequence[Use]) -> "Step":
        uses = tuple(dict.fromkeys([*more, *self.reasons.uses]))
        return replace(self, reasons=replace(self.reasons, uses=uses))

    def is_defined(self) -> bool:
        with suppress(NotProved):
            return bool([legal(side, self.context) for side in self.sides])
        with suppress(NotProved):
            return bool([legal(side, self.wide.context) for side in self.sides])
        return False

    def plan(self) -> Plan | None:
        """Raise `Refuted` if the step is false outright, which no other plan could change."""
        if self.reasons.move:  # It is for the whole step.
            return self._directly() or self._widely()
        found = replace(self, search=(hasty := HastySearch()), tries=count())._plan()
        found = found or self._by_induction(hasty)
        return self._plan() if hasty.has_given_up and not found else found

    def _by_induction(self, hasty: HastySearch) -> Plan | None:
        """A sum that telescopes goes by induction on its last index."""
        for total in (
            x for side in (self.left, self.right) for x in sympy.ordered(side.atoms(sympy.Sum))
        ):
            _, first, last = total.limits[-1]
            for start in (first - 1, first) if last.is_Symbol and first.is_Integer else ():
                reasons = replace(self.reasons, move=induction(last, start))
                with suppress(ValueError, TypeError):
                    if found := replace(self, reasons=reasons, search=hasty)._directly():
                        return found
        return None

    def _plan(self) -> Plan | None:
        ways = [self._directly, self._widely, self._term_by_term, self._by_cases]
        if isinstance(self.left, sympy.Piecewise):  # An event, for a union bound.
            ways.insert(1, ways.pop())
        elif self._seems_to_be_about_terms():
            ways.insert(0, ways.pop(2))
        return next(filter(None, (way() for way in ways)), None)

    def _seems_to_be_about_terms(self) -> bool:
        """Then the step is best taken apart at once: nested sums are slow to compare whole."""
        if not isinstance(self.search, HastySearch):
            return True
        if any(use.choices is not None for use in self.reasons.uses):
            return False
        has_sums = all(has(side, sympy.Sum) for side in self.sides)
        is_a_chance = isinstance(self.left, Average) and self.left.has(sympy.Piecewise)
        return bool(
            self.reasons.uses
            and (has_sums or is_a_chance)
            and not is_about_a_whole(self.reasons.uses, self.sides, self.context)
        )

    def _directly(self) -> Plan | None:
        return self._with(self.near.lemmas)

    def _with(self, lemmas: tuple[Citation, ...], **more: Any) -> Plan | None:
        by = replace(Justification(lemmas, self.reasons.move), **more)
        if next(self.tries) < MOST_TRIES:
            try:
                chain = Chain(self.left, self.given, self.search)
                chain.then(self.relation, self.right, by)
                return Plan(by, chain.lemma())
            except NotProved as error:
                if isinstance(error, Refuted) and self.is_pure_algebra:
                    raise
        return None

    def _widely(self) -> Plan | None:
        """Keep only the standing facts that are needed, since the proof will rest on them."""
        if len(self.further.instances) > len(self.near.instances) and (
            found := self._with(self.further.lemmas)
        ):
            return found
        instances = self.wide.instances
        if len(instances) <= len(self.further.instances) or not (
            found := self._with(self.wide.lemmas)
        ):
            return None
        for spare in dict.fromkeys(use for use, _ in instances[::-1] if use in self.standing):
            fewer = admitted([x for x in instances if x[0] != spare], Usable(self.context))
            if simpler := replace(self, tries=count())._with(fewer.lemmas):
                found, instances = simpler, fewer.instances
        return found

    def _term_by_term(self) -> Plan | None:
        for pairs in ways_inside(self.left, self.right):
            with suppress(NotProved, TypeError, ValueError):
                plans = [self.for_a_term(pair)._plan() for pair in pairs]
                if not (terms := [x for x in zip(pairs, plans, strict=True) if x[1]]):
                    continue
                wholes = tuple(pair.whole(Citation.of(plan.lemma)) for pair, plan in terms if plan)
                each = tuple(Termwise((pair.over,), plan.by, pair) for pair, plan in terms if plan)
                if found := self._with(wholes):
                    return replace(found, by=Justification(termwise=each))
                if (others := self.near.lemmas) and (found := self._with(others + wholes)):
                    return replace(found, by=Justification(others, termwise=each))
        return None

    def for_a_term(self, pair: Pair) -> "Step":
        relation, given = FOR_A_TERM.get(self.relation, self.relation), pair.hypotheses(self.given)
        return replace(self, left=pair.left, relation=relation, right=pair.right, given=given)

    def _by_cases(self) -> Plan | None:
        """Where the provisos of a fact fail, the step may hold without that fact."""
        for _, cited, _ in self.near.unserved[:1]:
            if provisos := parts_of(cited)[1:]:
                met, branches = Node(sympy.And, *provisos), []
                for case in met, Node(sympy.Not, met):
                    with suppress(NotProved):
                        inner = replace(self, given=(*self.given, case))
                        found = inner._with(inner.near.lemmas) or inner._widely()
                        if not found and case is met and _fewer_unserved(inner, self):
                            found = inner._by_cases()  # for the next fact's provisos
                        if found:
                            branches.append((case, found.by))
                if len(branches) == 2:
                    return self._with((), move=Cases(tuple(branches)))
        return None


def _fewer_unserved(inner: Step, outer: Step) -> bool:
    return len(inner.near.unserved) < len(outer.near.unserved)
