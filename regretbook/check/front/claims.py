"""State claims, have them proved, and show them."""

import builtins
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Any, TypeVar

import sympy
from sympy import Basic, Symbol

from ..arithmetic.context import Context, as_sympy
from ..arithmetic.intervals import Inconclusive, Undefined, enclose
from ..arithmetic.tables import has_tables
from ..calculus.definedness import legal, legal_context
from ..calculus.series import with_sums_closed
from ..display.typeset import Line, Posit, Refutation, Statement, is_as_written, plain
from ..guards.clashes import require_no_clash_with_own_facts
from ..guards.consistency import require_consistent
from ..guards.redefinition import require_within_theory
from ..kernel.citations import Citable, Citation
from ..kernel.foundations import Foundations
from ..kernel.methods import Aid, Aids, Plan, Termwise, assumptions_of, condition
from ..kernel.proof import Proof, is_relative
from ..kernel.rules import Lemma, fixed_by, generalised
from ..language.clock import timed
from ..language.errors import NotProved, Refuted, Undecided
from ..language.expressions import RELATIONS, compare, exact, parse, symbols_of, unevaluated
from ..language.terms import Node, Table, Term, Variable, shape, sign_of, subterms
from ..search.matching_sums import aligned
from ..second_opinion.sampling import Net
from .lookalikes import require_one_meaning, require_the_same_tables


@dataclass(frozen=True, repr=False)
class Claim(Statement, Citable):
    """A proved claim. It displays as mathematics, and can serve a later check as a lemma."""

    _lemma: Lemma
    _moves_found: tuple[str, ...] = ()
    _proves: str = ""  # the name of a fact
    _stated: Any = None  # that fact, if it is a theory's

    def _cited(self) -> Citation:
        return Citation.of(self._lemma, self._proves)

    def _symbols(self) -> list[Symbol]:
        """What the facts declare of their tables, fixed symbols and indices is said with them."""
        if not (assumptions := self._lemma.assumptions):
            return super()._symbols()
        terms = list(subterms(*(term for each in assumptions for term in each.statement)))
        tables = {head.declared for head, _ in map(shape, terms) if isinstance(head, Table)}
        indices = {x.declared for x in terms if isinstance(x, Variable) and not sign_of(x.declared)}
        mine = [s for s in super()._symbols() if s not in tables | indices | fixed_by(assumptions)]
        return [symbol for symbol in mine if symbol.is_integer or sign_of(symbol)]

    def _notes(self, *, brief: bool) -> list[str]:
        """The `brief` notes leave out each fact that stands beside a line."""
        cited = {assumption.name for assumption in self._lemma.assumptions}
        named = {name for line in self._lines for name in line.facts if brief} & cited
        others = sorted(cited - named, key=str.lower)
        beneath = Foundations(self._lemma.assumptions)
        proves = "Cited later as" if brief and not beneath.own else "Proves"
        notes: dict[str, Sequence[str]] = {
            "Found": self._moves_found,
            proves: [self._proves] if self._proves else [],
        }
        if cited == self.rests_on:
            notes["Also rests on" if named else "Rests on"] = others
        else:
            notes["Also cites" if named else "Cites"] = others
            notes["Rests on"] = beneath.listed(brief=brief)
        return [f"{title}: {'; '.join(items)}" for title, items in notes.items() if items]


NOT_FROM_THESE_FACTS = (
    "This step is not proved. It may yet be true: the checker knows only the facts that it is given"
)

Shown = TypeVar("Shown", bound=Statement | Posit)

_block: ContextVar[tuple[tuple[Basic, ...], list[Statement | Posit]] | None] = ContextVar(
    "block", default=None
)


@contextmanager
def as_written(given: Iterable[Any] = (), display: bool = True) -> Iterator[None]:
    """Stop sympy from rewriting formulas, and assume `given` in every check of the block.

    In a notebook the block ends by displaying its claims, unless `display` is false.
    """
    statements: list[Statement | Posit] = []
    token = _block.set((hypotheses_of(given), statements))
    try:
        with unevaluated():
            yield
    finally:
        _block.reset(token)
    if display and hasattr(builtins, "display"):  # IPython puts it there, as do the book's pages.
        builtins.display(*statements)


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
    return noted(derive(first, steps, hypotheses_of(given)))


def derive(
    first: Any,
    steps: Sequence[tuple[Any, ...]],
    hypotheses: tuple[Basic, ...],
    refusal: str = NOT_FROM_THESE_FACTS,
) -> Claim:
    if not steps:
        raise ValueError("a chain needs at least one step")
    lines, plans = zip(*map(_parse, steps), strict=True)
    sides = [exact(first), *(line.formula for line in lines)]
    relations = [compare(sides[i], line.relation, line.formula) for i, line in enumerate(lines)]
    overall, assumptions = _overall({line.relation for line in lines}), assumptions_of(plans)
    written = is_as_written()
    plans = tuple(map(partial(_with_terms, hypotheses), plans, sides, lines))

    def check() -> Claim:
        require_one_meaning([*sides, *hypotheses], as_written=written)
        conditions, context = consistent(hypotheses)
        require_within_theory(assumptions, context)
        require_the_same_tables([*sides, *hypotheses], assumptions)
        facts, found = [], []
        for relation, line, plan in zip(relations, lines, plans, strict=True):
            proof = Proof(parse(relation), partial(plain, relation))
            step = partial(Statement, relation.lhs, (line,), hypotheses, _as_written=written)
            if is_relative(proof.relation, context, plan):
                try:
                    facts.append(proof.from_facts(context, plan))
                except Undecided as error:
                    error._typeset = step(Refutation({}, (), refusal))._repr_markdown_()
                    raise
            else:
                net = Net(proof.relation, conditions, context)
                try:
                    facts.append(proof.outright(net, plan))
                except Refuted as error:
                    error._typeset = step(_refutation(net, error))._repr_markdown_()
                    raise
            found += proof.moves_found
        fact = Node(RELATIONS[overall], facts[0].parts[0], facts[-1].parts[1])
        lemma = generalised(fact, context, symbols_of([*sides, *hypotheses]), assumptions)
        require_consistent(plans, context, lemma)
        require_no_clash_with_own_facts(assumptions, context)
        return displayable(Claim(sides[0], lines, hypotheses, None, written, lemma, tuple(found)))

    return timed(check)


