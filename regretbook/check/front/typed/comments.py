"""A proof's comments are shown with it. They stay text, but for a formula between backticks."""

import re
from contextlib import suppress

import sympy

from ...display.typeset import tex
from .formulas import conditions, formula, joined
from .scope import Scope
from .spelling import spelled


def in_words(comment: str, scope: Scope) -> str:
    """Return text with $TeX$. No TeX of the reader's own gets into it."""
    return re.sub(r"`([^`]+)`", lambda x: _typeset(x[1], scope), comment.replace("$", "＄"))


def _typeset(text: str, scope: Scope) -> str:
    scope = scope.inner()
    scope.places = dict(scope.places)  # A comment does not settle how many places a table has.
    with suppress(ValueError, TypeError):
        return f"${tex(formula(spelled(text), scope))}$"
    with suppress(ValueError, TypeError):
        return f"${tex(joined(sympy.And, conditions(spelled(text), scope)))}$"
    return text
