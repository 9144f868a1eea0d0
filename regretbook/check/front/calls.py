"""The calls that state a claim: `equal`, `at_most`, `chain`, `prove` and `refute`."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from types import ModuleType
from typing import Any

from sympy import Symbol

from .. import search
from ..arithmetic.context import Context, as_sympy
from ..arithmetic.intervals import enclose
from ..arithmetic.tables import has_tables
from ..calculus.definedness import legal
from ..calculus.series import with_sums_closed
from ..display.typeset import Line, Refutation, Statement, is_as_written
from ..kernel.derivations import consistent
from ..kernel.justifications import Aids
from ..language.clock import timed
from ..language.errors import NotProved, Refuted, Undecided
from ..language.expressions import (
    compare,
    exact,
    parse,
)
from ..language.text import plain
from ..second_opinion.at_points import SecondOpinion
from .blocks import as_written, hypotheses_of, noted
from .claims import Claim
from .facts import Fact
from .lookalikes import require_one_meaning
from .refusals import nearest_float
from .steps import Derivation, displayable
from .theories import Stated, Theory
from .typed.documents import of_lemma, of_text
from .typed.scope import Scope


def equal(lhs: Any, rhs: Any, given: Iterable[Any] = (), by: Aids = ()) -> Claim:
    """Prove that lhs = rhs wherever `given` holds."""
    return chain(lhs, ("=", rhs, "", by), given=given)


def at_most(lhs: Any, rhs: Any, given: Iterable[Any] = (), by: Aids = ()) -> Claim:
    """Prove that lhs ≤ rhs wherever `given` holds.

    >>> import sympy
    >>> from regretbook import check
    >>> x = sympy.Symbol("x", positive=True)
    >>> check.at_most(2, x + 1 / x)
    Proved: 2 <= x + 1/x, for x > 0
    """
    return chain(lhs, ("<=", rhs, "", by), given=given)


def chain(first: Any, *steps: tuple[Any, ...], given: Iterable[Any] = ()) -> Claim:
    """Prove a derivation, and display it with a reason beside each line.

    A step is (relation, formula), then optionally a reason, then optionally its own `by`.
    The relation is one of "=", "<=", "<", ">=" and ">". A reason is text, with `$TeX$`; or it is
    the step's `by`, and the facts in it are then named beside the line.
    """
    return noted(Derivation.of(first, steps, hypotheses_of(given)).proved())


def prove(lemma_or_text: Fact | ModuleType | Theory | str, text: str | None = None, /) -> Claim:
    """Check a proof that is typed as mathematics. The text is read, and never run.

    Give a text that declares its own names, or a lemma of the book and the text of its proof.
    With a theory's module in its place, the text has its own `show`, and may cite that theory.
    A failure names its line, and text that cannot be read raises a `ValueError`.

    >>> from regretbook import check
    >>> check.prove('''
    ... let k, K integer
    ... let f, g table
    ... fact each: f(k) <= g(k)   for all k
    ... given K >= 1
    ... show sum(f(k) for k in 1..K) <= sum(g(k) for k in 1..K)
    ...   by each
    ... ''').rests_on
    frozenset({'each'})
    """
    theory = getattr(lemma_or_text, "THEORY", lemma_or_text)
    with as_written(display=False):
        if isinstance(lemma_or_text, Fact) and text is not None:
            scope = lemma_or_text._scope() if isinstance(lemma_or_text, Stated) else None
            claim = of_lemma(lemma_or_text, text, scope)
        elif isinstance(lemma_or_text, str) and text is None:
            claim = of_text(lemma_or_text, Scope())
        elif text is not None and isinstance(theory, Theory):
            claim = of_text(text, theory.scope())
        else:
            raise TypeError("prove takes a text, or a lemma and the text of its proof")
    return noted(claim)


def refute(
    lhs: Any,
    relation: str,
    rhs: Any,
    given: Iterable[Any] = (),
    at: Mapping[Symbol, Any] | None = None,
) -> Statement:
    """Show that a claim is false: at the rational point `at`, or at one that the checker finds."""
    claim, hypotheses = compare(lhs, relation, rhs), hypotheses_of(given)
    written = is_as_written()

    def check() -> Statement:
        require_one_meaning([claim, *hypotheses], as_written=written)
        conditions, context = consistent(hypotheses, search)
        opinion = SecondOpinion(parse(claim), conditions, context)
        if any(map(has_tables, [opinion.claim, *conditions])):
            raise Undecided("to refute a claim about tables, put a formula in place of each")
        question = context.question(with_sums_closed(legal(opinion.claim, context), context, legal))
        if at is None:
            point = question.answer()
        else:
            chosen = {
                parse(s): legal(parse(exact(value)), Context(search)) for s, value in at.items()
            }
            if bad := [v for v in question.symbols if not chosen.get(v, v).is_Rational]:
                raise ValueError(f"at= needs a rational value for {bad[0].declared}")
            point = {v: Fraction(chosen[v].p, chosen[v].q) for v in question.symbols}
            if not question.is_counterexample(point):
                raise NotProved(f"{dict(at)} is not a counterexample to {plain(claim)}")
        if point is True:
            raise NotProved(f"{plain(claim)} cannot be refuted: it is true")
        if point is None:
            raise Undecided(f"found no counterexample to {plain(claim)}: pass one as at=")
        values = as_sympy(point)
        opinion.confirm(Refuted(f"{plain(claim)} is false", values))
        sides = tuple(nearest_float(*enclose(side, point)) for side in question.goal.parts)
        line = Line(relation, claim.rhs, "")
        return displayable(
            Statement(claim.lhs, (line,), hypotheses, Refutation(values, sides), written)
        )

    return noted(timed(check))
