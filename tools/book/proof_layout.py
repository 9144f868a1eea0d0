"""Lay out a typed proof as nested boxes, which the page, the PDF and a live cell then draw.

`_static/proofs.css` and `tools/site/proofs.sty` say how each kind of box looks. This module is
shipped to the page.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from regretbook.check.display.data import ClaimData, PartData, ReasonData

from .formula_pieces import terms_of


class Box(NamedTuple):
    """A string among its `children` is plain text, except in a box of the kind "math"."""

    kind: str
    children: Sequence["Box | str"]
    fact: str = ""  # for a reason, the title of a theory's statement
    says: "Box | None" = None  # for a reason, the proof's own fact, claim or hypothesis


def proof(claim: ClaimData) -> Box:
    verdict = Box("verdict", list(_small(claim["verdict"])))
    return Box("whole", [*_nested(claim["proof"], 0), verdict])


def _nested(parts: Sequence[PartData], depth: int) -> Iterator[Box]:
    for is_deeper, some in groupby(parts, key=lambda part: part["depth"] > depth):
        if is_deeper:
            yield Box("nest", list(_nested(list(some), depth + 1)))
        else:
            yield from (_chain(part) if part["lines"] else _sentence(part) for part in some)


def _sentence(part: PartData) -> Box:
    label: list[Box | str] = [Box("label", [part["label"]]), " "] if part["label"] else []
    by = [x for reasons in part["reasons"] for x in (" By ", *_reasons(reasons), ".")]
    return Box("sentence", [*label, *large(part["words"]), *by])


def _chain(part: PartData) -> Box:
    before, steps = part["first"], []
    for line, reasons in zip(part["lines"], part["reasons"], strict=True):
        relation = Box("relation", [Box("math", [line["relation"]])])
        right = Box("right", formula(line["formula"], before))
        steps.append(Box("step", [relation, right, Box("why", list(_reasons(reasons)))]))
        before = line["formula"]
    return Box("chain", [Box("left", formula(part["first"])), Box("steps", steps)])


def _reasons(reasons: Sequence[ReasonData]) -> Iterator[Box | str]:
    for i, reason in enumerate(reasons):
        yield from ["; "] * bool(i)
        if reason["fact"] or reason["statement"]:
            says = Box("sentence", list(large(reason["statement"])))
            yield Box("reason", [reason["words"]], reason["fact"], None if reason["fact"] else says)
        else:
            yield from _small(reason["words"])
        yield from _small(reason["values"] and f", with {reason['values']}")


def formula(tex: str, before: str = "", end: str = "") -> list[Box]:
    """`end` is punctuation, which must not start a line."""
    terms = terms_of(tex, before)
    boxes = []
    for term in terms:
        runs = []
        for run in term:
            pieces: list[Box | str] = []
            for piece in run:
                math = Box("math", [rf"\displaystyle {piece.tex}"])
                pieces.append(Box("changed", [math]) if piece.is_changed else math)
            runs.append(Box("run", pieces + [end] * (bool(end) and run is terms[-1][-1])))
        boxes.append(Box("term", runs))
    return boxes


def large(words: str) -> Iterator[Box | str]:
    """Read text with $TeX$, whose formulas are as large as a display's, and may break."""
    for text, tex, end in _in_threes(words):
        yield from filter(None, [text])
        yield from formula(tex, end=end) if tex else ()


def _small(words: str) -> Iterator[Box | str]:
    for text, tex, end in _in_threes(words):
        yield from filter(None, [text, tex and Box("math", [tex]), end])


def _in_threes(words: str) -> Iterator[tuple[str, str, str]]:
    """Yield each stretch of text, with the formula and the punctuation that follow it."""
    parts = [*re.split(r"\$([^$]+)\$([.,;]?)", words), "", ""]
    return zip(parts[::3], parts[1::3], parts[2::3], strict=True)
