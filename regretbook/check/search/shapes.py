"""Guess what a general statement's tables stand for, from the shape of the line that cites it."""

from collections.abc import Collection
from typing import Any

import sympy
from sympy import Basic, Symbol
from sympy.core.function import AppliedUndef

from ..language.averages import Average

Found = tuple[dict[Symbol, Basic], dict[Any, tuple[tuple[Symbol, ...], Basic]]]


def matched(statement: Basic, line: Basic, symbols: Collection[Symbol], tables: Any) -> Found:
    """Match the statement's left side with the first part of the line that has its shape."""
    pattern = statement.args[0]

    def match(part: Basic, target: Basic, bound: dict[Symbol, Symbol], found: Found) -> bool:
        if part in bound:
            return bool(bound[part] == target)
        if part in symbols:
            is_free = not target.free_symbols & set(bound.values())
            return is_free and bool(found[0].setdefault(part, target) == target)
        if isinstance(part, AppliedUndef) and part.func in tables and part not in laws:
            places = tuple(bound.get(x, x) for x in part.args)
            is_plain = all(x.is_Symbol for x in places) and isinstance(target, sympy.Expr)
            return is_plain and found[1].setdefault(part.func, (places, target)) == (places, target)
        if part.func != target.func or len(part.args) != len(target.args) or not part.args:
            return bool(part == target)
        if isinstance(part, Average):
            bound = bound | {part.args[1]: target.args[1]}
        elif isinstance(part, sympy.Sum):
            bound = bound | dict(zip(part.variables, target.variables, strict=True))
        return all(match(*pair, bound, found) for pair in zip(part.args, target.args, strict=True))

    laws = {mean.args[2] for mean in pattern.atoms(Average)}
    if not isinstance(pattern, Symbol | AppliedUndef):  # Either would match anything.
        for target in sympy.preorder_traversal(line):
            found: Found = {}, {}
            if match(pattern, target, {}, found):
                return found
    return {}, {}
