"""A block of checks: its hypotheses, and the claims that it displays when it ends."""

import builtins
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

import sympy
from sympy import Basic

from ..display.typeset import Posit, Statement
from ..language.expressions import (
    condition,
    unevaluated,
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


def noted(statement: Shown, in_place_of: Any = None) -> Shown:
    if (block := _block.get()) is not None:
        block[1][:] = [other for other in block[1] if other is not in_place_of]
        block[1].append(statement)
    return statement
