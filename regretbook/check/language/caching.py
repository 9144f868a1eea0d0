"""A cached property for which no check waits on another."""

import functools
from contextlib import nullcontext
from typing import TypeVar

Value = TypeVar("Value")


class cached_property(functools.cached_property[Value]):
    """Python 3.11's has one lock for all instances, and a check that Z3 will not leave keeps it."""

    def __set_name__(self, owner: type, name: str) -> None:
        super().__set_name__(owner, name)
        self.lock = nullcontext()
