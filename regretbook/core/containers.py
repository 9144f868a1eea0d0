"""Read whatever holds a reader's entries: a dict, a pandas table, a sparse array, a generator.

Labels that are numbers put the entries in order. Labels that are names leave them as they come.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set, ValuesView
from itertools import pairwise
from numbers import Real
from typing import Any

import numpy as np

from .memory import require_room


def is_sparse(values: Any) -> bool:
    return hasattr(values, "toarray")  # scipy.sparse is slow to import.


def is_labelled(values: Any) -> bool:
    return isinstance(values, Mapping) or hasattr(values, "iloc")  # pandas is optional.


def listed(name: str, values: Any, of: str) -> list[Any]:
    """Return the entries of an argument that has one axis. `of` says what they should be."""
    axes = getattr(values, "ndim", 1)
    if isinstance(values, str | bytes) or not isinstance(values, Iterable) or axes == 0:
        raise TypeError(f"{name} must be a list of {of}, got {values!r}")
    if axes > 1:
        raise ValueError(
            f"{name} must be a list of {of}, got a table with {axes} axes: "
            "pass one row or one column of it"
        )
    return list(unlabelled(name, values))


def unlabelled(name: str, values: Any) -> Any:
    """Return `values` as arrays and nested lists, which numpy reads as they are meant."""
    if type(values) is np.ndarray:
        return values
    labels_at: dict[int, list[Any]] = {}

    def order(labels: Iterable[Any], axis: int) -> list[int]:
        places, ordered = _in_order(name, list(labels))
        if labels_at.setdefault(axis, ordered) != ordered:
            raise ValueError(
                f"the parts of {name} must have the same labels in the same order, got "
                f"{labels_at[axis]} and {ordered}"
            )
        return places

    def read(part: Any, axis: int) -> Any:
        if isinstance(part, Set):
            raise TypeError(f"{name} must be in order, and a set has none: pass a list")
        if np.ma.is_masked(part):
            raise ValueError(f"{name} has masked entries: give them values, with .filled(...)")
        if is_sparse(part):
            size = math.prod(part.shape)
            require_room(name, size, "tables are stored with their zeros", 30 * size)
            return part.toarray()
        if hasattr(part, "iloc"):
            places = (order(labels, axis + i) for i, labels in enumerate(part.axes))
            return part.to_numpy()[np.ix_(*places)]
        if isinstance(part, Mapping):
            entries = list(part.values())
            part = [entries[i] for i in order(part, axis)]
        if isinstance(part, list | tuple | Iterator | ValuesView):
            return [x if type(x) in (int, float) else read(x, axis + 1) for x in part]
        return part

    return read(values, 0)


def by_place(name: str, values: Any, size: int, noun: str) -> list[Any]:
    """Return labelled chances as a list of `size`, with 0 for each place that they leave out."""
    labels = [label for label, _ in values.items()]
    places = list(map(_as_number, labels))
    if len(set(places)) < len(places) or not set(places) <= set(range(size)):
        raise ValueError(
            f"the labels of {name} must be different {noun}s, from 0 to {size - 1}, got {labels}: "
            f"number them, or pass a list in the order of the {noun}s"
        )
    chances = dict(zip(places, (chance for _, chance in values.items()), strict=True))
    return [chances.get(i, 0) for i in range(size)]


def _in_order(name: str, labels: Sequence[Any]) -> tuple[list[int], list[Any]]:
    """Return where to find the entry for each place in turn, and their labels."""
    numbers: list[Any] = list(map(_as_number, labels))
    as_they_come = list(range(len(labels)))
    if None in numbers:
        return as_they_come, list(labels)
    if sorted(numbers) != as_they_come and any(x >= y for x, y in pairwise(numbers)):
        raise ValueError(
            f"the labels of {name}, {labels}, are neither in order nor the numbers from 0 to "
            f"{len(labels) - 1}: sort it by them, or pass a list to keep its present order"
        )
    return sorted(as_they_come, key=numbers.__getitem__), sorted(numbers)


def _as_number(label: Any) -> int | None:
    """JSON and CSV files turn the label 2 into "2", and a column with a gap turns it into 2.0."""
    if isinstance(label, str):
        return int(label) if label.isdecimal() else None
    is_whole = isinstance(label, Real | np.bool_) and float(label).is_integer()
    return int(label) if is_whole else None
