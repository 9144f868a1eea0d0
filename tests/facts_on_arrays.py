"""Evaluate a statement at all the values of its general symbols."""

import numpy as np
import sympy
from sympy.core.function import AppliedUndef

from regretbook.check.display.typeset import _definitions
from regretbook.check.front.facts import Fact
from regretbook.check.language.expressions import entries_of, variable_for
from regretbook.check.language.terms import declaration
from regretbook.check.on_arrays import sides, value_of

ROUNDING = 1e-9


def cases_of(fact, world, ranges):
    """Return how many cases meet the provisos, and how many of those break the statement."""
    grid = np.ix_(*(ranges[symbol] for symbol in fact.for_all))
    world = {**declared(fact, world), **dict(zip(fact.for_all, grid, strict=True))}
    applies = np.ones([len(ranges[symbol]) for symbol in fact.for_all], bool)
    for proviso in fact.given:
        applies &= holds(proviso, world, ROUNDING * isinstance(proviso, sympy.Eq))
    return applies.sum(), (applies & ~holds(fact.statement, world, ROUNDING)).sum()


def holds(condition, world, rounding):
    if isinstance(condition, sympy.And):
        return np.logical_and.reduce(
            np.broadcast_arrays(*(holds(part, world, rounding) for part in condition.args))
        )
    if not rounding:
        return value_of(condition, world)
    with np.errstate(invalid="ignore"):
        left, right = sides(condition, world)
        return np.asarray(left <= right + rounding)


def declared(fact, world):
    """A table's declaration is taken on trust too, so test each entry that is read."""

    def guarded(table, symbol):
        def entry(*place):
            value = np.asarray(table(*place))
            assert all(c.head(value.min(), 0) for c in declaration(variable_for(symbol))), symbol
            assert not symbol.is_integer or (value == value.round()).all(), symbol
            return value

        return entry

    formulas = [fact.statement, *fact.given]
    entries = {x for f in [*formulas, *_definitions(formulas)] for x in f.atoms(AppliedUndef)}
    symbols = {entries_of(x) for x in entries if x.is_integer or x.is_nonnegative}
    return {**world, **{s.name: guarded(world[s.name], s) for s in symbols}}


def lookup(table):
    """Index from 1. A place out of range arises only where a proviso fails, and gets any value."""
    table = np.asarray(table)

    def entry(*place):
        at = (
            np.clip(np.nan_to_num(x), 1, size).astype(int) - 1
            for x, size in zip(place, table.shape, strict=True)
        )
        return table[tuple(at)]

    return entry


def statements_in(module):
    return {x.name: x for x in vars(module).values() if isinstance(x, Fact)}
