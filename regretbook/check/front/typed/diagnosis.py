"""Say why a typed step fails, and name a fact that would close it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NoReturn

from ...arithmetic.algebra import substitute
from ...calculus.definedness import legal
from ...chance import UNSAID
from ...display.typeset import markdown
from ...kernel.justifications import Justification
from ...kernel.rules import fixed_by
from ...language.clock import timed
from ...language.errors import NotProved, Refuted, Undecided
from ...language.expressions import compare, parse, symbols_of
from ...language.terms import Mean, Table, Term, free, has, shape, subterms
from ...language.text import as_typed, shown
from ...search.instances import Matcher, entries, parts_of
from ...search.matching_sums import ways_inside
from ..refusals import BY_ALGEBRA, FROM_FACTS, UNKNOWN_SUMS
from ..steps import Derivation
from .counterexamples import in_terms
from .justifying import Step
from .reasons import Use, is_general
from .scope import Scope
from .usable import Usable, admitted

MOST_SUGGESTIONS = 12
UNMET = "which is not known here"


def refuse(step: Step, scope: Scope) -> NoReturn:
    """The standing facts are cited too, so that a counterexample keeps to the usual ranges."""
    by = Justification(timed(lambda: step.wide.lemmas), step.reasons.move)
    try:
        Derivation.of(step.left, [(step.relation, step.right, "", by)], step.given).proved()
    except Refuted as error:  # It is false for some values, which a fact in scope may rule out.
        faults = timed(lambda: [] if step.is_pure_algebra else [*_faults(step, scope)])
        if advice := [*faults, *timed(lambda: _suggestion(step, scope))]:
            why = f"This step does not follow {BY_ALGEBRA}: {error}"
            raise Undecided(". ".join([why, *advice])) from None
        raise
    except Undecided as error:
        words = as_typed(compare(step.left, step.relation, step.right))  # The line is quoted.
        why = error.args[0].replace(f"that {words}", "this step", 1).replace(words, "this step", 1)
        if scope.referee and UNKNOWN_SUMS in why:
            why = in_terms(step) or why
        if scope.referee and step.reasons.uses:  # None of them applied, and the advice says why.
            why = why.replace(BY_ALGEBRA, FROM_FACTS)
        if not step.reasons.uses:  # The reader cited nothing.
            why, error._typeset = (x.replace(FROM_FACTS, BY_ALGEBRA) for x in (why, error._typeset))
        advice = timed(lambda: [*_faults(step, scope), *_suggestion(step, scope)])
        if scope.referee:
            advice += timed(lambda: [*_as_used(step)])
            if any(UNMET in words for words in advice):  # The values would ignore that fact.
                why, error.kind = f"This step does not follow {FROM_FACTS}", ""
        error.args = (". ".join([why[0].upper() + why[1:].removesuffix("."), *advice]),)
        error._typeset += "".join(f" {markdown(x)}." for x in advice) * bool(error._typeset)
        raise
    raise Undecided(
        "this step needs too long a search: split it into smaller steps", kind="unsettled"
    )


def _faults(step: Step, scope: Scope) -> Iterator[str]:
    is_alone = len(step.reasons.uses) == 1  # Otherwise another fact may bring in what it is about.
    strangers = [x for x in step.near.strangers if is_alone or x in step.further.strangers]
    if any(use.choices is not None for use in step.reasons.uses):
        strangers = []  # They may be there for a general statement's premises.
    for use in strangers:
        if scope.referee and _tables(use.statement) & _tables(*step.sides):
            yield f"The fact {use.name} does not fit this line"
            continue
        yield f"The fact {use.name} does not mention anything on this line"
        if not scope.referee and (places := sorted(map(shown, _fixed_places(use)))):
            yield f"It is about one {places[0]}: perhaps add “for all {', '.join(places)}”"
    on_the_line = set(map(str, symbols_of([step.left, step.right, *step.given])))
    for use, _, error in step.wide.unserved:
        proviso = error.proviso or str(error)
        unmatched = set(map(str, use.fact.general)) - on_the_line  # as the index of a sum is
        if scope.referee and unmatched & set(re.findall(r"[\w']+", proviso)):
            continue
        if use in step.reasons.uses and use not in strangers:
            if whole := re.fullmatch(r"floor\((.+)\) = \1", proviso):
                proviso = f"{whole[1]} to be declared an integer, or an integer table"
            if error.proviso:
                yield f"The fact {use.name} needs {proviso}, {UNMET}"
            else:
                yield f"The fact {use.name} needs its terms to be defined, {UNMET}: {error}"
    ways = ways_inside(step.left, step.right)
    if scope.referee:  # She cannot change the task's declarations.
        return
    if ways and step.reasons.uses and (not step.is_defined() or step.relation in "<>"):
        yield (
            "A fact cannot show that a term of a sum or an average is defined or positive. "
            "Declare the sign, as in: let w positive table, or: let X positive random"
        )
    about_one = (set(step.given) - set(pair.hypotheses(step.given)) for way in ways for pair in way)
    if any(about_one) and not scope.standing:  # A theory's lemma has no place for a fact.
        yield "A hypothesis is about one outcome or index. If it is for all, state it as a fact"


def _as_used(step: Step) -> Iterator[str]:
    """Say what each cited fact comes to on this line, or which of its letters she must choose."""
    on_the_line = symbols_of([step.left, step.right, *step.given])
    for use in step.reasons.uses:
        instances = (cited for its, cited in step.near.instances if its == use)
        said = [shown(x) for cited in instances for x in parts_of(cited)[:1]]
        if use.choices is not None:
            yield from (f"With these choices, {use.name} says {words}" for words in said[:1])
            continue
        chosen = map(parse, [*on_the_line, *dict(use.values), *UNSAID])
        open_ = free(use.statement) - {*subterms(*_places(use)), *chosen}
        if letters := [x for x in use.fact.general if parse(x) in open_ and use.fact.assumptions]:
            x = letters[0]
            yield f"The fact {use.name} is for all {x}: say which, as in {use.name}({x} = …)"
        elif len(said) == 1 and has(use.statement, Mean) and use not in step.near.strangers:
            yield f"Here {use.name} says {said[0]}"  # The values leave out what is only in a fact.


def _tables(*terms: Term) -> set[Table]:
    return {head for head, _ in map(shape, subterms(*terms)) if isinstance(head, Table)}


def _places(use: Use) -> set[Term]:
    shapes = map(shape, subterms(use.statement))
    return {x for head, parts in shapes if isinstance(head, Table) for x in parts}


def _fixed_places(use: Use) -> set[Term]:
    return _places(use) & set(map(parse, fixed_by(use.fact.assumptions)))


def _suggestion(step: Step, scope: Scope) -> list[str]:
    context = step.wide.context
    targets = list(dict.fromkeys(entries(substitute(x, context.definitions) for x in step.sides)))
    matchers = {
        name: Matcher(fact._cited(), {}, context)
        for name, fact in scope.facts.items()
        if all(name != use.name for use in step.reasons.uses)
        and scope.suggested(fact)
        and not is_general(fact)
    }
    nearest = sorted(matchers, key=lambda name: -matchers[name].closeness(targets))
    for name in nearest[:MOST_SUGGESTIONS]:
        matcher = matchers[name]
        guesses = matcher.instances(targets)[:2] or [matcher.fact]
        found = admitted([(Use(name, matcher.fact), x) for x in guesses], Usable(context))
        with suppress(NotProved):
            goal = legal(parse(compare(step.left, step.relation, step.right)), found.context)
            is_closed = found.instances and found.context.question(goal).is_quickly_proved()
            if is_closed and not found.context.is_contradictory():
                return [f"It would follow if you cited {name}"]
    return []
