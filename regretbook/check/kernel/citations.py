"""What a reader can do with a claim or a fact: put formulas in it, average it, and sum it."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import sympy
from sympy import Basic, Symbol

from ..arithmetic.context import Context
from ..language.averages import Law
from ..language.errors import NotProved
from ..language.expressions import exact
from ..language.terms import conjuncts
from .foundations import Foundations
from .rules import Assumption, At, Lemma, Rule, Throughout, Values, fixed_by


class Citable:
    """Something to pass as `by=`."""

    def _cited(self) -> "Citation":
        raise NotImplementedError

    @property
    def rests_on(self) -> frozenset[str]:
        """The names of the facts beneath it that are taken on trust, through every lemma."""
        return frozenset(fact.name for fact in Foundations(self._cited().assumptions).trusted)

    def at(self, values: Mapping[Symbol, Any]) -> "Citation":
        """Put `values` in place of some of its symbols, all at once."""
        if not isinstance(values, Mapping):
            raise TypeError(f"at takes a dictionary such as {{k: 1}}, got {values!r}")
        cited, formulas = self._cited(), {s: exact(value) for s, value in values.items()}
        return cited.through(At(cited.rule, formulas), list(formulas), list(formulas.values()))

    def averaged(self, law: Law, *parameters: Any) -> "Citation":
        """Take `law(side, *parameters)` of both sides. It must hold wherever the law may fall."""
        if not isinstance(law, Law):
            raise TypeError(f"expected a law made by check.average, got {law!r}")
        return self._throughout(law.over, exact(law(0, *parameters)))

    def summed(self, index: Symbol, first: Any, last: Any) -> "Citation":
        """Sum both sides over `index`. It must hold from `first` to `last`."""
        limits = sympy.Tuple(index, exact(first), exact(last))
        if limits.has(sympy.oo, -sympy.oo):
            raise ValueError("a claim can be summed over a finite range only")
        return self._throughout(index, Basic.__new__(sympy.Sum, sympy.S.Zero, limits))

    def _throughout(self, symbol: Symbol, whole: Basic) -> "Citation":
        cited = self._cited()
        return cited.through(Throughout(cited.rule, symbol, whole), [symbol], [whole])


@dataclass(frozen=True, repr=False)
class Citation(Citable):
    """One use of a claim or a fact. Only a fact, or its proof, has a `name`."""

    rule: Rule
    general: frozenset[Symbol]
    assumptions: frozenset[Assumption]
    name: str

    @classmethod
    def of(cls, lemma: Lemma, name: str = "") -> "Citation":
        return cls(lemma, frozenset(lemma.values), lemma.assumptions, name)

    def __repr__(self) -> str:
        return f"<a use of {self.name or 'a claim'}>"

    def _cited(self) -> "Citation":
        return self

    def added_to(self, context: Context, values: Values) -> Context:
        """Prove its provisos in `context`, and return what is then known."""
        instance = self.rule.instance(context, values)
        if self.assumptions:
            return context.assuming(*conjuncts(instance))
        return context.knowing(instance)

    def through(self, rule: Rule, old: list[Symbol], new: list[Basic]) -> "Citation":
        """The rule is sound without these tests. They tell a reader that it would do nothing."""
        fixed = fixed_by(self.assumptions)
        for symbol in old:
            if symbol in fixed:
                holder = min(a.name for a in self.assumptions if symbol in fixed_by([a]))
                raise ValueError(f"{symbol} is held fixed by '{holder}': it is not in its for_all")
            if symbol not in self.general:
                names = ", ".join(sorted(map(str, self.general))) or "none"
                what = self.name or "the claim"
                raise ValueError(f"{symbol!r} is not a symbol of {what}, which has {names}")
        general = self.general.difference(old).union(*(f.free_symbols - fixed for f in new))
        return Citation(rule, general, self.assumptions, self.name)


def with_those_that_apply(context: Context, lemmas: Iterable[Citation], values: Values) -> Context:
    for cited in lemmas:
        with suppress(NotProved):
            context = cited.added_to(context, values)
    return context
