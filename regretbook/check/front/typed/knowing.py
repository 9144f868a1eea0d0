"""Show that a quantity is known before a step, from its definition, or say what it depends on."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from sympy import Eq, S, Symbol

from ...arithmetic.algebra import substitute
from ...arithmetic.context import Context
from ...chance import omega, parts, past, path, spare
from ...kernel.citations import Citation
from ...kernel.congruence import unchanged
from ...kernel.rules import Lemma
from ...language.errors import NotProved, Undecided
from ...language.expressions import Elsewhere, parse, table_of
from ...language.terms import Node, Table, Term, Variable, free, shape, subterms
from ...language.text import shown
from ...search.instances import Entry, Matcher, parts_of
from .reasons import Use, is_general
from .scope import Scope
from .usable import Usable, admitted, usable

FORGETFUL = table_of(past.table), table_of(parts.table)
Change = tuple[Variable, Term]


def is_about_knowledge(fact: object) -> bool:
    statement = getattr(fact, "statement", None)
    return isinstance(getattr(statement, "rhs", None), Elsewhere)


def as_a_change(goal: Term) -> tuple[Term, Change] | None:
    """Return the quantity and the change of outcome, if `goal` says that it keeps its value."""
    head, sides = shape(goal)
    for other in subterms(*sides) if head is Eq else ():
        if shape(other)[0] in FORGETFUL and isinstance(outcome := other.parts[-1], Variable):
            for one, two in sides, sides[::-1]:
                if substitute(one, {outcome: other}) == two:
                    return one, (outcome, other)
    return None


@dataclass(frozen=True)
class Knowing:
    """`uses` may say that an entry is known, or define it by others."""

    change: Change
    uses: tuple[Use, ...]
    scope: Scope

    def lemma(self, quantity: Term, context: Context, symbols: Sequence[Symbol] = ()) -> Lemma:
        return unchanged(quantity, self.change, context, symbols, self._propose)

    def _propose(self, entry: Term, moved: Term, context: Context) -> Sequence[Citation]:
        outcome, other = self.change
        head, places = shape(entry)
        halfway = Node(head, *(other if x == outcome else x for x in places)) if places else other
        for use in self.uses:
            for cited, sides in _equations(use, [entry, halfway], context):
                if set(sides) == {entry, halfway} and (found := self._usable([cited], context)):
                    inner = (x for x in places if x != outcome and outcome in free(x))
                    return [*found, *(Citation.of(self.lemma(x, context)) for x in inner)]
        for use in self.uses:
            here, there = (_definition(use, x, context) for x in (entry, moved))
            if here and there and (found := self._usable([here[0], there[0]], context)):
                others = replace(self, uses=tuple(x for x in self.uses if x != use))
                with suppress(NotProved):
                    return [*found, Citation.of(others.lemma(here[1], context))]
        raise Undecided(self._why_not(entry))

    def _usable(self, wanted: list[Citation], context: Context) -> list[Citation]:
        """Return them, after any facts that their provisos need; or nothing if those fail."""
        waiting = [(Use("", cited), cited) for cited in wanted]
        if admitted(waiting, Usable(context)).refused:
            plain = [x for x in self.uses if not is_about_knowledge(self.scope.facts.get(x.name))]
            found = usable(plain, [x for cited in wanted for x in parts_of(cited)[1:]], context)
            return [] if admitted(waiting, found).refused else list(found.lemmas)
        return wanted

    def _why_not(self, entry: Term) -> str:
        head, places = shape(self.change[1])
        ends = [substitute(x, dict.fromkeys(_spare(x), S.Zero)) for x in places[-3:-1]]
        is_adapted = any(isinstance(x, Variable) and x.declared == path for x in shape(entry)[1])
        wanted = f"is known {'after' if is_adapted else 'before'} step {shown(ends[0])}"
        if head != FORGETFUL[0]:
            which = " to ".join(dict.fromkeys(map(shown, ends)))
            wanted = f"depends on part {which} of the outcome alone"
        return f"nothing shows that {shown(entry)} {wanted}{what_it_reads(entry, self.scope)}"


def _spare(term: Term) -> list[Variable]:
    return [x for x in free(term) if x.declared in spare]


def _equations(use: Use, about: list[Term], context: Context) -> Iterator[tuple[Citation, Any]]:
    for cited in Matcher(use.fact, {}, context).instances([Entry(x, ()) for x in about]):
        head, sides = shape(parts_of(cited)[0])
        if head is Eq:
            yield cited, sides


def _definition(use: Use, entry: Term, context: Context) -> tuple[Citation, Term] | None:
    for cited, (left, right) in _equations(use, [entry], context):
        if left == entry and not as_a_change(parts_of(cited)[0]):
            return cited, right
    return None


def what_it_reads(term: Term, scope: Scope) -> str:
    """Follow the definitions from the first random entry in `term`, and return a sentence."""
    found = list(_random(term))[:1]
    for table in found:
        for fact in scope.facts.values():
            statement = getattr(fact, "statement", None)
            if getattr(fact, "uses", None) or is_general(fact) or is_about_knowledge(fact):
                continue
            if isinstance(statement, Eq) and getattr(statement.lhs, "name", "") == table:
                found += [x for x in dict.fromkeys(_random(parse(statement))) if x not in found]
    if len(found) < 2:
        return ""
    *others, last = found[1:]
    listed = " and ".join(filter(None, [", ".join(others), last]))
    return f". By its definition, {found[0]} depends on {listed}"


def _random(term: Term) -> Iterator[str]:
    for head, places in map(shape, subterms(term)):
        is_random = any(isinstance(x, Variable) and x.declared == omega for x in places)
        if isinstance(head, Table) and is_random:
            yield head.declared.name
