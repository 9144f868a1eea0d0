"""Evaluate a statement at all the values of its general symbols.

A *world* gives values to a theory's symbols and tables, as `regretbook.check.on_arrays` says.
"""

from dataclasses import replace
from itertools import product

import numpy as np
import sympy
from sympy.core.function import AppliedUndef

from regretbook.check.chance import spare
from regretbook.check.display.typeset import _definitions
from regretbook.check.front.facts import Fact
from regretbook.check.language.expressions import entries_of, variable_for
from regretbook.check.language.terms import declaration
from regretbook.check.on_arrays import value_of

ROUNDING = 1e-9


def cases_of(fact, world, ranges):
    """Return how many cases meet the provisos and premises, and how many break the statement.

    `ranges` has the values of each general symbol, under the symbol or its name. Under the name of
    a general table it has a list of candidates, each of which is tried; without one, the table is
    the world's.
    """
    ranges = dict.fromkeys(spare, np.arange(2)) | ranges
    names = [table.name for table in getattr(fact, "tables", ()) if table.name in ranges]
    cases = broken = 0
    for tables in product(*(ranges[name] for name in names)):
        there = declared(fact, world | dict(zip(names, tables, strict=True)))
        grid = _grid(fact, ranges)
        applies = _applies(fact, there | grid, ranges)
        for premise in getattr(fact, "premises", ()):
            own = tuple(range(-len(premise.for_all), 0))
            inner = there | {x: np.expand_dims(at, own) for x, at in grid.items()}
            inner |= _grid(premise, ranges)
            fails = _applies(premise, inner, ranges) & ~holds(premise.statement, inner, ROUNDING)
            applies = applies & ~fails.any(axis=own)
        if applies.any():
            cases += applies.sum()
            broken += (applies & ~holds(fact.statement, there | grid, ROUNDING)).sum()
    return cases, broken


def _values(fact, ranges):
    return [np.asarray(ranges[x if x in ranges else x.name]) for x in fact.for_all]


def _grid(fact, ranges):
    return dict(zip(fact.for_all, np.ix_(*_values(fact, ranges)), strict=True))


def _applies(fact, world, ranges):
    """An entry that is NaN could be anything, so a proviso that reads one excuses nothing."""
    applies = np.ones([len(values) for values in _values(fact, ranges)], bool)
    for proviso in (x for whole in fact.given for x in sympy.And.make_args(whole)):
        may_hold = holds(proviso, world, ROUNDING * isinstance(proviso, sympy.Eq))
        for side in proviso.args if proviso.is_Relational else ():
            may_hold = may_hold | np.isnan(value_of(side, world))
        applies = applies & may_hold
    return applies


def holds(condition, world, rounding):
    if isinstance(condition, sympy.And):
        return np.logical_and.reduce(
            np.broadcast_arrays(*(holds(part, world, rounding) for part in condition.args))
        )
    if not (rounding and isinstance(condition, sympy.Eq | sympy.Le | sympy.Ge)):
        return np.asarray(value_of(condition, world))
    left, right = (value_of(side, world) for side in condition.args)
    with np.errstate(invalid="ignore"):
        if isinstance(left, tuple):  # Two laws on the same outcomes.
            return (abs(left[1] - right[1]) <= rounding).all(axis=-1)
        if isinstance(condition, sympy.Eq):
            return np.asarray(abs(left - right) <= rounding)
        low, high = (left, right) if isinstance(condition, sympy.Le) else (right, left)
        return np.asarray(low <= high + rounding)


def declared(fact, world):
    """A table's declaration is taken on trust too, so test each entry that is read."""

    def guarded(table, symbol):
        def entry(*place):
            value = np.asarray(table(*place))
            if (there := value[~np.isnan(value)]).size:
                declarations = declaration(variable_for(symbol))
                assert all(c.head(there.min(), 0) for c in declarations), symbol
                assert not symbol.is_integer or (there == there.round()).all(), symbol
            return value

        return entry

    formulas = [fact.statement, *fact.given]
    entries = {x for f in [*formulas, *_definitions(formulas)] for x in f.atoms(AppliedUndef)}
    symbols = {entries_of(x) for x in entries if x.is_integer or x.is_nonnegative}
    return {**world, **{s.name: guarded(world[s.name], s) for s in symbols}}


def lookup(table, strict=0):
    """Index from 1. A place out of range stands for the nearest one, but for the first `strict`.

    Out of their ranges the entry is NaN, which breaks a statement whose provisos let it be read.
    """
    table = np.asarray(table)

    def entry(*place):
        sized = list(zip(place, table.shape, strict=True))
        value = table[tuple(np.clip(np.nan_to_num(x), 1, n).astype(int) - 1 for x, n in sized)]
        for x, size in sized[:strict]:
            if not np.all(inside := (x >= 1) & (x <= size)):
                value = np.where(inside, value, np.nan)
        return value

    return entry


def around(last):
    """Return 1, …, `last`, and one more at each end, where a missing proviso would show."""
    return np.arange(last + 2)


def parts_of(width):
    """Return the table `parts`, where ω − 1 is written in binary and each part has `width` bits."""

    def parts(first, last, omega):
        low, high = (2 ** np.clip(width * x, 0, 62) for x in (first - 1, last))
        return 1 + ((omega - 1) & np.maximum(high - low, 0))

    return parts


def past_of(draws):
    """Return the table `past`: the first outcome with the same `draws[ω, k]` before step k."""
    first = np.zeros((draws.shape[1] + 1, len(draws)), int)
    for k, drawn in enumerate(draws.T):
        history = first[k] * (draws.max() + 1) + drawn
        _, at, which = np.unique(history, return_index=True, return_inverse=True)
        first[k + 1] = at[which]
    return lookup(first + 1)


def altered(fact, old, new):
    """Return the statement with `new` in place of `old`, its provisos and premises as they were."""
    assert fact.statement.has(old), old
    with sympy.evaluate(False):
        return replace(fact, statement=fact.statement.xreplace({old: new}))


def statements_in(module):
    return {x.name: x for x in vars(module).values() if isinstance(x, Fact)}


def require(statement, world, ranges):
    cases, broken = cases_of(statement, world, ranges)
    assert cases and not broken


def law(chances, strict=0):
    """Return the law whose table is `chances[parameters…, outcome]`."""
    outcomes, chance = np.arange(1, chances.shape[-1] + 1), lookup(chances, strict)
    return lambda *at: (outcomes, chance(*(np.asarray(x)[..., None] for x in at), outcomes))
