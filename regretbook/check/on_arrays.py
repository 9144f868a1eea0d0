"""Evaluate a formula on arrays, so that a statement which is proved can be audited too."""

import operator
from collections.abc import Mapping
from functools import lru_cache, reduce
from typing import Any

import numpy as np
import sympy
from sympy import Basic
from sympy.core.function import AppliedUndef

from .language.averages import Average
from .language.expressions import Elsewhere, Named

# Symbols have arrays, which broadcast together. Tables and laws are looked up by name, and are
# functions of arrays. A law returns outcomes and their chances, along a new last axis.
World = Mapping[Any, Any]

_OPERATIONS: dict[Any, Any] = {
    sympy.Add: operator.add,
    sympy.Mul: operator.mul,
    sympy.Pow: np.float_power,
    sympy.Max: np.maximum,
    sympy.Min: np.minimum,
    sympy.And: np.logical_and,
    sympy.Or: np.logical_or,
    sympy.Eq: np.equal,
    sympy.Ne: np.not_equal,
    sympy.Le: np.less_equal,
    sympy.Lt: np.less,
    sympy.Ge: np.greater_equal,
    sympy.Gt: np.greater,
}
_FUNCTIONS: dict[Any, Any] = {
    sympy.exp: np.exp,
    sympy.log: np.log,
    sympy.Abs: np.abs,
    sympy.floor: np.floor,
    sympy.ceiling: np.ceil,
    sympy.Not: np.logical_not,
}


def value_of(expr: Basic, world: World) -> Any:
    """Return the values of a formula or a condition. Where it has none, they mean nothing."""
    with np.errstate(all="ignore"):
        return _value(expr, world)


def sides(relation: Basic, world: World) -> tuple[Any, Any]:
    """Return what `relation` says is the smaller and the larger. For an equation: |error|, 0."""
    left, right = (value_of(side, world) for side in relation.args)
    if isinstance(relation, sympy.Eq):
        return abs(left - right), 0
    return (left, right) if relation.rel_op in ("<", "<=") else (right, left)


_unfolded = lru_cache(maxsize=256, typed=True)(Named.unfold)


def _value(expr: Basic, world: World) -> Any:
    if expr.is_Symbol:
        return np.asarray(world[expr])
    if expr.is_Atom:
        return bool(expr) if expr.is_Boolean else int(expr) if expr.is_Integer else float(expr)
    if isinstance(expr, Named):
        return _value(_unfolded(expr), world)
    if isinstance(expr, Elsewhere):
        formula, symbol, value = expr.args
        return _value(formula, {**world, symbol: _value(value, world)})
    if isinstance(expr, sympy.Sum):
        return _sum(expr.function, expr.limits, world)
    if isinstance(expr, Average):
        body, drawn, law = expr.args
        outcomes, chances = _value(law, world)
        values = _value(body, _with_new_axis(world, drawn, outcomes))
        return np.einsum("...y,...y", *np.broadcast_arrays(chances, values))
    if isinstance(expr, sympy.Piecewise):
        choices, conditions = ([_value(case.args[i], world) for case in expr.args] for i in (0, 1))
        return np.select(conditions, choices, default=np.nan)
    values = [_value(part, world) for part in expr.args]
    if isinstance(expr, AppliedUndef):
        return world[expr.name](*values)
    head = type(expr)
    return _FUNCTIONS[head](*values) if head in _FUNCTIONS else reduce(_OPERATIONS[head], values)


def _sum(body: Basic, limits: Any, world: World) -> Any:
    if not limits:
        return _value(body, world)
    index, *ends = limits[-1]
    first, last = (np.asarray(_value(end, world))[..., None] for end in ends)
    places = np.arange(first.min(), last.max() + 1)
    terms = _sum(body, limits[:-1], _with_new_axis(world, index, places))
    return np.where((first <= places) & (places <= last), terms, 0).sum(axis=-1)


def _with_new_axis(world: World, symbol: sympy.Symbol, places: Any) -> World:
    symbols = [key for key in world if isinstance(key, sympy.Symbol)]
    return {**world, **{s: np.asarray(world[s])[..., None] for s in symbols}, symbol: places}
