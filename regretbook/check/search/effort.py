"""Limit the search over many checks. It counts work, not seconds, so every machine stops alike."""

import math
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from ..language.errors import Refusal

# What each kind of work counts for.
SAMPLE, SOLVED, UNSOLVED, CLOSED_FORM = 10, 100, 5000, 5000
# Z3 can spend seconds on work that it does not count. A browser is slow, and has a button to stop.
SECONDS = math.inf if sys.platform == "emscripten" else 20


class Exhausted(Refusal):
    """It is no `NotProved`, after which the search would try another way."""


@dataclass
class Allowance:
    left: int
    deadline: float


_current: ContextVar[Allowance] = ContextVar("allowance")


@contextmanager
def limited_to(units: int) -> Iterator[None]:
    token = _current.set(Allowance(units, time.monotonic() + SECONDS))
    try:
        yield
    finally:
        _current.reset(token)


def spend(units: int) -> None:
    if (allowance := _current.get(None)) is not None:
        allowance.left -= units
        if allowance.left < 0 or time.monotonic() > allowance.deadline:
            why = "the proof needs too long a search: use fewer or simpler steps"
            raise Exhausted(why, kind="unsettled")
