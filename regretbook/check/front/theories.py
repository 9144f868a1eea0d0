"""A theory: facts about its own symbols and tables, and the lemmas that follow from them."""

import pkgutil
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, cast

from sympy import Basic, Symbol
from sympy.core.function import AppliedUndef, UndefinedFunction

from .. import search
from ..arithmetic.context import Context
from ..display.typeset import Line
from ..kernel.foundations import Foundations, with_proofs
from ..kernel.rules import Assumption, Lemma
from ..language.averages import Law
from ..language.caching import cached_property
from ..language.expressions import Named, Notation, table_of, unevaluated
from .blocks import noted
from .claims import Claim
from .facts import Fact, Premise, parts_of_fact, relation_of, require_sound_foundations
from .typed.declarations import NAME, declare, named, stated, with_tables
from .typed.lines import lines_of, split_at
from .typed.scope import Scope


@dataclass(eq=False)
class Theory:
    """The statements about one `subject`, in order. It is the `THEORY` of the module `home`.

    `unwritten` are the places that its notation fills in. A statement holds for all of those.
    `ranges` has each index that a sum may leave without its limits, with those limits.
    It may use the notation and the statements of its `parent`, and may give a name a new meaning.
    It may also use those of a `toolkit`, which builds on one of its ancestors and adds new names.
    It `replaces` those facts of its ancestors that its own would contradict.
    """

    subject: str
    home: str
    unwritten: tuple[Symbol, ...] = ()
    ranges: tuple[tuple[Any, ...], ...] = ()
    parent: "Theory | None" = None
    toolkit: "Theory | None" = None
    replaces: tuple["Stated", ...] = field(default=(), repr=False)
    names: dict[str, "Stated"] = field(default_factory=dict, repr=False)  # as a proof cites them
    _scope: Scope = field(default_factory=Scope, repr=False)

    def __post_init__(self) -> None:
        if self.parent:
            self._scope = self.parent.scope()
        if self.toolkit:
            self._borrow(self.toolkit)
        self._inherited = set(self.notation)
        self._scope.unwritten = self.unwritten = (*self.unwritten, *self._scope.unwritten)
        self._scope.ranges = self._scope.ranges | {x.name: ends for x, *ends in self.ranges}

    def _borrow(self, toolkit: "Theory") -> None:
        if not (self.parent and toolkit.parent and toolkit.parent in self.parent.lineage):
            raise ValueError(f"{toolkit.subject} must build on an ancestor of {self.subject}")
        ours, root = self._scope, toolkit.parent._scope
        added = {name: x for name, x in toolkit.notation.items() if root.things.get(name) != x}
        twice = [name for name, x in added.items() if ours.things.get(name, x) != x]
        if twice := twice + [name for name in toolkit.names if name in ours.facts]:
            both = f"{self.parent.subject} and {toolkit.subject}"
            raise ValueError(f"{both} give {twice[0]} different meanings")
        ours.things |= added
        ours.facts |= toolkit.names
        ours.standing += tuple(x for x in toolkit._scope.standing if x in toolkit.names)

    @property
    def lineage(self) -> list["Theory"]:
        """The theories that it builds on, the most general first, and then itself."""
        return [*(self.parent.lineage if self.parent else ()), *filter(None, [self.toolkit]), self]

    def scope(self) -> Scope:
        """Return all that a text may use, as a copy that it may add to."""
        return replace(self._scope.inner(), places={**self._scope.places})

    @property
    def statements(self) -> dict[str, "Stated"]:
        """The same as `names`, but by title."""
        return {statement.name: statement for statement in self.names.values()}

    @property
    def facts(self) -> list["Stated"]:
        return [statement for statement in self.names.values() if statement.uses is None]

    @property
    def notation(self) -> dict[str, Any]:
        return self._scope.things

    @property
    def standing(self) -> list["Stated"]:
        """The bookkeeping, which a typed proof need not cite."""
        return [self.names[name] for name in self._scope.standing if name in self.names]

    def declare(self, module: Mapping[str, Any], **shorthand: Any) -> None:
        """Let texts use a module's symbols, tables and formulas, and some `shorthand`."""
        for name, thing in module.items():
            is_named = isinstance(thing, type) and issubclass(thing, Named)
            is_notation = isinstance(thing, Basic | UndefinedFunction | Law | Notation)
            is_new = name not in self.notation or name in self._inherited
            if (is_named or is_notation) and name[0] != "_" and is_new:
                self.notation[name] = thing
                self._inherited.discard(name)
        self._inherited -= shorthand.keys()
        for name, thing in shorthand.items():
            self.notation[name] = thing if isinstance(thing, Basic) else Notation(thing)

    def state(self, text: str) -> None:
        """Read facts, which are trusted, and lemmas. Each has its title in a comment above it.

        After `by`, a lemma lists just the statements that its proof in the book rests on directly.
        What a `let` declares is for the statements of this text, and for their proofs.
        """
        local = Scope(unwritten=self.unwritten)
        for line in lines_of(text):
            with line.blamed(), unevaluated():
                if line.keyword == "let":
                    declare(line.rest, local)
                    continue
                if not (found := re.fullmatch(r"(standing )?(fact|lemma) (.+)", line.text)):
                    raise ValueError("a theory's line opens with let, fact, lemma or standing")
                name, rest = named(found[3], found[2])
                rest, cited = split_at("by", rest)
                if name in self.names or line.lead in self.statements:
                    raise ValueError(f"two different facts are both called '{line.lead}' or {name}")
                uses = tuple(self._scope.facts[x] for x in re.findall(NAME, cited or ""))
                made = self._read(line.lead, rest, {**local.things})
                made = replace(made, uses=cast(Any, uses) if found[2] == "lemma" else None)
                self.names[name] = self._scope.facts[name] = made
                others = (each for each in self._scope.standing if each != name)
                self._scope.standing = (*others, *[name] * bool(found[1]))

    def _read(self, title: str, text: str, local: dict[str, Any]) -> "Stated":
        scope = replace(self._scope.inner(**local), places={}) if local else self._scope
        text, *assumed = re.split(r"\s+assuming\s+", text)
        premises = tuple(
            Premise(*parts_of_fact(name, *stated(rest, scope)))
            for name, rest in (named(each, "assuming") for each in assumed)
        )
        (statement, for_all, given), names = with_tables(text, scope)
        whole = Basic(statement, *given, *(x for p in premises for x in (p.statement, *p.given)))
        tables = {entry.name: entry.func for entry in whole.atoms(AppliedUndef)}
        if absent := [*{*names} - tables.keys(), *(x for x in for_all if not whole.has(x))]:
            raise ValueError(f"it is for all {absent[0]}, which it does not mention")
        _, statement, _, provisos, written = parts_of_fact(title, statement, (), given)
        general = tuple(tables[name] for name in names), premises, local
        return Stated(title, statement, tuple(for_all), provisos, written, self, None, *general)


