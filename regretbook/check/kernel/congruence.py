"""A formula is unchanged by a change of one symbol, if each entry that reads the symbol is.

This is how a quantity is shown to be known before a step: the symbol is the outcome, and the change
forgets all that happens from that step on.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from sympy import Eq, Le, Sum, Symbol

from ..arithmetic.algebra import substitute
from ..arithmetic.context import Context
from ..calculus.definedness import legal
from ..language.terms import Mean, Node, Table, Term, Variable, free, opened, shape
from ..language.text import shown
from .citations import Citation, with_those_that_apply
from .rules import Lemma, generalised

#: Given an entry before and after the change, a search proposes what shows that they are equal.
Proposal = Callable[[Term, Term, Context], Sequence[Citation]]


def unchanged(
    term: Term,
    change: tuple[Variable, Term],
    context: Context,
    symbols: Iterable[Symbol],
    propose: Proposal,
) -> Lemma:
    """Return that `term` keeps its value under `change`, a variable and what is put for it."""
    term, x, other = legal(term, context), change[0], legal(change[1], context)

    def grounds(part: Term, here: Context) -> Iterator[Citation]:
        head, parts = shape(part)
        if x not in free(part):
            return
        if head in (Sum, Mean):  # A law is an entry too: where that is equal, so is the law.
            body, index, *rest = opened(part)
            within = (Node(Le, rest[0], index), Node(Le, index, rest[1])) if head is Sum else ()
            yield from grounds(body, here.assuming(*within))
            parts = tuple(rest)
        elif part == x or (isinstance(head, Table) and x in parts):
            goal = legal(Node(Eq, part, substitute(part, {x: other})), here)
            cited = propose(goal.parts[0], goal.parts[1], here)
            with_those_that_apply(here, cited, {}).require(goal, partial(shown, goal))
            yield from cited
            return
        for each in parts:
            yield from grounds(each, here)

    assumptions = frozenset(a for cited in grounds(term, context) for a in cited.assumptions)
    return generalised(Node(Eq, term, substitute(term, {x: other})), context, symbols, assumptions)
