"""Read what follows `by`: the names of facts, any values for them, and at most one move."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import sympy
from sympy import Basic

from ...display.outline import Reason
from ...display.typeset import tex
from ...kernel import moves
from ...kernel.citations import Citation
from ...kernel.justifications import Justification
from .declarations import NAME
from .formulas import formula
from .scope import Scope

MOVES = {
    "induction": (moves.induction, "induction on ${}$"),
    "derivative": (moves.derivative, "the derivative in ${}$"),
    "tangent": (moves.tangent, "the tangent at ${} = {}$"),
}


@dataclass(frozen=True)
class Use:
    """A fact, under the `name` by which it was cited, with any values that the reader chose."""

    name: str
    fact: Citation
    values: tuple[tuple[Basic, Basic], ...] = ()


@dataclass(frozen=True)
class Reasons:
    uses: tuple[Use, ...] = ()
    move: moves.Move | None = None
    move_words: str = ""

    @classmethod
    def read(cls, text: str | None, scope: Scope) -> "Reasons":
        made = cls()
        if text == "":
            raise ValueError("after by come the names of facts and claims")
        for item in _listed(text or ""):
            if not (found := re.fullmatch(rf"({NAME})\s*(?:\((.*)\))?", item)):
                raise ValueError(f"after by come names, with commas between; {item!r} is not one")
            name, values = found[1], tuple(_value(x, scope) for x in _listed(found[2] or ""))
            if name.lower() in MOVES and name not in scope.facts:
                if len(values) != 1 or made.move:
                    raise ValueError(f"a step takes one move, with its start: {name}(x = 0)")
                move, words = MOVES[name.lower()]
                words = words.format(*map(tex, values[0]))
                made = replace(made, move=move(*values[0]), move_words=words)
            elif name.lower() != "algebra":
                fact = scope.facts[name := scope.fact_called(name)]._cited()
                fact.at(dict(values))  # This refuses a symbol that the fact does not have.
                made = replace(made, uses=(*made.uses, Use(name, fact, values)))
        return made

    def shown(self, by: Justification, scope: Scope) -> Iterator[Reason]:
        """Name only the facts of which an instance was used."""
        used = frozenset().union(*(cited.assumptions for cited in by.citations))
        for use in dict.fromkeys(use for use in self.uses if use.fact.assumptions <= used):
            reason = scope.reason(use.name)
            at = ", ".join(f"${tex(x)} = {tex(value)}$" for x, value in use.values if x != value)
            yield reason._replace(values=at)
        if isinstance(by.move, moves.Move):  # The search tries no other move unasked.
            yield Reason(self.move_words or MOVES["induction"][1].format(tex(by.move.symbol)))


def _listed(text: str) -> list[str]:
    """Split at the commas, and at each `and`, that are in no bracket."""
    items, depth = [""], 0
    for piece in re.split(r"([,;(\[{}\])]|\band\b)", text):
        depth += (piece in ("(", "[", "{")) - (piece in (")", "]", "}"))
        if piece in (",", ";", "and") and not depth:
            items.append("")
        else:
            items[-1] += piece
    return [item.strip() for item in items if item.strip()]


def _value(text: str, scope: Scope) -> tuple[Basic, Basic]:
    found = re.fullmatch(rf"({NAME})\s*=\s*(.+)", text)
    if not found or not isinstance(symbol := scope.thing(found[1]), sympy.Symbol):
        raise ValueError("in brackets after a name, give values to its variables, as in (x = 2)")
    return symbol, formula(found[2], scope)
