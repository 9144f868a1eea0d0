"""The structure of a typed proof: its claims, cases and chains, each indented under its own."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .data import PartData
from .typeset import TEX_SPECIALS, Statement, markdown


class Part(NamedTuple):
    depth: int
    label: str = ""  # such as "Case"
    words: str = ""  # text with $TeX$
    chain: Statement | None = None


def as_data(parts: Sequence[Part]) -> Iterator[PartData]:
    for depth, label, words, chain in parts:
        data = chain._data() if chain else None
        first, lines = (data["first"], data["lines"]) if data else ("", [])
        yield PartData(depth=depth, label=label, words=words, first=first, lines=lines)


def as_markdown(parts: Sequence[Part]) -> str:
    text, above = "", 0
    for depth, label, words, chain in parts:
        if chain:  # Markdown finds a display inside a quotation only if it is on one line.
            line = f"$${' '.join(chain._derivation(chain._data()).split())}$$"
        else:
            line = f"**{label}** " * bool(label) + markdown(re.sub("([<>]) ?", _spelled_out, words))
        text += f"\n{'>' * min(depth, above)}\n{'> ' * depth}{line.strip()}"
        above = depth
    return text


def _spelled_out(sign: re.Match[str]) -> str:
    """These stand only in formulas, where Markdown would take them for HTML."""
    return TEX_SPECIALS[sign[1]]
