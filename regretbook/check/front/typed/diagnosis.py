"""Say why a typed step fails, and name a fact that would close it."""

from contextlib import suppress
from typing import NoReturn

from ...arithmetic.algebra import substitute
from ...calculus.definedness import legal
from ...display.typeset import markdown
from ...kernel.justifications import Justification
from ...language.clock import timed
from ...language.errors import NotProved, Undecided
from ...language.expressions import compare, parse
from ...language.text import as_typed
from ...search.instances import Matcher, entries
from ..refusals import BY_ALGEBRA, FROM_FACTS
from ..steps import Derivation
from .justifying import Step
from .reasons import Use
from .scope import Scope
from .usable import Usable, admitted

MOST_SUGGESTIONS = 12


def refuse(step: Step, scope: Scope) -> NoReturn:
    """The standing facts are cited too, so that a counterexample keeps to the usual ranges."""
    by = Justification(timed(lambda: step.wide.lemmas), step.reasons.move)
    try:
        Derivation.of(step.left, [(step.relation, step.right, "", by)], step.given).proved()
    except Undecided as error:
        words = as_typed(compare(step.left, step.relation, step.right))  # The line is quoted.
        why = error.args[0].replace(f"that {words}", "this step", 1).replace(words, "this step", 1)
        if not step.reasons.uses:  # The reader cited nothing.
            why, error._typeset = (x.replace(FROM_FACTS, BY_ALGEBRA) for x in (why, error._typeset))
        advice = timed(lambda: [*_faults(step), *_suggestion(step, scope)])
        error.args = (". ".join([why[0].upper() + why[1:].removesuffix("."), *advice]),)
        error._typeset += "".join(f" {markdown(x)}." for x in advice) * bool(error._typeset)
        raise
    raise Undecided("this step needs too long a search: split it into smaller steps")


def _faults(step: Step) -> list[str]:
    found = step.near
    strangers = [
        f"The fact {x.name} does not mention anything on this line" for x in found.strangers
    ]
    return strangers + [
        f"The fact {use.name} needs {proviso}, which is not known here"
        for use, _, proviso in step.wide.unserved
        if use in step.reasons.uses and use not in found.strangers
    ]


def _suggestion(step: Step, scope: Scope) -> list[str]:
    context = step.wide.context
    targets = list(dict.fromkeys(entries(substitute(x, context.definitions) for x in step.sides)))
    matchers = {
        name: Matcher(fact._cited(), {}, context)
        for name, fact in scope.facts.items()
        if all(name != use.name for use in step.reasons.uses) and scope.suggested(fact)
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
