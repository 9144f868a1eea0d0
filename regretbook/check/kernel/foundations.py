"""What lies beneath a claim: what it cites, what the proofs of those cite, and so on."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, Protocol

from sympy import Basic, Symbol

from .rules import Assumption, Lemma


class Stated(Protocol):
    """A statement of a theory. A lemma `uses` others, and a fact has None there."""

    name: str
    statement: Basic
    for_all: tuple[Symbol, ...]
    tables: tuple[Any, ...]
    theory: Any
    uses: tuple["Stated", ...] | None
    _lemma: Lemma


class Foundations:
    """All that `cited` leads to: a reader's `own` facts, and those `stated` by a theory."""

    def __init__(self, cited: Iterable[Assumption | Stated]):
        self.own: set[Assumption] = set()
        self.stated: set[Stated] = set()
        waiting = list(cited)
        while waiting:
            each = waiting.pop()
            if not isinstance(each, Assumption):
                waiting += () if each in self.stated else each.uses or ()
                self.stated.add(each)
            elif each.source is not None:
                waiting.append(each.source)
            elif each not in self.own:
                self.own.add(each)
                waiting += each.proved_from or ()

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
        theory = max((fact.theory for fact in facts), key=lambda each: len(each.lineage))
        counted = f"{len(facts)} facts about {theory.subject}"
        return [*(fact.name for fact in self.own_facts), counted]

    def require_distinct_names(self) -> None:
        """`rests_on` would hide one of two facts with the same name."""
        names = Counter([*(x.name for x in self.own), *(x.name for x in self.stated)])
        if twice := [name for name in names if names[name] > 1]:
            raise ValueError(f"two different facts are both called '{min(twice)}'")


def with_proofs(lemma: Stated, proofs: Mapping[Stated, Lemma]) -> Lemma:
    """Return `lemma`, resting on `proofs` in place of the book's proofs of those statements."""

    def grounds(each: Stated) -> Iterator[Assumption]:
        if each in proofs:
            yield from proofs[each].assumptions
        elif proofs.keys() & Foundations([each]).stated:
            for used in each.uses or ():
                yield from grounds(used)
        else:
            yield from each._lemma.assumptions

    return replace(lemma._lemma, assumptions=frozenset(grounds(lemma)))


def _by_name(fact: Assumption | Stated) -> tuple[str, str]:
    return fact.name.lower(), fact.name