@dataclass(frozen=True, repr=False, eq=False)
class Stated(Fact):
    """A fact of a theory or, if it `uses` other statements, a lemma.

    A general one is for all of its `tables` that meet its `premises`.
    """

    theory: Theory
    uses: tuple["Stated", ...] | None
    tables: tuple[Any, ...]
    premises: tuple[Premise, ...]
    _local: dict[str, Any]

    __eq__, __hash__ = object.__eq__, object.__hash__

    def __reduce__(self) -> tuple[Any, ...]:
        return _statement_of, (self.theory.home, self.name)

    @cached_property
    def _lemma(self) -> Lemma:
        tables, premises = tuple(map(table_of, self.tables)), [x._lemma for x in self.premises]
        return self._assumed({"tables": tables, "premises": tuple(premises)}, source=self)

    @property
    def notation(self) -> dict[str, Any]:
        return self.theory.notation | self._local

    @property
    def beneath(self) -> Foundations:
        """Itself, and all that it leads to. Nothing is parsed for this, so it is quick."""
        return Foundations([cast(Any, self)])

    def _range(self, write: Callable[[Basic], str]) -> str:
        said = (f"; assuming {write(x.statement)}{x._range(write)}" for x in self.premises)
        return super()._range(write) + "".join(said)

    def _scope(self) -> Scope:
        """Nothing can be proved from itself or from what comes later, so neither is tried."""
        scope = self.theory.scope().inner(**self._local)
        standing = tuple(name for name in scope.standing if self.may_cite(scope.facts[name]))
        places = {name: n for name, n in scope.places.items() if name not in self._local}
        return replace(scope, places=places, standing=standing, suggested=self.may_cite)

    def may_cite(self, other: Any) -> bool:
        """The book's order keeps out circles."""
        every = list(self.theory.names.values())
        is_later = any(other is later for later in every[every.index(self) :])
        return not is_later or (other.uses is None) != (self.uses is None)

    def _accept(self, grounds: frozenset[Assumption]) -> None:
        """A reader's proof changes nothing in the book."""
        beneath = Foundations(grounds).stated
        for later in self.theory.names.values():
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
