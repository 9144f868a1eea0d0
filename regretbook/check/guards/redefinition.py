"""A theory's symbols are its own: nothing that is cited with it may give one a second meaning.

A fact of a theory *defines* the symbol or the table that stands alone on the left of its equation.
"""

from collections.abc import Iterable

import sympy
from sympy import Basic, Symbol
from sympy.core.function import AppliedUndef

from ..arithmetic.context import Context
from ..kernel.foundations import Foundations, Stated
from ..kernel.rules import Assumption
from ..language.errors import Undecided
from ..language.expressions import Elsewhere
from ..language.terms import Term, conjuncts, subterms
from .clashes import alone, clashes, name_of, said_by


def require_within_theory(
    cited: frozenset[Assumption], context: Context, opened: Iterable[Stated] = ()
) -> None:
    """Refuse two theories, and facts or hypotheses that go against the facts beneath `cited`.

    The `opened` lemmas are those whose proofs lead from `cited` to the claim.
    """
    beneath = Foundations(cited)
    theories = {statement.theory for statement in beneath.stated}
    parents = {parent for theory in theories for parent in theory.lineage[:-1]}
    subjects = sorted(theory.subject for theory in theories - parents)
    if len(subjects) > 1:
        raise Undecided(
            f"facts about {subjects[0]} cannot be cited with facts about {subjects[1]}: "
            "each theory gives the letters that they share a meaning of its own"
        )
    for theory in theories:
        if replaced := sorted(x.name for x in beneath.stated if x in theory.replaces):
            raise Undecided(
                f"'{replaced[0]}' is not true of {theory.subject}, so neither it nor what rests on "
                f"it can be cited with facts about {theory.subject}"
            )
    beneath.require_distinct_names()
    if not subjects:
        return
    hers = [fact for fact in beneath.own_facts if not fact.is_hypothesis]
    lemmas = {*beneath.stated, *opened}
    for fact in hers:
        if found := _redefined(fact, beneath):
            name, definition = found
            raise Undecided(
                f"'{fact.name}' speaks of {name}, which is defined by '{definition.name}'. "
                + _way_out(definition, lemmas)
            )
    groups = [[fact] for fact in hers] + [hers] * (len(hers) > 1)
    suspects = [(" with ".join(f"'{x.name}'" for x in group), said_by(group)) for group in groups]
    for what, said in [*suspects, ("a hypothesis", context)]:
        if contradicted := _contradicted(said, beneath):
            why = f"{what} contradicts '{contradicted.name}', on which the proof rests"
            raise Undecided(f"{why}. {_way_out(contradicted, lemmas)}", kind="contradiction")


def _redefined(fact: Assumption, beneath: Foundations) -> tuple[str, Stated] | None:
    """She may speak of what is defined only to define something new, or something left open."""
    facts = beneath.stated_facts
    definitions = {name: each for each in facts for name in _defined_by(each)}
    every = [x for theory in {x.theory for x in beneath.stated} for x in theory.facts]
    left_open = {name for each in every for name in _defined_by(each)} - definitions.keys()
    taken = {name for each in facts for name in _mentioned(each._lemma.fact)} - left_open
    for part in conjuncts(fact.statement[0]):
        if taken.issuperset(subjects := list(map(name_of, alone(part)))):
            for name in [*subjects, *_mentioned(part)]:
                if name in definitions:
                    return name, definitions[name]
    return None


def _contradicted(said: Context, beneath: Foundations) -> Stated | None:
    """A table's only definition is tried wherever it might apply, and other facts where they do."""
    names = set(_mentioned(*said.hypotheses))
    for fact in beneath.stated_facts:
        if any(part.lhs.name in names for part in _relations(fact)):  # The rest need no parsing.
            others = (_defined_by(other) for other in fact.theory.facts if other is not fact)
            if clashes(
                fact._lemma, said, assume_provisos=bool(_defined_by(fact).difference(*others))
            ):
                return fact
    return None


def _way_out(fact: Stated, lemmas: set[Stated]) -> str:
    if not (owed := sorted(f"'{x.name}'" for x in lemmas if fact in (x.uses or ()))):
        return "Drop one or the other."
    return (
        f"Drop it, or leave '{fact.name}' open: prove {' and '.join(owed)} without that, "
        "and pass your proofs to the using(...) of the lemma that you want."
    )


def _relations(fact: Stated) -> list[Basic]:
    """Return the parts of a fact that have a symbol or an entry alone on the left."""
    parts = fact.statement.args if isinstance(fact.statement, sympy.And) else [fact.statement]
    relations = (x for x in parts if x.is_Relational and not isinstance(x.rhs, Elsewhere))
    return [x for x in relations if isinstance(x.lhs, Symbol | AppliedUndef) and not fact.tables]


def _defined_by(fact: Stated) -> set[str]:
    """An equation about one entry alone, such as μ(a*) = μ*, does not define its table."""
    lefts = (part.lhs for part in _relations(fact) if isinstance(part, sympy.Eq))
    return {x.name for x in lefts if x.is_Symbol or x.free_symbols & set(fact.for_all)}


def _mentioned(*terms: Term) -> list[str]:
    """A name is the theory's, however she declares it."""
    return [name for part in subterms(*terms) if (name := name_of(part))]
