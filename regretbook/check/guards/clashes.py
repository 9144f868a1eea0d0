"""Try a hypothesis or a fact against the facts beneath a proof, which its steps never meet."""

from collections.abc import Iterator
from itertools import permutations

from .. import search
from ..arithmetic.algebra import substitute
from ..arithmetic.context import Context
from ..kernel.foundations import Foundations
from ..kernel.rules import Assumption, Lemma, Values
from ..language.errors import NotProved, Undecided
from ..language.terms import (
    COMPARISONS,
    Table,
    Term,
    Variable,
    conjuncts,
    free,
    shape,
    subterms,
    variables,
)


def require_no_clash_with_own_facts(cited: frozenset[Assumption], context: Context) -> None:
    """A theory's facts are tried in `redefinition`."""
    hers = [fact for fact in Foundations(cited).own_facts if not fact.is_hypothesis]
    pairs = [(f"'{one.name}'", said_by([one]), other) for one, other in permutations(hers, 2)]
    for what, said, fact in [*pairs, *(("a hypothesis", context, fact) for fact in hers)]:
        general = tuple(x.declared for x in variables(fact.statement) if x not in fact.fixed)
        if clashes(Lemma(fact.statement[0], fact.statement[1:], general), said):
            why = f"{what} contradicts '{fact.name}', on which the proof rests"
            raise Undecided(why, kind="contradiction")


def said_by(facts: list[Assumption]) -> Context:
    """Return the facts, with their provisos, at one value of each symbol."""
    return Context(
        search, tuple(x for fact in facts for x in (*fact.statement[1:], fact.statement[0]))
    )


def clashes(fact: Lemma, context: Context, *, assume_provisos: bool = False) -> bool:
    """Try `fact` at each entry, or symbol, in `context` that stands alone on one of its sides."""
    for values in _places(fact, context):
        where = context
        if assume_provisos:
            where = where.assuming(*(substitute(c, values) for c in fact.hypotheses))
        try:
            informed = where.assuming(*conjuncts(fact.instance(where, values)))
        except NotProved:
            continue
        if informed.is_contradictory() and not where.is_contradictory():
            return True
    return False


def alone(statement: Term) -> Iterator[Term]:
    """Yield each side of its comparisons that is just a symbol or an entry."""
    for head, sides in map(shape, conjuncts(statement)):
        yield from (side for side in sides if head in COMPARISONS and name_of(side))


def name_of(term: Term) -> str:
    """Return the name of a symbol, or of an entry's table. Anything else has none."""
    head = shape(term)[0]
    if isinstance(head, Table):
        return str(head.declared.name)
    return str(term.declared.name) if isinstance(term, Variable) else ""


def _places(fact: Lemma, context: Context) -> Iterator[Values]:
    outside_sums = frozenset().union(*map(free, context.hypotheses))
    present = [term for term in subterms(*context.hypotheses) if free(term) <= outside_sums]
    for side in dict.fromkeys(alone(fact.fact)):
        head, places = shape(side)
        if side in present:
            yield {}
        if isinstance(head, Table) and all(isinstance(place, Variable) for place in places):
            for other, theirs in map(shape, present):
                if other == head and len(theirs) == len(places) and theirs != places:
                    yield dict(zip(places, theirs, strict=True))
