"""Find one checked chain among a chapter's stored claims, typed or not."""

from collections.abc import Iterator
from typing import NamedTuple

from regretbook.check.display.data import ClaimData, LineData

from ..book.catalogue import Cell
from ..book.claims import proved_claims
from ..book.derivations import THEORIES
from .fragments import Unresolved, find, single

# The name by which a proof cites each title.
CITED_AS = {x.name: name for theory in THEORIES for name, x in theory.names.items()}


class Chain(NamedTuple):
    first: str
    lines: list[LineData]
    hypotheses: list[str]
    cited: list[set[str]]  # on each line

    def place(self, key: str) -> int:
        """Return the line that cites the fact `key`, or else the one with that fragment."""
        if citing := [i for i, names in enumerate(self.cited) if key in names]:
            return single(citing, f"step that cites {key}")
        return find(((_words(line), i) for i, line in enumerate(self.lines)), key, "step")


def chain_in(cells: list[Cell], what: str, citing: str) -> Chain:
    claims = list(proved_claims(cells))
    if not (proofs := [x for x in claims if "proof" in x and CITED_AS.get(x["proves"]) == what]):
        every = (chain for claim in claims for chain in _chains(claim))
        worded = ((" ".join([x.first, *map(_words, x.lines)]), x) for x in every)
        return find(worded, what, "checked chain")
    if not (chains := list(_chains(single(proofs, f"proof of {what}")))):
        raise Unresolved(f"the proof of {what} has no chain")
    chosen = [x for x in chains if any(citing in names for names in x.cited)]
    return single(chosen, f"chain of {what} that cites {citing}") if citing else chains[-1]


def _chains(claim: ClaimData) -> Iterator[Chain]:
    if "proof" not in claim:
        yield Chain(claim["first"], claim["lines"], claim["hypotheses"], [])
    for part in (part for part in claim.get("proof", []) if part["lines"]):
        declared = [] if claim["proves"] else claim["hypotheses"]  # A theory declares its own.
        hypotheses = dict.fromkeys([*declared, *(f"${x}$" for x in part["given"])])
        cited = [{CITED_AS.get(x["fact"], x["words"]) for x in line} for line in part["reasons"]]
        yield Chain(part["first"], part["lines"], list(hypotheses), cited)


def _words(line: LineData) -> str:
    return f"{line['relation']} {line['formula']} {line['reason']}"
