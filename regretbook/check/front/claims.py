"""A proved claim."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sympy import Symbol

from ..display.data import ClaimData
from ..display.outline import Outline, as_data, as_markdown
from ..display.typeset import Statement
from ..kernel.citations import Citable, Citation
from ..kernel.foundations import Foundations
from ..kernel.rules import Lemma, fixed_by
from ..language.terms import Table, Variable, shape, sign_of, subterms


@dataclass(frozen=True, repr=False)
class Claim(Statement, Citable):
    """A proved claim. It displays as mathematics, and can serve a later check as a lemma."""

    _lemma: Lemma
    _moves_found: tuple[str, ...] = ()
    _proves: str = ""  # the name of a fact
    _stated: Any = None  # that fact, if it is a theory's
    _outline: Outline | None = None  # if its proof was typed

    def _cited(self) -> Citation:
        return Citation.of(self._lemma, self._proves)

    def _symbols(self) -> list[Symbol]:
        """What the facts declare of their tables, fixed symbols and indices is said with them."""
        if not (assumptions := self._lemma.assumptions):
            return super()._symbols()
        terms = list(subterms(*(term for each in assumptions for term in each.statement)))
        tables = {head.declared for head, _ in map(shape, terms) if isinstance(head, Table)}
        indices = {x.declared for x in terms if isinstance(x, Variable) and not sign_of(x.declared)}
        mine = [s for s in super()._symbols() if s not in tables | indices | fixed_by(assumptions)]
        return [symbol for symbol in mine if symbol.is_integer or sign_of(symbol)]

    def _data(self) -> ClaimData:
        data, cited = super()._data(), {assumption.name for assumption in self._lemma.assumptions}
        data["proves"], data["cites"] = self._proves, sorted(cited)
        data["rests_on"] = sorted(self.rests_on)
        if self._outline:
            data["proof"] = list(as_data(self._outline.parts))
            data["hypotheses"] = list(self._outline.hypotheses)
            data["verdict"] = self._closing(self._outline)
        return data

    def _repr_markdown_(self) -> str:
        if self._outline:
            return as_markdown(self._outline.parts, self._closing(self._outline))
        return super()._repr_markdown_()

    def _closing(self, outline: Outline) -> str:
        """A typed proof shows what it cites, so its verdict does not."""
        name, given = f" “{self._proves}”" * bool(self._proves), "; ".join(outline.hypotheses)
        found = f" Found: {'; '.join(self._moves_found)}." * bool(self._moves_found)
        verdict = f"✓ Proved{name}{given and (', given ' if name else ' for ')}{given}.{found}"
        if self._stated is None:
            return verdict
        own = "; ".join(x.name for x in Foundations(self._lemma.assumptions).own_facts)
        return verdict + (f" Rests on what was assumed: {own}." if own else r" $\square$")

    def _notes(self, *, brief: bool) -> list[str]:
        """The `brief` notes leave out each fact that stands beside a line."""
        cited = {assumption.name for assumption in self._lemma.assumptions}
        named = {name for line in self._lines for name in line.facts if brief} & cited
        others = sorted(cited - named, key=str.lower)
        beneath = Foundations(self._lemma.assumptions)
        proves = "Cited later as" if brief and not beneath.own else "Proves"
        notes: dict[str, Sequence[str]] = {
            "Found": self._moves_found,
            proves: [self._proves] if self._proves else [],
        }
        if cited == self.rests_on:
            notes["Also rests on" if named else "Rests on"] = others
        else:
            notes["Also cites" if named else "Cites"] = others
            notes["Rests on"] = beneath.listed(brief=brief)
        return [f"{title}: {'; '.join(items)}" for title, items in notes.items() if items]
