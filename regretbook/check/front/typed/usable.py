"""Find the instances of some facts that bear on a line, and whose provisos hold."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from sympy import Sum

from ...arithmetic.algebra import substitute
from ...arithmetic.context import Context
from ...kernel.citations import Citation
from ...language.errors import NotProved
from ...language.expressions import parse
from ...language.terms import Mean, Term, shape, subterms
from ...search.instances import Matcher, entries, parts_of
from .reasons import Use


@dataclass
class Usable:
    context: Context  # with what the instances say
    instances: list[tuple[Use, Citation]] = field(default_factory=list)  # in an order that works
    refused: list[tuple[Use, Citation, NotProved]] = field(default_factory=list)
    strangers: list[Use] = field(default_factory=list)  # facts about nothing on the line

    @property
    def lemmas(self) -> tuple[Citation, ...]:
        return tuple(cited for _, cited in self.instances)

    @property
    def unserved(self) -> list[tuple[Use, Citation, NotProved]]:
        """The likeliest instance of each fact that has none that can be used."""
        left = {x[0]: x for x in reversed(self.refused) if x[0] not in dict(self.instances)}
        return list(reversed(left.values()))

    def terms_brought_in(self) -> list[Term]:
        """What the instances say, and what those that were refused ask for."""
        known = [*self.context.hypotheses, *self.context.facts]
        return known + [x for _, cited, _ in self.refused for x in parts_of(cited)[1:]]


def usable(
    uses: Sequence[Use], terms: Sequence[Term], context: Context, standing: Sequence[Use] = ()
) -> Usable:
    """A fact in `uses` is tried as it stands if nothing matches it. One in `standing` is not."""
    terms, found = [substitute(term, context.definitions) for term in terms], Usable(context)
    waiting = list(_guesses(uses, terms, found, always=True))
    if standing:  # One may bring in the entry that another is about.
        terms += [x for _, cited in _guesses(standing, terms, found) for x in parts_of(cited)[:1]]
        waiting += _guesses(standing, terms, found)
    return admitted(waiting, found)


def is_about_a_whole(uses: Sequence[Use], terms: Sequence[Term], context: Context) -> bool:
    """Whether a fact speaks of a sum or an average on the line, and not just of its terms."""
    terms = [substitute(term, context.definitions) for term in terms]
    guesses = _guesses(uses, terms, Usable(context), always=True)
    said = subterms(*(x for _, cited in guesses for x in parts_of(cited)[:1]))
    return not set(_wholes(terms)).isdisjoint(said)


def _wholes(terms: Sequence[Term]) -> Iterator[Term]:
    for term in terms:
        head, parts = shape(term)
        yield from [term] if head in (Sum, Mean) else _wholes(parts)


def _guesses(
    uses: Sequence[Use], terms: list[Term], found: Usable, *, always: bool = False
) -> Iterator[tuple[Use, Citation]]:
    targets, definitions = list(dict.fromkeys(entries(terms))), found.context.definitions
    for use in uses:
        chosen = {parse(x): substitute(parse(to), definitions) for x, to in use.values}
        matcher = Matcher(use.fact, chosen, found.context)
        if guesses := matcher.instances(targets):
            yield from ((use, guess) for guess in guesses)
        elif always or not matcher.general:
            found.strangers += [use] * (always and not chosen and matcher.is_foreign_to(terms))
            yield use, matcher.used(chosen)


def admitted(waiting: list[tuple[Use, Citation]], found: Usable) -> Usable:
    """One instance may prove another's proviso, so go round until none is added."""
    while True:
        found.refused, before = [], len(found.instances)
        for use, cited in waiting:
            try:
                found.context = cited.added_to(found.context, {})
                found.instances.append((use, cited))
            except TypeError:  # Not every statement can be summed or averaged.
                pass
            except NotProved as error:
                found.refused.append((use, cited, error))
        if not found.refused or len(found.instances) == before:
            return found
        waiting = [(use, cited) for use, cited, _ in found.refused]
