"""A claim as JSON. Its Markdown and TeX are made from this, and the book's tools read it."""

from typing import NotRequired, TypedDict

MIME_TYPE = "application/vnd.regretbook.claim+json"


class LineData(TypedDict):
    relation: str  # TeX, as is the formula
    formula: str
    reason: str  # text with $TeX$


class ReasonData(TypedDict):
    """The fields of an `outline.Reason`."""

    words: str
    fact: str
    statement: str
    values: str
    is_comment: bool


class PartData(TypedDict):
    """One part of a typed proof: a heading and a sentence, or else a chain."""

    depth: int
    label: str
    words: str  # text with $TeX$
    first: str
    lines: list[LineData]
    given: list[str]  # the chain's hypotheses, as TeX
    reasons: list[list[ReasonData]]  # for each line, or for the sentence


class ClaimData(TypedDict):
    is_proved: bool
    first: str  # TeX
    lines: list[LineData]
    hypotheses: list[str]  # text with $TeX$, declarations included
    proves: str  # the name of a fact or a lemma, if it is the proof of one
    cites: list[str]
    rests_on: list[str]  # the facts beneath all that it cites
    proof: NotRequired[list[PartData]]  # if it was typed
    verdict: NotRequired[str]  # what follows that proof, as text with $TeX$
