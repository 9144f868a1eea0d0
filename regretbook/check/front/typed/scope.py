"""What the names in a typed proof stand for."""

import difflib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import sympy
from sympy import Basic, Symbol
from sympy.core.function import AppliedUndef

from ...display.outline import Reason
from ...kernel.citations import Citable
from ...language.averages import Average
from .grammar import WORDS

CONSTANTS = {"e": sympy.E, "pi": sympy.pi, "oo": sympy.oo, "infinity": sympy.oo}
MOST_LISTED = 25  # A theory has too many names to list.
USUAL = {
    **dict.fromkeys(["E", "Pr"], "it comes with the first random quantity, as in: let X random"),
    "Var": "write E(X^2) - E(X)^2",
}
RESERVED = {
    *WORDS,
    *"algebra assuming by with let fact given show claim case induct base step otherwise".split(),
}


@dataclass
class Scope:
    """Formulas and facts have names apart, so a table and its definition may share one."""

    things: dict[str, Any] = field(default_factory=dict)  # formulas, and functions that make them
    facts: dict[str, Citable] = field(default_factory=dict)
    places: dict[str, int] = field(default_factory=dict)  # of each table, as it was first used
    reasons: dict[str, Reason] = field(default_factory=dict)  # how the text's own facts are shown
    standing: tuple[str, ...] = ()  # the facts that are tried without being cited
    unwritten: tuple[Symbol, ...] = ()  # the places that a theory's notation fills in
    ranges: dict[str, list[Any]] = field(default_factory=dict)  # the usual ones of a theory's sums
    suggested: Callable[[Any], bool] = bool  # whether a failure may point to this fact
    referee: Any = None  # It judges each step, if the text answers a set task.

    def inner(self, **things: Any) -> "Scope":
        return replace(
            self, things=self.things | things, facts=dict(self.facts), reasons=dict(self.reasons)
        )

    def declare(self, name: str, thing: Any) -> None:
        known = self.facts if isinstance(thing, Citable) else self.things
        if name.lower() in RESERVED:
            raise ValueError(f"{name} is a keyword, so it cannot be a name")
        if name in self.facts and name not in self.reasons and known is self.facts:
            # A theory has too many statements for a reader to keep clear of their names.
            self.standing = tuple(other for other in self.standing if other != name)
        elif name in known:
            raise ValueError(f"{name} already has a meaning: choose another name")
        known[name] = thing

    def thing(self, name: str) -> Any:
        if name in self.things or name in CONSTANTS:
            return self.things.get(name, CONSTANTS.get(name))
        if name.lower() in RESERVED:
            raise ValueError(f"{name} cannot stand here, in a formula")
        if all(letter in self.things for letter in name):
            raise ValueError(f"{name} is not declared: for a product, write {'*'.join(name)}")
        advice = USUAL.get(name) or _nearest(name, self.things)
        if (table := name.rpartition("_")[0]) in self.places:
            advice = advice or f"a subscript goes in the brackets, as in {table}(…)"
        if self.referee and not advice and len(self.things) <= MOST_LISTED:
            advice = f"the names here are {', '.join(x for x in self.things if x != 'omega')}"
        advice = advice or f"declare it, as in: let {name} real"
        raise ValueError(f"{name} is not declared; {advice}")

    def fact_called(self, name: str) -> str:
        alike = [known for known in self.facts if known.lower() == name.lower()]
        if name in self.facts or len(alike) == 1:
            return name if name in self.facts else alike[0]
        advice = _nearest(name, self.facts) or "after by come the names of facts and claims"
        if self.referee:
            raise ValueError(f"{name} is not among the facts that you may cite; {advice}")
        raise ValueError(f"no fact here is called {name}; {advice}")

    def reason(self, name: str) -> Reason:
        title = self.facts[name]._cited().name
        return self.reasons.get(name) or Reason(title, fact=title)

    def spare_places(self, formula: Basic) -> int:
        """Count the places that an entry, or an average's law, has beyond its table's usual."""
        entry = formula.args[-1] if isinstance(formula, Average) else formula
        if not isinstance(entry, AppliedUndef):
            return 0
        return len(entry.args) - self.places.setdefault(entry.name, len(entry.args))


def _nearest(name: str, names: Iterable[str]) -> str:
    by_lower = {known.lower(): known for known in names}
    close = difflib.get_close_matches(name.lower(), by_lower, n=1, cutoff=0.7)
    return f"did you mean {by_lower[close[0]]}?" if close else ""
