"""A claim as JSON. Its Markdown and TeX are made from this, and the book's tools read it."""

from typing import TypedDict

MIME_TYPE = "application/vnd.regretbook.claim+json"


class LineData(TypedDict):
    relation: str  # TeX, as is the formula
    formula: str
    reason: str  # text with $TeX$


class ClaimData(TypedDict):
    is_proved: bool
    first: str  # TeX
    lines: list[LineData]
    hypotheses: list[str]  # text with $TeX$, declarations included
    proves: str  # the name of a fact or a lemma, if it is the proof of one
    cites: list[str]
    rests_on: list[str]  # the facts beneath all that it cites
