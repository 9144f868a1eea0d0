"""Read what follows `by`: the names of facts, any values for them, and at most one move."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import sympy
from sympy import Basic
from sympy.core.function import AppliedUndef

from ...display.outline import Reason
from ...display.typeset import tex
from ...kernel import moves
from ...kernel.citations import Citation
from ...kernel.justifications import Justification
from ...kernel.rules import Lemma
from ...language.errors import Undecided
from ...language.terms import Term
from .declarations import NAME
from .formulas import formula
from .scope import Scope

MOVES: dict[str, tuple[Callable[..., moves.Move], str]] = {
    "induction": (moves.induction, "induction on ${}$"),
    "derivative": (moves.derivative, "the derivative in ${}$"),
    "tangent": (moves.tangent, "the tangent at ${} = {}$"),
    "chord": (moves.chord, "the chord from ${} = {}$ to ${}$"),
}


@dataclass(frozen=True)
class Use:
    """A fact, under the `name` by which it was cited, with any values that the reader chose."""

    name: str
    fact: Citation
    values: tuple[tuple[Basic, Basic], ...] = ()
    choices: str | None = None  # for a general statement, those that were typed, as text with $TeX$

    @property
    def statement(self) -> Term:
        assert isinstance(lemma := self.fact.rule, Lemma)
        return lemma.fact


@dataclass(frozen=True)
class GeneralUse:
    """A statement about every table, with each choice for it as it was typed."""

    name: str
    choices: tuple[str, ...]


@dataclass(frozen=True)
class Reasons:
    uses: tuple[Use, ...] = ()
    move: moves.Move | None = None
    move_words: str = ""
    general: tuple[GeneralUse, ...] = ()  # Each becomes a `Use` once its premises are proved.
    served: tuple[Use, ...] = ()  # These have done their work, and are only to be shown.
    is_open: bool = False  # The step is `by ?`.

    @classmethod
    def read(cls, text: str | None, scope: Scope) -> "Reasons":
        made = cls()
        if text == "":
            raise ValueError("after by come the names of facts and claims")
        if "?" in _listed(text or ""):
            if not scope.referee:
                raise Undecided("this step is left open: put the facts that it uses after by")
            return cls(is_open=True)
        for item in _listed(text or ""):
            if not (found := re.fullmatch(rf"({NAME})\s*(?:\((.*)\))?", item)):
                raise ValueError(f"after by come names, with commas between; {item!r} is not one")
            name, choices = found[1], tuple(_listed(found[2] or ""))
            if name.lower() in MOVES and name not in scope.facts:
                values = tuple(_value(x, scope) for x in choices)
                move, words = MOVES[name.lower()]
                form = ["x = 0", "x = 1"][: 1 + (move is moves.chord)]
                if len(values) != len(form) or len(dict(values)) != 1 or made.move:
                    where = f"{name}({', '.join(form)})"
                    raise ValueError(f"a step takes one move, with its start: {where}")
                places = values[0][0], *(value for _, value in values)
                made = replace(made, move=move(*places), move_words=words.format(*map(tex, places)))
            elif name.lower() == "algebra":
                continue
            elif is_general(scope.facts[name := scope.fact_called(name)]):
                made = replace(made, general=(*made.general, GeneralUse(name, choices)))
            else:
                fact, own = scope.facts[name]._cited(), getattr(scope.facts[name], "notation", {})
                values = tuple(_value(x, scope, own) for x in choices)
                fact.at(dict(values))  # This refuses a symbol that the fact does not have.
                made = replace(made, uses=(*made.uses, Use(name, fact, values)))
        return made

    def shown(self, by: Justification, scope: Scope) -> Iterator[Reason]:
        """Name only the facts of which an instance was used."""
        used = frozenset().union(*(cited.assumptions for cited in by.citations))
        named = [use for use in self.uses + self.served if use.name]
        named.sort(key=lambda use: use.choices is None)  # The others only meet its premises.
        for use in dict.fromkeys(use for use in named if use.fact.assumptions <= used):
            reason = scope.reason(use.name)
            at = ", ".join(filter(None, (put(x, value) for x, value in use.values)))
            yield reason._replace(values=at if use.choices is None else use.choices)
        if isinstance(by.move, moves.Move):  # The search tries no other move unasked.
            yield Reason(self.move_words or MOVES["induction"][1].format(tex(by.move.symbol)))


def put(old: Basic, new: Basic, line: Basic = sympy.S.Zero) -> str:
    """Say what is put for `old`. An equation would mislead if `old` has a sense here too."""
    if tex(old) == tex(new):
        return ""
    is_taken = Basic(new, line).has(old.func if isinstance(old, AppliedUndef) else old)
    return f"${tex(new)}$ for ${tex(old)}$" if is_taken else f"${tex(old)} = {tex(new)}$"


def is_general(fact: object) -> bool:
    """Whether it is for every table, or has premises."""
    return bool(getattr(fact, "tables", ()) or getattr(fact, "premises", ()))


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


def _value(text: str, scope: Scope, own: Mapping[str, Any] = {}) -> tuple[Basic, Basic]:
    """A theory's statement names its variables in its `own` notation."""
    found = re.fullmatch(rf"({NAME})\s*=\s*(.+)", text)
    symbol = found and (own[found[1]] if found[1] in own else scope.thing(found[1]))
    if not found or not isinstance(symbol, sympy.Symbol):
        raise ValueError("in brackets after a name, give values to its variables, as in (x = 2)")
    return symbol, formula(found[2], scope)
