"""The structure of a typed proof: its claims, cases and chains, each indented under its own."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, cast

from sympy import Basic, Sum, Symbol
from sympy.core.function import AppliedUndef

from ..language.averages import Average
from ..language.expressions import Named, entries_of
from ..language.terms import sign_of
from .data import PartData, ReasonData
from .typeset import TEX_SPECIALS, Statement, markdown, tex

GOAL = "To show."


class Reason(NamedTuple):
    """One item of a `by`, or a comment. All but `fact` are text with $TeX$."""

    words: str
    fact: str = ""  # its name, if it is a theory's statement
    statement: str = ""  # what it says, if it is the text's own fact, claim or hypothesis
    values: str = ""  # those that were chosen for its variables
    is_comment: bool = False

    def __str__(self) -> str:
        return self.words + f", with {self.values}" * bool(self.values)


class Part(NamedTuple):
    depth: int
    label: str = ""  # such as "Case"
    words: str = ""  # text with $TeX$
    chain: Statement | None = None
    reasons: tuple[tuple[Reason, ...], ...] = ()  # for each line of the chain, or for a lone `by`


class Outline(NamedTuple):
    parts: tuple[Part, ...]
    hypotheses: tuple[str, ...]  # those that the verdict repeats, as text with $TeX$


class Declared(Statement):
    """Formulas, with the declarations that they need. It goes without saying that indices are
    integers, and that the other symbols are real."""

    def _symbols(self) -> list[Symbol]:
        numbers = set(_as_numbers(self._first))
        return [x for x in super()._symbols() if sign_of(x) or (x.is_integer and x in numbers)]


def _as_numbers(formula: Basic) -> Iterator[Basic]:
    """Yield the symbols and tables that stand outside any table's places and any sum's limits."""
    if isinstance(formula, AppliedUndef):
        yield entries_of(formula)
    elif isinstance(formula, Named):
        yield from _as_numbers(formula.unfold())
    elif isinstance(formula, Sum):
        yield from set(_as_numbers(formula.function)) - set(formula.variables)
    elif isinstance(formula, Average):
        yield from set(_as_numbers(formula.args[0])) - {formula.args[1]}
    elif isinstance(formula, Symbol):
        yield formula
    else:
        yield from (x for part in formula.args for x in _as_numbers(part))


def as_sentence(comment: str) -> str:
    return comment[:1].upper() + comment[1:] + "." * (comment[-1:] not in ".:?!")


def as_data(parts: Sequence[Part]) -> Iterator[PartData]:
    for part in _run_in(parts):
        data = part.chain._data() if part.chain else None
        first, lines = (data["first"], data["lines"]) if data else ("", [])
        reasons = [[cast(ReasonData, x._asdict()) for x in line] for line in part.reasons]
        yield PartData(
            depth=part.depth,
            label=part.label,
            words=part.words,
            first=first,
            lines=lines,
            given=list(map(tex, part.chain._given if part.chain else ())),
            reasons=reasons,
        )


def _run_in(parts: Sequence[Part]) -> list[Part]:
    """A lone `by` goes on the line of its heading, and its comments go before it."""
    joined: list[Part] = []
    for part in parts:
        if part.reasons and not part.chain:
            cited = tuple(x for x in part.reasons[0] if not x.is_comment) or (Reason("algebra"),)
            said = [as_sentence(x.words) for x in part.reasons[0] if x.is_comment]
            if joined and _leads_into(joined[-1], part):
                part = joined.pop()
            part = part._replace(words=" ".join([part.words, *said]).strip(), reasons=(cited,))
        joined.append(part)
    return joined


def _leads_into(above: Part, by: Part) -> bool:
    is_heading = above.label not in ("", GOAL)
    return not (above.chain or above.reasons) and above.depth + is_heading == by.depth


def as_markdown(parts: Sequence[Part], verdict: str) -> str:
    text, above = "", 0
    for part in [*_run_in(parts), Part(0, words=verdict)]:
        if chain := part.chain:  # Markdown finds a display in a quotation only on one line.
            line = f"$${' '.join(chain._derivation(chain._data()).split())}$$"
        else:
            by = (f" By {'; '.join(map(str, cited))}." for cited in part.reasons)
            words = re.sub(r"\$[^$]+\$", _without_tags, part.words + "".join(by))
            line = f"**{part.label}** " * bool(part.label) + markdown(words)
        text += f"\n{'>' * min(part.depth, above)}\n{'> ' * part.depth}{line.strip()}"
        above = part.depth
    return text.lstrip()


def _without_tags(formula: re.Match[str]) -> str:
    """Markdown would take < and > for HTML."""
    return re.sub("([<>]) ?", lambda sign: TEX_SPECIALS[sign[1]], formula[0])
