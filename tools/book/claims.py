"""The claims that a notebook's stored outputs hold, as the checker's data."""

from collections.abc import Iterable, Iterator

from regretbook.check.display.data import MIME_TYPE, ClaimData

from .catalogue import Cell


def proved_claims(cells: Iterable[Cell]) -> Iterator[ClaimData]:
    for output in (output for cell in cells for output in cell.get("outputs", [])):
        if (claim := output.get("data", {}).get(MIME_TYPE)) and claim["is_proved"]:
            yield claim