def _with_terms(hypotheses: tuple[Basic, ...], plan: Plan, left: Basic, line: Line) -> Plan:
    """Prove what `plan` asks for term by term, and cite it, summed or averaged."""
    lemmas, relation = list(plan.lemmas), {"<": "<=", ">": ">="}.get(line.relation, line.relation)
    for each in plan.termwise:
        index, *inner = each.indices
        by = Plan(termwise=(Termwise(tuple(inner), each.plan),)) if inner else each.plan
        for pair in aligned(left, line.formula, index):
            # A hypothesis on a symbol with the index's name is about that one value.
            given = (*(c for c in hypotheses if index not in c.free_symbols), *pair.range)
            lemmas.append(pair.whole(derive(pair.left, [(relation, pair.right, "", by)], given)))
    return replace(plan, lemmas=tuple(lemmas), termwise=())


def _refutation(net: Net, error: Refuted) -> Refutation:
    point = error.counterexample
    try:
        return Refutation(point, tuple(_nearest_float(*side) for side in net.sides(point)))
    except Inconclusive as why:
        return Refutation(point, (), "Not defined" if isinstance(why, Undefined) else "Refuted")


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
        conditions, context = consistent(hypotheses)
        net = Net(parse(claim), conditions, context)
        if any(map(has_tables, [net.claim, *conditions])):
            raise Undecided("to refute a claim about tables, put a formula in place of each")
        question = context.question(with_sums_closed(legal(net.claim, context), context, legal))
        if at is None:
            point = question.answer()
        else:
            chosen = {parse(s): legal(parse(exact(value)), Context()) for s, value in at.items()}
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
        net.confirm(Refuted(f"{plain(claim)} is false", values))
        sides = tuple(_nearest_float(*enclose(side, point)) for side in question.goal.parts)
        line = Line(relation, claim.rhs, "")
        return displayable(
            Statement(claim.lhs, (line,), hypotheses, Refutation(values, sides), written)
        )

    return noted(timed(check))


def _nearest_float(low: Fraction, high: Fraction) -> float:
    return 0.0 if low <= 0 <= high else float(sympy.Rational(low))


def hypotheses_of(given: Iterable[Any]) -> tuple[Basic, ...]:
    """Return `given`, after the hypotheses of the enclosing block."""
    if not isinstance(given, Iterable):
        raise TypeError(f"given must be a list of conditions, got {given!r}")
    given = list(given)
    if any(each is True for each in given):
        warnings.warn("a hypothesis is Python's True: write Ne(a, 1), not a != 1", stacklevel=3)
    conditions = list(map(condition, given))
    block = _block.get()
    return (*(block[0] if block else ()), *(c for c in conditions if c is not sympy.true))


def consistent(hypotheses: Iterable[Basic]) -> tuple[list[Term], Context]:
    """Return the hypotheses as written, and their context, in which some point must lie."""
    conditions = [parse(hypothesis) for hypothesis in hypotheses]
    context = legal_context(conditions)
    _ = context.witness
    return conditions, context


def displayable(statement: Shown) -> Shown:
    """Typeset it once while the clock runs, so that one too deep to display is refused."""
    _ = repr(statement), statement._repr_markdown_()
    return statement


def noted(statement: Shown, in_place_of: Any = None) -> Shown:
    if (block := _block.get()) is not None:
        block[1][:] = [other for other in block[1] if other is not in_place_of]
        block[1].append(statement)
    return statement


def _parse(step: tuple[Any, ...]) -> tuple[Line, Plan]:
    if not isinstance(step, tuple) or not 2 <= len(step) <= 4:
        raise TypeError(f"a step must be (relation, formula[, reason[, by]]), got {step!r}")
    relation, formula, reason, by = step + ("", ())[len(step) - 2 :]
    names: tuple[str, ...] = ()
    if len(step) == 3 and isinstance(reason, Aid | list | tuple):
        plan = Plan.of(reason)
        names = tuple(dict.fromkeys(cited.name for cited in plan.citations if cited.name))
        reason = "; ".join(names)
    elif isinstance(reason, str):
        plan = Plan.of(by)
    else:
        raise TypeError(f"a step's reason must be text, or facts to use; got {reason!r}")
    return Line(relation, exact(formula), reason, names), plan


def _overall(relations: set[str]) -> str:
    """Return the relation between the two ends of a chain."""
    if relations & {"<", "<="} and relations & {">", ">="}:
        raise ValueError("a chain cannot run both up and down")
    return next(r for r in ("<", ">", "<=", ">=", "=") if r in relations)
