"""Refute a step about sums or means by values of their terms, which say more than their own do."""

from dataclasses import replace
from functools import partial
from itertools import count

from sympy import Add, Basic, Integer, Max, Min, Pow, Sum, evaluate, exp, log

from ...kernel.justifications import Justification
from ...language.averages import Average
from ...language.clock import timed
from ...language.errors import Refuted, Undecided
from ...language.expressions import compare, operands
from ...language.terms import Mean, has
from ...language.text import as_typed
from ...search.matching_sums import ways_inside
from ..refusals import FROM_FACTS
from ..steps import Derivation
from .justifying import Step
from .usable import is_about_a_whole


def in_terms(step: Step) -> str | None:
    """Return the refusal, if such values are found."""
    return _of_one_term(step) or _of_two_terms(step)


def _cites_a_total(step: Step) -> bool:
    return any(has(use.statement, Sum) for use in step.reasons.uses)


def _of_one_term(step: Step) -> str | None:
    """Compare the terms, if they line up."""
    for pair in (ways_inside(step.left, step.right) or [[]])[0]:
        if timed(partial(_is_meant_termwise, step, Sum if pair.range else Mean)):
            term = replace(step.for_a_term(pair), tries=count())
            if values := _values_against(term):
                how = "Term by term" if pair.range else "Inside the mean"
                says = as_typed(compare(term.left, term.relation, term.right))
                return f"This step does not follow {FROM_FACTS}. {how} it says {says}, {values}"
    return None


def _of_two_terms(step: Step) -> str | None:
    """Write the sums out, if they all end at one letter and no fact is about a total."""
    limits = {x for total in Basic(step.left, step.right).atoms(Sum) for x in total.limits}
    ends = {(first, last) for _, first, last in limits}
    if len(ends) != 1 or timed(lambda: _cites_a_total(step)):
        return None
    ((first, last),) = ends
    if not (first.is_Integer and last.is_Symbol):
        return None
    second = Integer(int(first) + 1)

    def two_terms(total: Sum) -> Basic:
        term = total.function
        for index, *_ in total.limits:
            term = Add(*(term.xreplace({index: place}) for place in (first, second)))
        return term

    with evaluate(True):
        left, right = (x.replace(_is_a_sum, two_terms) for x in (step.left, step.right))
    given = (*step.given, compare(last, "=", second))
    if values := _values_against(replace(step, left=left, right=right, given=given, tries=count())):
        says = f"With {last} = {second} it says {as_typed(compare(left, step.relation, right))}"
        return f"This step does not follow {FROM_FACTS}. {says}, {values}"
    return None


def _is_a_sum(part: Basic) -> bool:
    return isinstance(part, Sum)


def _is_meant_termwise(step: Step, kind: type) -> bool:
    """Not if a fact is about a total, or if a part of the line would have to be shared out."""
    if not all(has(side, kind) for side in step.sides):
        return False
    if kind is Mean:
        curved = Basic(step.left, step.right).atoms(Min, Max, Pow, exp, log)
        if any(x.has(Average) for x in curved):
            return False
        return not is_about_a_whole(step.reasons.uses, step.sides, step.context)
    left, right = (set(operands(side, Add)) for side in (step.left, step.right))
    is_all_summed = all(part.has(Sum) for part in left ^ right)
    return is_all_summed and not _cites_a_total(step)


def _values_against(step: Step) -> str | None:
    try:
        if not timed(step.plan):
            by = Justification(timed(lambda: step.wide.lemmas))
            Derivation.of(step.left, [(step.relation, step.right, "", by)], step.given).proved()
    except Refuted as error:
        return f"which fails {error.values}".rstrip()
    except Undecided as error:
        return error.values and f"but {error.values}"
    except (TypeError, ValueError):
        pass
    return None
