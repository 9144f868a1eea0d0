"""Guesses that the trusted folders then check, so a wrong one only costs time.

This module is the `Search` that a `Context` carries.
"""

from .closed_forms import antiderivatives, antidifferences, kinks, partial_fractions
from .strategy import settle, try_briefly
from .tightness import tight_places

__all__ = [
    "antiderivatives",
    "antidifferences",
    "kinks",
    "partial_fractions",
    "settle",
    "tight_places",
    "try_briefly",
]
