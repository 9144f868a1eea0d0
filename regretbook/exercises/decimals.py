"""Recover the exact number behind a float.

Python works out `1/3` and `2**0.5`, and sympy `exp(1/2)`, before a marker sees them.
"""

import sys
from fractions import Fraction
from itertools import product

import numpy as np
from sympy import E, Expr, Rational, log, pi, sqrt

#: What a few operations on floats lose, as a share of the result. A typed decimal loses more.
_ROUNDING = 8 * sys.float_info.epsilon
_CONSTANTS = [sqrt(2), sqrt(3), sqrt(5), sqrt(E), E, log(2), pi]
_SMALL = np.arange(-32, 33)


def exact(decimal: float) -> Expr | None:
    """Return the simple number that `decimal` is to all its digits, if there is one.

    >>> exact(1 - 1 / 3), exact(2 ** (1 / 3)), exact(2 - 2**0.5), exact(1.41421356237)
    (2/3, 2**(1/3), 2 - sqrt(2), None)
    """
    if not 1e-12 < abs(decimal) < 1e12:
        return Rational(0) if decimal == 0 else None
    for read, power in product((_fraction, _combination), (1, 2, 3, -1)):
        if (base := read(abs(decimal) ** power, abs(power) * _ROUNDING)) is not None:
            return (1 if decimal > 0 else -1) * base ** Rational(1, power)
    return None


def _fraction(x: float, tolerance: float) -> Expr | None:
    near = Fraction(x).limit_denominator(10**4)
    return Rational(near) if abs(near - x) <= tolerance * x and near.numerator < 10**8 else None


def _combination(x: float, tolerance: float) -> Expr | None:
    """Look for (a + b·constant)/d with small integers a, b and d."""
    d, b = np.meshgrid(_SMALL[_SMALL > 0], _SMALL, indexing="ij")
    for constant in _CONSTANTS:
        a = d * x - b * float(constant)
        fits = (abs(a - a.round()) <= tolerance * d * x) & (abs(a) < 1000)
        if fits.any():
            at = fits.argmax()
            return (round(a.flat[at]) + int(b.flat[at]) * constant) / int(d.flat[at])
    return None
