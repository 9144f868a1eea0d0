"""A theory: facts about its own symbols and tables, and the lemmas that follow from them."""

import pkgutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, cast

from sympy import Basic, Symbol
from sympy.core.function import UndefinedFunction

from ... import symbols
from .. import search
from ..arithmetic.context import Context
from ..display.typeset import Line
from ..kernel.foundations import Foundations, with_proofs
from ..kernel.rules import Assumption, Lemma
from ..language.averages import Law
from ..language.expressions import Named, Notation
from .blocks import noted
from .claims import Claim
from .facts import Fact, parts_of_fact, relation_of, require_sound_foundations


@dataclass(eq=False)
class Theory:
    """The statements about one `subject`, in order. It is the `THEORY` of the module `home`."""

    subject: str
    home: str
    statements: dict[str, "Stated"] = field(default_factory=dict, repr=False)
    shorthand: dict[str, Callable[..., Any]] = field(default_factory=dict, repr=False)

    @property
    def names(self) -> dict[str, Any]:
        """What a typed proof may use: statements and notation from `home`, and the `shorthand`."""
        names = {}
        for name, thing in (vars(symbols) | vars(pkgutil.resolve_name(self.home))).items():
            is_named = isinstance(thing, type) and issubclass(thing, Named)
            if is_named or isinstance(thing, Basic | Stated | UndefinedFunction | Law | Notation):
                names[name] = thing
        return names | {name: Notation(write) for name, write in self.shorthand.items()}

    @property
    def facts(self) -> list["Stated"]:
        return [statement for statement in self.statements.values() if statement.uses is None]

    def fact(
        self, name: str, statement: Any, for_all: Iterable[Symbol] = (), given: Iterable[Any] = ()
    ) -> "Stated":
        """State a definition or a cited result, which is taken on trust."""
        return self._added(Stated(*parts_of_fact(name, statement, for_all, given), self, None))

    def lemma(
        self,
        name: str,
        statement: Any,
        for_all: Iterable[Symbol] = (),
        given: Iterable[Any] = (),
        *,
        uses: Iterable["Stated"],
    ) -> "Stated":
        """State what a chapter proves. Its proof there must cite just the statements in `uses`."""
        parts = parts_of_fact(name, statement, for_all, given)
        return self._added(Stated(*parts, self, tuple(uses)))

    def _added(self, statement: "Stated") -> "Stated":
        if self.statements.setdefault(statement.name, statement) is not statement:
            raise ValueError(f"two different facts are both called '{statement.name}'")
        return statement


@dataclass(frozen=True, repr=False, eq=False)
class Stated(Fact):
    """A fact of a theory or, if it `uses` other statements, a lemma."""

    theory: Theory
    uses: tuple["Stated", ...] | None

    __eq__, __hash__ = object.__eq__, object.__hash__

    def __reduce__(self) -> tuple[Any, ...]:
        return _statement_of, (self.theory.home, self.name)

    @cached_property
    def _lemma(self) -> Lemma:
        return self._assumed(source=self)

    @property
    def beneath(self) -> Foundations:
        """Itself, and all that it leads to. Nothing is parsed for this, so it is quick."""
        return Foundations([cast(Any, self)])

    def may_cite(self, other: Any) -> bool:
        """The book's order keeps out circles."""
        every = list(self.theory.statements.values())
        is_later = any(other is later for later in every[every.index(self) :])
        return not is_later or (other.uses is None) != (self.uses is None)

    def _accept(self, grounds: frozenset[Assumption]) -> None:
        """A reader's proof changes nothing in the book."""
        beneath = Foundations(grounds).stated
        for later in self.theory.statements.values():
            if later in beneath and not self.may_cite(later):
                raise ValueError(
                    f"'{later.name}' comes after '{self.name}', so it cannot be used to prove it"
                )

    def _as_its_proof(self, claim: Claim) -> Claim:
        return replace(claim, _proves=self.name, _stated=self)

    def using(self, *proofs: Claim) -> Claim:
        """Return this lemma, with your `proofs` of some lemmas beneath it in place of the book's.

        A definition that only those lemmas cite is left open, so your proofs may cite another.
        """
        beneath = self.beneath.stated - {self}
        replaced = {}
        for proof in proofs:
            if not (isinstance(proof, Claim) and proof._proves):
                raise TypeError(f"using takes what a lemma's proved(...) returns, got {proof!r}")
            if proof._stated not in beneath:
                raise ValueError(
                    f"'{self.name}' does not rest on this '{proof._proves}': leave that proof out"
                )
            replaced[proof._stated] = proof._lemma
        lemma = with_proofs(cast(Any, self), replaced)
        opened = [
            x
            for x in self.beneath.stated - replaced.keys()
            if replaced.keys() & Foundations([x]).stated
        ]
        require_sound_foundations(lemma.assumptions, Context(search, lemma.hypotheses), opened)
        goal = self.statement
        lines = (Line(relation_of(goal), goal.rhs, ""),)
        claim = Claim(goal.lhs, lines, self.given, None, self._as_written, lemma)
        return noted(self._as_its_proof(claim))


def _statement_of(home: str, name: str) -> Stated:
    statement: Stated = pkgutil.resolve_name(f"{home}:THEORY").statements[name]
    return statement
