"""One clock for a whole check, and Ctrl-C at any moment of it."""

import ctypes
import itertools
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

import sympy

from ...core.interrupts import Abandoned, on_helper_thread
from .errors import Undecided

Result = TypeVar("Result")

SECONDS = 120
GRACE = 0.1  # seconds for a check to stop by itself
TRIES = 20


class Clock:
    """The state of one check."""

    def __init__(self) -> None:
        self.deadline = time.monotonic() + SECONDS
        self.is_stopped = False
        self.solving: Any = None  # the Z3 context that is at work
        self.serials = itertools.count()  # Its own, so that no verdict depends on earlier checks.

    def poll(self) -> None:
        if time.monotonic() > self.deadline:
            why = f"the check stalled for {SECONDS} s. Split it into smaller steps."
            raise Undecided(why, kind="unsettled")

    def stop(self, helper: threading.Thread) -> None:
        """Our code stops at its next `tick`, Z3 when it is told to, and sympy by an exception."""
        self.is_stopped = True
        for _ in range(TRIES):
            if (solving := self.solving) is not None:
                solving.interrupt()
            helper.join(GRACE)
            if not helper.is_alive():
                return
            if self.solving is None:  # Only SystemExit itself is silent wherever it lands.
                thread, exception = ctypes.c_ulong(helper.ident or 0), ctypes.py_object(SystemExit)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, exception)


current: ContextVar[Clock] = ContextVar("clock")


def tick() -> None:
    if (clock := current.get(None)) is not None and clock.is_stopped:
        raise Abandoned


@contextmanager
def solving(context: Any) -> Iterator[None]:
    """Let the clock interrupt this Z3 context."""
    clock = current.get()
    clock.solving = context
    try:
        tick()
        yield
    finally:
        clock.solving = None
    tick()


def timed(check: Callable[[], Result]) -> Result:
    """Return `check()`, unless it takes too long or too deep a recursion."""
    clock = Clock()
    token = current.set(clock)
    try:
        with sympy.evaluate(True):  # The threads share sympy's cache, which this empties.
            return on_helper_thread(check, stop=clock.stop, poll=clock.poll)
    except RecursionError:
        why = "a formula is nested too deeply to check. Give a part of it a symbol of its own."
        raise Undecided(why, kind="unsettled") from None
    finally:
        current.reset(token)
