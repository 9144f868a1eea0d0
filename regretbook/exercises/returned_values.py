"""Call a reader's function, and make sure that it returns the kind of thing asked for."""

import math
import operator
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from typing import Any

import numpy as np

from ..core.validation import FloatArray
from .marks import NotAttempted, Wrong, call, quoted


def require_function(function: object, name: str) -> Callable[..., Any]:
    if function is ...:
        raise NotAttempted(f"`{name}`")
    if not callable(function):
        raise Wrong(f"Pass the function `{name}` itself, without calling it.")
    return function


def result_of(function: object, name: str, *arguments: Any) -> Any:
    """Return what her function gives. It gets copies of any tables, which it may change."""
    copies = (deepcopy(x) if isinstance(x, np.ndarray | list) else x for x in arguments)
    with np.errstate(all="ignore"):
        value = call(require_function(function, name), *copies)
    if value is ...:
        raise NotAttempted(f"`{name}`")
    return value


def arm_in(value: Any, A: int) -> int | None:
    """Read any kind of integer, such as the 0-d array that `np.where` makes."""
    with suppress(TypeError):
        if not isinstance(value, bool) and 0 <= (arm := operator.index(value)) < A:
            return arm
    return None


def as_arm(value: Any, name: str, A: int) -> int:
    if value is ...:
        raise NotAttempted(f"`{name}`")
    if (arm := arm_in(value, A)) is None:
        raise Wrong(
            f"`{name}` returned {quoted(repr(value))}, which is not an arm from 0 to {A - 1}."
        )
    return arm


def numbers_in(value: Any) -> FloatArray | None:
    """Read real numbers of Python's, numpy's or sympy's, alone or in lists or arrays."""
    with suppress(TypeError, ValueError, OverflowError):
        if value is not None and np.asarray(value).dtype.kind in "biufO":
            return np.asarray(value, dtype=float)
    return None


def number(value: Any, source: str) -> float:
    """Return what a reader's function returned, which must be one number. It may be infinite."""
    if value is ...:
        raise NotAttempted(source)
    table = numbers_in(value)
    if table is None or table.size != 1 or math.isnan(table.item()):
        raise Wrong(f"{source} returned {quoted(repr(value))}, which is not a number.")
    return table.item()


def table_from(function: object, name: str, shape: tuple[int, ...], *arguments: Any) -> FloatArray:
    """Return what her function gives: finite numbers, in this shape. The shape () is one number."""
    table = numbers_in(value := result_of(function, name, *arguments))
    if table is not None and table.size == 1 and not shape:
        table = table.reshape(())  # scipy's solvers return their one root in an array.
    if table is None or table.shape != shape:
        wanted = f"an array of shape `{shape}`" if shape else "one number"
        kind = quoted(type(value).__name__)
        found = f"a {kind}" if table is None else f"the shape `{table.shape}`"
        raise Wrong(f"`{name}` should return {wanted}, but returned {found}.")
    if (unusable := ~np.isfinite(table)).any():
        place = worst(unusable)
        where = f" at {list(place)}" if shape else ""
        raise Wrong(f"`{name}` returned {table[place]}{where}. Did you divide by 0?")
    return table


def worst(errors: Any) -> tuple[int, ...]:
    """Return the place of the largest error, or of the first among equals."""
    return tuple(int(i) for i in np.unravel_index(np.argmax(errors), np.shape(errors)))


def require_table(
    yours: FloatArray, truth: FloatArray, about: Callable[[tuple[int, ...]], str]
) -> None:
    """Report a wrong entry of the latest stage, since a backward pass spreads it to the others."""
    if len(wrong := np.argwhere(~np.isclose(yours, truth, rtol=1e-7, atol=1e-9))):
        at = tuple(wrong[-1].tolist())
        raise Wrong(
            f"In a table of shape `{truth.shape}`, your entry `{list(at)}` is {yours[at]:.8g}, "
            f"but it should be {truth[at]:.8g}. {about(at)}"
        )
