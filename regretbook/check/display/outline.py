"""The structure of a typed proof: its claims, cases and chains, each indented under its own."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .data import PartData
from .typeset import TEX_SPECIALS, Statement, markdown


class Reason(NamedTuple):
    """One item of a `by`, or a comment. All but `fact` are text with $TeX$."""

    words: str
    fact: str = ""  # its name, if it is a theory's statement
    statement: str = ""  # what it says, if it is the text's own fact, claim or hypothesis
    values: str = ""  # those that were chosen for its variables

    def __str__(self) -> str:
        return self.words + f", with {self.values}" * bool(self.values)


class Part(NamedTuple):
    depth: int
    label: str = ""  # such as "Case"
    words: str = ""  # text with $TeX$
    chain: Statement | None = None
    reasons: tuple[tuple[Reason, ...], ...] = ()  # for each line of the chain, or for a lone `by`


def as_data(parts: Sequence[Part]) -> Iterator[PartData]:
    for part in parts:
        data = part.chain._data() if part.chain else None
        first, lines = (data["first"], data["lines"]) if data else ("", [])
        yield PartData(
            depth=part.depth, label=part.label, words=_words(part), first=first, lines=lines
        )


def as_markdown(parts: Sequence[Part]) -> str:
    text, above = "", 0
    for part in parts:
        if chain := part.chain:  # Markdown finds a display in a quotation only on one line.
            line = f"$${' '.join(chain._derivation(chain._data()).split())}$$"
        else:
            words = re.sub(r"\$[^$]+\$", _without_tags, _words(part))
            line = f"**{part.label}** " * bool(part.label) + markdown(words)
        text += f"\n{'>' * min(part.depth, above)}\n{'> ' * part.depth}{line.strip()}"
        above = part.depth
    return text


def _words(part: Part) -> str:
    if part.chain or not part.reasons:
        return part.words
    return f"By {'; '.join(map(str, part.reasons[0])) or 'algebra'}."


def _without_tags(formula: re.Match[str]) -> str:
    """Markdown would take < and > for HTML."""
    return re.sub("([<>]) ?", lambda sign: TEX_SPECIALS[sign[1]], formula[0])
