"""Look for a contradiction among the facts of a proof, since they would then prove anything.

A step may close a case by contradiction, but not by one that is the facts' own. To find none is
no proof that there is none.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from ..arithmetic.context import Context, as_sympy
from ..arithmetic.tables import has_tables
from ..calculus.definedness import legal
from ..kernel.citations import Citation
from ..kernel.methods import Cases, Plan
from ..kernel.rules import Lemma, Values
from ..language.errors import NotProved, Refuted, Undecided
from ..language.expressions import parse
from ..language.terms import Term, Variable, conjuncts, free

CONTRADICTION = "these facts contradict each other, so they would prove anything"


def require_consistent(plans: Sequence[Plan], context: Context, claim: Lemma) -> None:
    """`plans` have proved the steps of `claim`. A step's own list of facts was tried with it."""
    if not claim.assumptions:
        return
    fixed = frozenset().union(*(assumption.fixed for assumption in claim.assumptions))
    statement = claim.fact, *claim.hypotheses
    if not any(has_tables(term) or free(term) & fixed for term in statement):
        _require_no_counterexample(claim.fact, context)
    citing = [plan for plan in plans if any(cited.assumptions for cited in plan.citations)]
    if len(citing) > 1 or any(plan.move for plan in citing):
        every = [cited for plan in citing for cited in plan.citations]
        if with_those_that_apply(context, every, {}).is_contradictory():
            raise Undecided(CONTRADICTION)
    for plan in (plan for plan in citing if isinstance(plan.move, Cases)):
        cases = list(_cases(plan, context, context, ()))
        closed = [(bare, cited) for informed, bare, cited in cases if informed.is_contradictory()]
        if len(closed) == len(cases) or any(_is_their_own(*case, fixed) for case in closed):
            raise Undecided(CONTRADICTION)


def with_those_that_apply(context: Context, lemmas: Iterable[Citation], values: Values) -> Context:
    for cited in lemmas:
        with suppress(NotProved):
            context = cited.added_to(context, values)
    return context


def _require_no_counterexample(claim: Term, context: Context) -> None:
    """The claim speaks of nothing that the facts are about, so they cannot make it true."""
    if (point := context.question(claim).answer()) not in (True, None):
        false = Refuted("they give a claim that is false", as_sympy(point))
        raise Undecided(f"{CONTRADICTION}: {false}")


def _cases(
    plan: Plan, informed: Context, bare: Context, cited: tuple[Citation, ...]
) -> Iterator[tuple[Context, Context, tuple[Citation, ...]]]:
    """Yield each innermost case: with its facts, without them, and those facts."""
    informed, cited = with_those_that_apply(informed, plan.lemmas, {}), (*cited, *plan.lemmas)
    if not isinstance(plan.move, Cases):
        yield informed, bare, cited
        return
    for condition, branch in plan.move.branches:
        parts = conjuncts(legal(parse(condition), informed))
        yield from _cases(branch, informed.assuming(*parts), bare.assuming(*parts), cited)


def _is_their_own(case: Context, cited: Sequence[Citation], fixed: frozenset[Variable]) -> bool:
    """Facts may rule out values of the tables and of the fixed symbols, but of no other symbol."""
    kept = [c for c in case.hypotheses if free(c) - fixed and not has_tables(c)]
    informed = with_those_that_apply(Context(tuple(kept)), cited, {})
    said = [c for c in informed.hypotheses if free(c) - fixed or has_tables(c)]
    return Context(tuple(said)).is_contradictory() and not Context(tuple(kept)).is_contradictory()
