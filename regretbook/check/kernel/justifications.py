"""What `by=` holds: lemmas to use, and at most one move or one split into cases."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from sympy import Basic, Symbol

from .citations import Citable, Citation
from .moves import Move
from .rules import Assumption


@dataclass(frozen=True)
class Cases:
    branches: tuple[tuple[Basic, "Justification"], ...]


@dataclass(frozen=True)
class Termwise:
    indices: tuple[Symbol, ...]
    by: "Justification"
    pair: Any = None  # the two terms, if a search has chosen them


Aid = Citable | Move | Cases | Termwise
Aids = Aid | Sequence[Aid]


@dataclass(frozen=True)
class Justification:
    lemmas: tuple[Citation, ...] = ()
    move: Move | Cases | None = None
    termwise: tuple[Termwise, ...] = ()

    @classmethod
    def of(cls, by: Any) -> "Justification":
        if isinstance(by, Justification):
            return by
        aids = list(by) if isinstance(by, list | tuple) else [by]
        lemmas = [aid._cited() for aid in aids if isinstance(aid, Citable)]
        moves = [aid for aid in aids if isinstance(aid, Move | Cases)]
        termwise = [aid for aid in aids if isinstance(aid, Termwise)]
        if len(moves) > 1 or not all(isinstance(aid, Aid) for aid in aids):
            raise TypeError(f"by= takes proved claims, facts and at most one move, got {by!r}")
        return cls(tuple(lemmas), moves[0] if moves else None, tuple(termwise))

    @property
    def citations(self) -> list[Citation]:
        """The lemmas, and those for each case and each term."""
        branches = self.move.branches if isinstance(self.move, Cases) else ()
        inner = [
            *(each.by for each in self.termwise),
            *(by for _, by in branches),
        ]
        return [
            *self.lemmas,
            *(cited for by in inner for cited in by.citations),
        ]


def assumptions_of(justifications: Iterable[Justification]) -> frozenset[Assumption]:
    cited = (each for by in justifications for each in by.citations)
    return frozenset(a for each in cited for a in each.assumptions)
