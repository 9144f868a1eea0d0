"""Find where an inequality with ln or exp is tight, as a start for a derivative or a tangent."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from sympy import Ge, Le, S, Sum, exp, log

from ..arithmetic.algebra import substitute
from ..language.errors import Undecided
from ..language.terms import Mean, Node, Term, Variable, has, subterms, variables

PLACES = 3


def tight_places(goal: Node) -> Iterator[tuple[Variable, Term]]:
    is_suitable = goal.head in (Le, Ge) and not has(goal, Sum, Mean)
    return islice(_all_places(goal), PLACES if is_suitable else 0)


def _all_places(goal: Node) -> Iterator[tuple[Variable, Term]]:
    curved = [
        part
        for part in subterms(goal)
        if isinstance(part, exp | log) or part.is_Pow and not part.exp.is_Rational
    ]
    for x in variables(curved):
        for place in [S.Zero, S.One, S.Half, *(other for other in variables([goal]) if other != x)]:
            with suppress(Undecided):
                if substitute(goal.parts[0] - goal.parts[1], {x: place}) == 0:
                    yield x, place
