"""Look for a contradiction among the facts of a proof, since they would then prove anything.

A step may close a case by contradiction, but not by one that is the facts' own. To find none is
no proof that there is none.
"""

from collections.abc import Iterator, Sequence

from ..arithmetic.context import Context, as_sympy
from ..arithmetic.tables import has_tables
from ..calculus.definedness import legal
from ..kernel.citations import Citation, with_those_that_apply
from ..kernel.justifications import Cases, Justification
from ..kernel.proof import CONTRADICTION
from ..kernel.rules import Lemma
from ..language.errors import Refuted, Undecided
from ..language.expressions import parse
from ..language.terms import Term, Variable, conjuncts, free


def require_consistent(steps: Sequence[Justification], context: Context, claim: Lemma) -> None:
    """`steps` have proved `claim`. A step's own list of facts was tried with it."""
    if not claim.assumptions:
        return
    fixed = frozenset().union(*(assumption.fixed for assumption in claim.assumptions))
    statement = claim.fact, *claim.hypotheses
    if not any(has_tables(term) or free(term) & fixed for term in statement):
        _require_no_counterexample(claim.fact, context)
    citing = [by for by in steps if any(cited.assumptions for cited in by.citations)]
    if len(citing) > 1 or any(by.move for by in citing):
        every = [cited for by in citing for cited in by.citations]
        if with_those_that_apply(context, every, {}).is_contradictory():
            raise Undecided(CONTRADICTION, kind="contradiction")
    for by in (by for by in citing if isinstance(by.move, Cases)):
        cases = list(_cases(by, context, context, ()))
        closed = [(bare, cited) for informed, bare, cited in cases if informed.is_contradictory()]
        if len(closed) == len(cases) or any(_is_their_own(*case, fixed) for case in closed):
            raise Undecided(CONTRADICTION, kind="contradiction")


def _require_no_counterexample(claim: Term, context: Context) -> None:
    """The claim speaks of nothing that the facts are about, so they cannot make it true."""
    if (point := context.answer(claim)) not in (True, None):
        false = Refuted("they give a claim that is false", as_sympy(point))
        raise Undecided(f"{CONTRADICTION}: {false}", kind="contradiction")


def _cases(
    by: Justification, informed: Context, bare: Context, cited: tuple[Citation, ...]
) -> Iterator[tuple[Context, Context, tuple[Citation, ...]]]:
    """Yield each innermost case: with its facts, without them, and those facts."""
    informed, cited = (
        with_those_that_apply(informed, by.lemmas, {}),
        (*cited, *by.lemmas),
    )
    if not isinstance(by.move, Cases):
        yield informed, bare, cited
        return
    for condition, branch in by.move.branches:
        parts = conjuncts(legal(parse(condition), informed))
        yield from _cases(branch, informed.assuming(*parts), bare.assuming(*parts), cited)


def _is_their_own(case: Context, cited: Sequence[Citation], fixed: frozenset[Variable]) -> bool:
    """Facts may rule out values of the tables and of the fixed symbols, but of no other symbol."""
    kept = [c for c in case.hypotheses if free(c) - fixed and not has_tables(c)]
    bare = Context(case.search, tuple(kept))
    informed = with_those_that_apply(bare, cited, {})
    said = [c for c in informed.hypotheses if free(c) - fixed or has_tables(c)]
    return Context(case.search, tuple(said)).is_contradictory() and not bare.is_contradictory()
