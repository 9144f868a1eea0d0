"""A theory's symbols are its own: nothing that is cited with it may give one a second meaning.

A fact of a theory *defines* the symbol or the table that stands alone on the left of its equation.
"""

from collections.abc import Iterator

import sympy
from sympy import Basic, Symbol
from sympy.core.function import AppliedUndef

from .algebra import substitute
from .context import Context
from .errors import NotProved, Undecided
from .expressions import parse
from .foundations import Foundations, Stated
from .rules import Assumption, Values
from .terms import COMPARISONS, Table, Term, Variable, conjuncts, free, shape, subterms


def require_within_theory(cited: frozenset[Assumption], context: Context) -> None:
    """Refuse two theories, and facts or hypotheses that go against the facts beneath `cited`."""
    beneath = Foundations(cited)
    subjects = sorted({statement.theory.subject for statement in beneath.stated})
    if len(subjects) > 1:
        raise Undecided(
            f"facts about {subjects[0]} cannot be cited with facts about {subjects[1]}: "
            "each theory gives the letters that they share a meaning of its own"
        )
    beneath.require_distinct_names()
    if not subjects:
        return
    hers = [fact for fact in beneath.own_facts if not fact.is_hypothesis]
    for fact in hers:
        _require_no_redefinition(fact, beneath)
    for facts in [[fact] for fact in hers] + [hers] * (len(hers) > 1):
        said = (term for fact in facts for term in (*fact.statement[1:], fact.statement[0]))
        names = " with ".join(f"'{fact.name}'" for fact in facts)
        _require_no_clash(names, Context(tuple(said)), beneath)
    _require_no_clash("a hypothesis", context, beneath)


def _require_no_redefinition(fact: Assumption, beneath: Foundations) -> None:
    """She may speak of what is defined only to define something new, or something left open."""
    facts = beneath.stated_facts
    definitions = {name: each for each in facts for name in _defined_by(each)}
    every = next(iter(beneath.stated)).theory.facts
    left_open = {name for each in every for name in _defined_by(each)} - definitions.keys()
    taken = {name for each in facts for name in _mentioned(each._lemma.fact)} - left_open
    for part in conjuncts(fact.statement[0]):
        head, sides = shape(part)
        alone = [name for side in sides if head in COMPARISONS and (name := _name_of(side))]
        if not taken.issuperset(alone):
            continue
        for name in [*alone, *_mentioned(part)]:
            if name in definitions:
                raise Undecided(
                    f"'{fact.name}' speaks of {name}, which is defined by "
                    f"'{definitions[name].name}'. {_way_out(definitions[name], beneath)}"
                )


def _require_no_clash(what: str, context: Context, beneath: Foundations) -> None:
    """Try each fact that has, alone on its left, a symbol or an entry that `context` mentions."""
    outside_sums = frozenset().union(*map(free, context.hypotheses))
    present = [x for x in subterms(*context.hypotheses) if _name_of(x) and free(x) <= outside_sums]
    for fact in beneath.stated_facts:
        for values in _places(fact, present):
            if _clashes(fact, values, context):
                raise Undecided(
                    f"{what} contradicts '{fact.name}', on which the proof rests. "
                    + _way_out(fact, beneath)
                )


def _places(fact: Stated, present: list[Term]) -> Iterator[Values]:
    for left in dict.fromkeys(part.lhs for part in _relations(fact)):
        if not all(place.is_Symbol for place in left.args):
            continue
        for term in present:
            if _name_of(term) == _written_name(left) and len(shape(term)[1]) == len(left.args):
                yield dict(zip(map(parse, left.args), shape(term)[1], strict=True))


def _clashes(fact: Stated, values: Values, context: Context) -> bool:
    """A table's only definition is tried wherever it might apply, and other facts where they do."""
    others = (other for other in fact.theory.facts if other is not fact)
    if _defined_by(fact) - {name for other in others for name in _defined_by(other)}:
        context = context.assuming(*(substitute(c, values) for c in fact._lemma.hypotheses))
    try:
        instance = fact._lemma.instance(context, values)
    except NotProved:
        return False
    informed = context.assuming(*conjuncts(instance))
    return informed.is_contradictory() and not context.is_contradictory()


def _way_out(fact: Stated, beneath: Foundations) -> str:
    owed = sorted(f"'{x.name}'" for x in beneath.stated if fact in (x.uses or ()))
    if not owed:
        return "Cite one or the other."
    return (
        f"To leave '{fact.name}' open, prove {' and '.join(owed)} without it, "
        "and pass that to the using(...) of the lemma that you want."
    )


def _relations(fact: Stated) -> list[Basic]:
    parts = fact.statement.args if isinstance(fact.statement, sympy.And) else [fact.statement]
    return [part for part in parts if part.is_Relational and _written_name(part.lhs)]


def _defined_by(fact: Stated) -> set[str]:
    """An equation about one entry alone, such as μ(a*) = μ*, does not define its table."""
    lefts = (part.lhs for part in _relations(fact) if isinstance(part, sympy.Eq))
    return {_written_name(x) for x in lefts if x.is_Symbol or x.free_symbols & set(fact.for_all)}


def _written_name(expr: Basic) -> str:
    """Return the name of a symbol, or of an entry's table. Anything else has none."""
    return str(expr.name) if isinstance(expr, Symbol | AppliedUndef) else ""


def _name_of(term: Term) -> str:
    """The same, for the checker's own terms. A name is the theory's, however she declares it."""
    head = shape(term)[0]
    if isinstance(head, Table):
        return str(head.declared.name)
    return str(term.declared.name) if isinstance(term, Variable) else ""


def _mentioned(term: Term) -> list[str]:
    return [name for part in subterms(term) if (name := _name_of(part))]
