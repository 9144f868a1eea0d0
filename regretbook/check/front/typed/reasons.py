"""Turn `by bellman, hoeffding(x = 2)` into citations, and say why a step fails."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import sympy
from sympy import Basic

from ... import search
from ...arithmetic.algebra import substitute
from ...arithmetic.context import Context
from ...calculus.definedness import legal
from ...kernel import moves
from ...kernel.citations import Citation
from ...kernel.derivations import consistent
from ...kernel.justifications import Justification
from ...language.averages import Average
from ...language.clock import timed
from ...language.errors import NotProved, Undecided
from ...language.expressions import compare, parse
from ...language.terms import Term, free
from ...language.text import plain
from ...search.instances import Entry, Matcher, entries
from ...search.matching_sums import FOR_A_TERM, aligned
from ..steps import Derivation
from .declarations import NAME
from .formulas import formula
from .scope import Scope

MOVES = {"induction": moves.induction, "derivative": moves.derivative, "tangent": moves.tangent}
MOST_SUGGESTIONS = 12


@dataclass(frozen=True)
class Use:
    """A fact, under the `name` by which it was cited, with any values that the reader chose."""

    name: str
    fact: Citation
    values: tuple[tuple[Basic, Basic], ...] = ()


@dataclass(frozen=True)
class Reasons:
    uses: tuple[Use, ...] = ()
    move: moves.Move | None = None
    move_words: str = ""

    @classmethod
    def read(cls, text: str | None, scope: Scope) -> "Reasons":
        made = cls()
        if text == "":
            raise ValueError("after by come the names of facts and claims")
        for item in _listed(text or ""):
            if not (found := re.fullmatch(rf"({NAME})\s*(?:\((.*)\))?", item)):
                raise ValueError(f"after by come names, with commas between; {item!r} is not one")
            name, values = found[1], tuple(_value(x, scope) for x in _listed(found[2] or ""))
            if name.lower() in MOVES and name not in scope.facts:
                if len(values) != 1 or made.move:
                    raise ValueError(f"a step takes one move, with its start: {name}(x = 0)")
                made = replace(made, move=MOVES[name.lower()](*values[0]), move_words=item)
            elif name.lower() != "algebra":
                fact = scope.fact(name)._cited()
                fact.at(dict(values))  # This refuses a symbol that the fact does not have.
                made = replace(made, uses=(*made.uses, Use(name, fact, values)))
        return made


def _listed(text: str) -> list[str]:
    """Split at the commas, and at each `and`, that are in no bracket."""
    items, depth = [""], 0
    for piece in re.split(r"([,;(\[{}\])]|\band\b)", text):
        depth += (piece in ("(", "[", "{")) - (piece in (")", "]", "}"))
        if piece in (",", ";", "and") and not depth:
            items.append("")
        else:
            items[-1] += piece
    return [item.strip() for item in items if item.strip()]


def _value(text: str, scope: Scope) -> tuple[Basic, Basic]:
    found = re.fullmatch(rf"({NAME})\s*=\s*(.+)", text)
    if not found or not isinstance(symbol := scope.thing(found[1]), sympy.Symbol):
        raise ValueError("in brackets after a name, give values to its variables, as in (x = 2)")
    return symbol, formula(found[2], scope)


@dataclass
class Found:
    """The instances whose provisos hold, and for each fact without one, the reason."""

    by: Justification = Justification()
    faults: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Step:
    left: Basic
    relation: str
    right: Basic
    reasons: Reasons
    given: tuple[Basic, ...]

    @cached_property
    def first_guess(self) -> Found:
        return timed(lambda: self._instances(rounds=1))

    def justified(self, scope: Scope) -> Justification:
        """Return what proves it, after a wider search if need be, or say why nothing does."""
        faults = self.first_guess.faults
        try:
            return self._justified()
        except Undecided as error:
            step = plain(compare(self.left, self.relation, self.right))
            # The line itself is quoted.
            why = re.sub(f"(that )?{re.escape(step)}", "this step", error.args[0], count=1)
            advice = filter(None, [*faults.values(), timed(lambda: self._suggestion(scope))])
            error.args = (". ".join([*advice, re.sub("^this", "This", why)]),)
            raise

    def _justified(self) -> Justification:
        first = self.first_guess.by
        try:
            return self._tried(first)
        except Undecided:
            for by in self._second_guesses(first):
                with suppress(Undecided):
                    return self._tried(by)
            raise

    def _tried(self, by: Justification) -> Justification:
        Derivation.of(self.left, [(self.relation, self.right, "", by)], self.given).proved()
        return by

    def _second_guesses(self, first: Justification) -> Iterator[Justification]:
        """Compare sums term by term; then look also at what the first instances bring in."""
        weak = FOR_A_TERM.get(self.relation, self.relation)
        for index in dict.fromkeys(_indices(self.left)):
            with suppress(ValueError, NotProved):
                lemmas = []
                for pair in aligned(self.left, self.right, index):
                    given = pair.hypotheses(self.given, index)
                    by = Step(pair.left, weak, pair.right, self.reasons, given)._justified()
                    term = Derivation.of(pair.left, [(weak, pair.right, "", by)], given).proved()
                    lemmas.append(pair.whole(term))
                yield Justification(tuple(lemmas))
        if len((wider := timed(lambda: self._instances(rounds=2)).by).lemmas) > len(first.lemmas):
            yield wider

    def _on_the_line(self, context: Context) -> list[Term]:
        return [substitute(parse(side), context.definitions) for side in (self.left, self.right)]

    def _instances(self, rounds: int) -> Found:
        found, bare = Found(), consistent(self.given, search)[1]
        terms = self._on_the_line(bare)
        for _ in range(rounds):
            targets = list(dict.fromkeys(entries(terms)))
            found = Found()
            waiting = [
                (use, x)
                for use in self.reasons.uses
                for x in _guesses(use, terms, targets, bare, found)
            ]
            lemmas, context = _usable(waiting, bare, found)
            found.by = Justification(tuple(lemmas), self.reasons.move)
            known = *context.hypotheses, *context.facts
            terms += [substitute(each, bare.definitions) for each in known]
        return found

    def _suggestion(self, scope: Scope) -> str:
        """Name another fact in scope that would close the step, if one is found."""
        context = consistent(self.given, search)[1]
        for cited in self.first_guess.by.lemmas:
            context = cited.added_to(context, {})
        targets = list(dict.fromkeys(entries(self._on_the_line(context))))
        matchers = {
            name: Matcher(fact._cited(), {}, context)
            for name, fact in scope.facts.items()
            if all(name != use.name for use in self.reasons.uses) and scope.suggested(fact)
        }
        nearest = sorted(matchers, key=lambda name: -matchers[name].closeness(targets))
        for name in nearest[:MOST_SUGGESTIONS]:
            matcher = matchers[name]
            guesses = matcher.instances(targets)[:2] or [matcher.fact]
            lemmas, informed = _usable(
                [(Use(name, matcher.fact), x) for x in guesses], context, Found()
            )
            with suppress(NotProved):
                goal = legal(parse(compare(self.left, self.relation, self.right)), informed)
                is_closed = lemmas and informed.question(goal).is_quickly_proved()
                if is_closed and not informed.is_contradictory():
                    return f"It would follow if you cited {name}"
        return ""


def _guesses(
    use: Use, terms: list[Term], targets: list[Entry], context: Context, found: Found
) -> list[Citation]:
    chosen = {parse(x): substitute(parse(value), context.definitions) for x, value in use.values}
    matcher = Matcher(use.fact, chosen, context)
    if guesses := matcher.instances(targets):
        return guesses
    lemma: Any = use.fact.rule
    if not chosen and (matcher.has_tables or not any(free(lemma.fact) & free(x) for x in terms)):
        found.faults[use.name] = f"The fact {use.name} does not mention anything on this line"
    return [matcher.used(chosen)]


def _usable(
    waiting: list[tuple[Use, Citation]], context: Context, found: Found
) -> tuple[list[Citation], Context]:
    """Return the instances whose provisos can be proved, in an order that proves them."""
    lemmas, served, refusals = list[Citation](), set[str](), dict[str, str]()
    while True:
        left = []
        for use, cited in waiting:
            try:
                context = cited.added_to(context, {})
            except TypeError:  # Not every statement can be summed or averaged.
                continue
            except NotProved as error:
                left.append((use, cited))
                refusals.setdefault(use.name, error.proviso or str(error))
            else:
                lemmas.append(cited)
                served.add(use.name)
        if not left or len(left) == len(waiting):
            break
        waiting = left
    for name in refusals.keys() - served - found.faults.keys():
        found.faults[name] = f"The fact {name} needs {refusals[name]}, which is not known here"
    return lemmas, context


def _indices(expr: Basic) -> Iterator[Basic]:
    """Yield the symbol of each outermost sum and average."""
    if isinstance(expr, sympy.Sum | Average):
        yield expr.args[1] if isinstance(expr, Average) else expr.limits[-1][0]
    else:
        yield from (index for part in expr.args for index in _indices(part))
