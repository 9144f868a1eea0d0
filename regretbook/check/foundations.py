"""What lies beneath a claim: what it cites, what the proofs of those cite, and so on."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, Protocol

from sympy import Basic, Symbol

from .rules import Assumption, Lemma


class Stated(Protocol):
    """A statement of a theory. A lemma `uses` others, and a fact has None there."""

    name: str
    statement: Basic
    for_all: tuple[Symbol, ...]
    theory: Any
    uses: tuple["Stated", ...] | None
    _lemma: Lemma


class Foundations:
    """All that `cited` leads to: a reader's `own` facts, and those `stated` by a theory."""

    def __init__(self, cited: Iterable[Assumption]):
        self.own: set[Assumption] = set()
        self.stated: set[Stated] = set()
        for assumption in cited:
            self._add(assumption)

    def _add(self, assumption: Assumption) -> None:
        if assumption.source is not None:
            self._add_stated(assumption.source)
        elif assumption not in self.own:
            self.own.add(assumption)
            for ground in assumption.proved_from or ():
                self._add(ground)

    def _add_stated(self, statement: Stated) -> None:
        if statement not in self.stated:
            self.stated.add(statement)
            for used in statement.uses or ():
                self._add_stated(used)

    @property
    def own_facts(self) -> list[Assumption]:
        """Those of her facts that she has not proved."""
        return sorted((x for x in self.own if x.proved_from is None), key=_by_name)

    @property
    def stated_facts(self) -> list[Stated]:
        return sorted((x for x in self.stated if x.uses is None), key=_by_name)

    @property
    def trusted(self) -> list[Assumption | Stated]:
        return sorted([*self.own_facts, *self.stated_facts], key=_by_name)

    def listed(self, *, brief: bool) -> list[str]:
        """Name what is trusted. A `brief` list counts a theory's facts, and names all of hers."""
        if not brief or len(facts := self.stated_facts) <= 3:
            return [fact.name for fact in self.trusted]
        counted = f"{len(facts)} facts about {facts[0].theory.subject}"
        return [*(fact.name for fact in self.own_facts), counted]

    def require_distinct_names(self) -> None:
        """`rests_on` would hide one of two facts with the same name."""
        names = Counter([*(x.name for x in self.own), *(x.name for x in self.stated)])
        if twice := [name for name in names if names[name] > 1]:
            raise ValueError(f"two different facts are both called '{min(twice)}'")


def _by_name(fact: Assumption | Stated) -> tuple[str, str]:
    return fact.name.lower(), fact.name
