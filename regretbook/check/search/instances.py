"""Guess how a fact that is cited by its bare name is to be used on a line.

Its entries are matched with those on the line, and the instance is summed or averaged under
whatever stands round the entry. The result is an ordinary citation, which the kernel judges.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import sympy

from ..arithmetic.algebra import substitute
from ..arithmetic.context import Context
from ..kernel.citations import Citation
from ..kernel.rules import At, Lemma, Rule, Throughout
from ..language.expressions import parse
from ..language.terms import (
    COMPARISONS,
    INFINITIES,
    KINKED,
    Mean,
    Node,
    Table,
    Term,
    Variable,
    free,
    has,
    shape,
)

MOST_INSTANCES, MOST_MATCHES = 8, 400  # of one fact on one line
CURVED = sympy.log, sympy.exp, sympy.Pow, *KINKED[:-1]

Values = dict[Variable, Term]
Binders = tuple[tuple[Variable, Node], ...]  # A point, and the sum or the average of 0 over it.


class Entry(NamedTuple):
    term: Term
    around: Binders  # outermost first


def entries(terms: Iterable[Term], around: Binders = ()) -> Iterator[Entry]:
    """Yield each entry of a table, and each value of a function such as ln."""
    for term in terms:
        head, parts = shape(term)
        if head in (sympy.Sum, Mean) and not set(parts) & set(INFINITIES):
            body, index, *rest = parts
            point = Variable(sympy.Symbol(f"point {len(around)}", **index.declared.assumptions0))
            binder = point, Node(head, 0, index, *rest)
            yield from entries([substitute(body, {index: point})], (*around, binder))
            yield from entries(rest, around)
        elif around and head in COMPARISONS and has(term, sympy.Sum):
            continue  # To average a fact about its terms says nothing of the event's chance.
        elif head not in (sympy.Sum, sympy.Integral, sympy.Derivative):
            if isinstance(head, Table) or head in CURVED:
                yield Entry(term, around)
            yield from entries(parts, around)


class Matcher:
    """Matches one `fact`, some of whose general symbols the reader has `chosen`."""

    def __init__(self, fact: Citation, chosen: Mapping[Variable, Term], context: Context):
        assert isinstance(lemma := fact.rule, Lemma)
        self.fact, self.chosen, self.definitions = fact, dict(chosen), context.definitions
        self.lemma = lemma
        self.general = {parse(symbol) for symbol in lemma.values}
        every = list(dict.fromkeys(entries([lemma.fact])))
        # The fact's own sums may be over any point.
        self.points = {point for entry in every for point, _ in entry.around}
        tables = [term for term, _ in every if isinstance(shape(term)[0], Table)]
        self.has_tables = bool(tables)
        loose = self.general.difference(*map(free, tables))
        self.patterns = tables + [
            term for term, _ in every if free(term) & loose and term not in tables
        ]

    def instances(self, targets: list[Entry]) -> list[Citation]:
        """Those that share most with the line come first."""
        found = {
            (frozenset(values.items()), around): values
            for values, around in islice(self._matches(targets, self.chosen, ()), MOST_MATCHES)
        }
        uses: dict[tuple[frozenset[tuple[Variable, Term]], Binders], int] = {}
        for (_, around), values in found.items():
            shared = sum(
                any(self._match(p, t, values) == values for t, _ in targets) for p in self.patterns
            )
            key = frozenset(values.items()), _needed(around, values.values())
            uses[key] = max(shared, uses.get(key, 0))
        best = sorted(uses, key=lambda key: -uses[key])[:MOST_INSTANCES]
        return [self.used(dict(values), around) for values, around in best]

    def closeness(self, targets: list[Entry]) -> float:
        """Return the share of the fact's entries that are on the line."""
        found = sum(
            any(self._match(p, t, {}) is not None for t, _ in targets) for p in self.patterns
        )
        return found / max(len(self.patterns), 1)

    def is_foreign_to(self, terms: list[Term]) -> bool:
        """Ask this of a fact that has no instance. One about a fixed symbol needs none."""
        return self.has_tables or not any(free(self.lemma.fact) & free(x) for x in terms)

    def used(self, values: Values, around: Binders = ()) -> Citation:
        """A proviso such as a = π(s) gives a value to a symbol that the line does not.

        A chosen value may speak of the index of a sum on the line, by the fact's name for it.
        """
        for head, sides in map(shape, self.lemma.hypotheses):
            if head is sympy.Eq:
                for x, value in sides, sides[::-1]:
                    if (
                        x in self.general - values.keys() - self.definitions.keys()
                        and not value.is_number
                    ):
                        values = {**values, x: self._at(value, values)}
                        break
        points = {x: at for x, at in values.items() if at in dict(around)}
        values = values | {x: substitute(to, points) for x, to in self.chosen.items()}
        rule: Rule = At(self.fact.rule, values)
        for point, whole in reversed(around):
            rule = Throughout(rule, point, whole)
        return replace(self.fact, rule=rule)

    def _matches(
        self, targets: list[Entry], values: Values, around: Binders, start: int = 0
    ) -> Iterator[tuple[Values, Binders]]:
        """Match one pattern, and then any later ones that give more symbols a value."""
        for i, pattern in enumerate(self.patterns[start:], start):
            for target, its_binders in targets:
                shorter, longer = sorted([around, its_binders], key=len)
                if longer[: len(shorter)] != shorter:
                    continue
                more = self._match(pattern, target, values)
                if more is not None and (not start or len(more) > len(values)):
                    yield from self._matches(targets, more, longer, i + 1)
                    yield more, longer

    def _match(self, pattern: Term, target: Term, values: Values) -> Values | None:
        if pattern in self.points:
            return values
        if not (unknown := free(pattern) & (self.general | self.points) - values.keys()):
            return values if self._at(pattern, values) == target else None
        (head, parts), (its_head, its_parts) = shape(pattern), shape(target)
        if len(unknown) == 1 and not unknown & self.points:
            (x,) = unknown
            slope, rest = _as_a_line(pattern, x)
            if slope.is_Rational and slope and x not in free(rest):
                return {**values, x: (target - self._at(rest, values)) / slope}
        if head != its_head or len(parts) != len(its_parts) or head in (sympy.Sum, Mean):
            return None
        matched: Values | None = values
        for part, its_part in zip(parts, its_parts, strict=True):
            matched = None if matched is None else self._match(part, its_part, matched)
        return matched

    def _at(self, pattern: Term, values: Values) -> Term:
        return substitute(pattern, self.definitions | values)


@lru_cache(maxsize=4096)
def _as_a_line(pattern: Term, x: Variable) -> tuple[Term, Term]:
    return (slope := pattern.coeff(x)), pattern - slope * x


def parts_of(cited: Citation) -> list[Term]:
    """Return what an instance says and then its provisos, unless it is summed or averaged."""
    if not (isinstance(rule := cited.rule, At) and isinstance(rule.rule, Lemma)):
        return []
    return [substitute(part, rule.formulas) for part in (rule.rule.fact, *rule.rule.hypotheses)]


def _needed(around: Binders, values: Iterable[Term]) -> Binders:
    """Keep the sums and averages over a point on which the instance depends."""
    used, kept = set().union(*map(free, values)), []
    for point, whole in reversed(around):
        if point in used:
            kept.append((point, whole))
            used |= free(whole)
    return tuple(reversed(kept))
