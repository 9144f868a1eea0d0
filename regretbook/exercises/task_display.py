"""Show a task: what is given, the goal, the facts that may be cited, and how to type them."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from sympy import Basic, Ge, Gt, Piecewise, Sum, Symbol, preorder_traversal
from sympy.core.function import AppliedUndef

from ..check import chance
from ..check.display.outline import Declared
from ..check.display.typeset import markdown, tex
from ..check.front.typed import documents
from ..check.front.typed.proofs import Goal
from ..check.front.typed.reasons import is_general
from ..check.front.typed.scope import Scope
from ..check.language.averages import Average
from ..check.language.expressions import Named, symbols_of
from ..check.language.text import as_typed

SIGNS = {"positive": "> 0", "nonnegative": r"\ge 0", "negative": "< 0", "nonpositive": r"\le 0"}
ONLY_AN_INDEX = re.compile(r"integer \$[^<>]*?(?<!\\[gl]e [01])\$")  # That goes without saying.


def displayed(goal: Goal, definitions: Sequence[str], offered: Sequence[str], most: int) -> str:
    """Return Markdown."""
    scope = goal.scope
    own: list[Any] = [x for name in offered if not is_general(x := scope.facts[name])]
    whole = Basic(goal.statement, *goal.given, *(x for f in own for x in (f.statement, *f.given)))
    entries = _entries(whole)
    fixed = (x for fact in own for x in symbols_of([fact.statement]) if x not in fact.for_all)
    letters = Basic(*symbols_of([goal.statement]), *fixed)
    given = Declared(letters, (), goal.given, None, True)._hypotheses()
    given += (_declared(x) for x in entries if isinstance(x, AppliedUndef) and _sign(x))
    given = [x for x in given if not ONLY_AN_INDEX.fullmatch(x)]
    parts = [" ".join(map(markdown, definitions))]
    parts += f"**Goal**{', for ' * bool(given)}{'; '.join(given)}:", f"$${tex(goal.statement)}$$"
    if offered:
        says = (_sentence(scope.facts[name], scope) for name in offered)
        limit = f", at most {most} on a line" * (len(offered) > most)
        parts.append(f"**You may cite**{limit}:")
        parts.append("\n".join(f"- `{x}`: {words}" for x, words in zip(offered, says, strict=True)))
    if legend := list(_legend(whole, entries)):
        parts.append(f"**Type** {', '.join(legend)}.")
    return "\n\n".join(filter(None, parts))


def _sentence(fact: Any, scope: Scope) -> str:
    """Give a variable's sign, unless it is only the place of an entry, or a proviso says more."""
    walk, outside = preorder_traversal(Basic(fact.statement, *fact.given)), set()
    for part in walk:
        outside.add(part)
        if isinstance(part, AppliedUndef):
            walk.skip()
    groups: dict[str, list[str]] = {}
    unsaid = {c.lhs for c in fact.given if isinstance(c, Ge | Gt) and c.rhs.is_positive}
    unsaid |= set(chance.UNSAID)
    for x in (x for x in fact.for_all if x in outside and _sign(x) and x not in unsaid):
        groups.setdefault(_sign(x), []).append(tex(x))
    signs = [f"${', '.join(letters)}{sign}$" for sign, letters in groups.items()]
    return documents.sentence(fact, scope.unwritten, signs)


def _sign(x: Basic) -> str:
    if x.is_integer and x.is_positive:
        return r" \ge 1"
    return next((f" {sign}" for name, sign in SIGNS.items() if getattr(x, f"is_{name}")), "")


def _parts(formula: Basic) -> Iterator[Basic]:
    """Yield all that a reader sees of a formula, which leaves out laws and hidden places."""
    walk = preorder_traversal(formula)
    for part in walk:
        yield part
        if isinstance(part, Average):
            walk.skip()
            yield from _parts(part.args[0])
        elif isinstance(part, Named):
            walk.skip()
            yield from _parts(Basic(*part.args, part.definition(*part.args)))


def _entries(formula: Basic) -> list[Basic]:
    """Return the plainest use of each table, name and law, in order of appearance."""
    uses: dict[str, list[Basic]] = {}
    for part in _parts(formula):
        if isinstance(part, AppliedUndef | Named | Average):
            uses.setdefault(as_typed(part).partition("(")[0], []).append(part)
    hidden = {"E", "Pr", "E_k", "draw", "past", "parts"}
    return [min(x, key=_plainness) for name, x in uses.items() if name not in hidden]


def _plainness(entry: Basic) -> tuple[int, int]:
    """An entry such as w(s,s) would hide which place is which."""
    return len(entry.args) - len(set(entry.args)), len(as_typed(entry))


def _declared(entry: Basic) -> str:
    """Say what a table's declaration says of it, since a proof may use that without citing it."""
    return f"{'integer ' * bool(entry.is_integer)}${tex(entry)}{_sign(entry)}$"


def _legend(whole: Basic, entries: list[Basic]) -> Iterator[str]:
    parts = list(_parts(whole))
    letters = (x for x in parts if isinstance(x, Symbol) and x not in chance.UNSAID)
    for thing in dict.fromkeys([*entries, *letters]):
        typed, typeset = as_typed(thing).replace(", ", ",").replace("**", "^"), tex(thing)
        if typed != re.sub(r"\\(?:left|right|operatorname)|[{} ]", "", typeset):
            yield f"`{typed}` for ${typeset}$"
    if whole.has(chance.draw.table):
        yield "`really(Z(k))` for the value that a $Z_k$ really took, outside $\\mathbb{E}_k$"
    if any(as_typed(x).startswith("E_k(") for x in parts if isinstance(x, Average)):
        yield r"`E_k(…)` for $\mathbb{E}_k$"
    for total in [x for x in parts if isinstance(x, Sum)][:1]:
        index, first, last = map(as_typed, total.limits[-1])
        yield f"`sum(… for {index} in {first}..{last})` for a sum"
    if any(isinstance(x, Piecewise) for x in parts) and r"\mathbb{1}" in tex(whole):
        yield r"`indicator(…)` for $\mathbb{1}\{\ldots\}$"
