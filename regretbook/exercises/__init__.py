"""Mark answers to the book's exercises, with a module to a chapter and a function to an exercise.

An answer that still holds ``...`` is not yet attempted. A marker tests the property that was asked
for, so any right answer passes, however it is written. It needs only numpy, sympy and Z3.

Fractions and roots may be typed as Python has them, as `2/3` or `2**0.5`: a float that is a simple
number to all its digits is read as that number. A rounded decimal is never right.

>>> from sympy import Rational
>>> from regretbook import exercises
>>> exercises.ucb.uneven_split(c=Rational(1, 2), constant=16)
✗ Wrong. $c = 1/2$ is valid, but a larger one is too: try $c = 11/20$.
"""

from importlib import import_module as _import_module
from pkgutil import iter_modules as _iter_modules

from .marks import Mark
from .proofs import Task, proof

__all__ = ["Mark", "Task", "proof"]
__all__ += [
    name
    for _, name, _ in _iter_modules(__path__)
    if {"marker", "proof_marker"} & vars(_import_module(f".{name}", __name__)).keys()
    and name not in ("marks", "proofs")
]
