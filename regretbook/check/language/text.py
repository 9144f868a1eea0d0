"""Formulas as plain text, for messages."""

import re

import sympy
from sympy import Basic

from .expressions import to_sympy, unevaluated
from .terms import Term


def plain(expr: Basic) -> str:
    """Return `expr` as plain text, in its written order."""
    with sympy.evaluate(True):
        return re.sub(r"(?<![\w.*/])1\*(?!\*)|(?<!\*)\*1(?=/)", "", sympy.sstr(expr, order="none"))


def shown(term: Term) -> str:
    """Return one of the checker's own terms as plain text."""
    with unevaluated():
        expr = to_sympy(term)
    return plain(expr)
