"""Fetch a figure from the run of its notebook that `make book` keeps in jupyter-cache."""

import html
import re
from base64 import b64decode
from dataclasses import dataclass
from pathlib import Path

from ..book.executed import executed
from .fragments import Unresolved

SLIDER = re.compile(r"<label>(.*?) <input.*?<output>(.*?)</output>")


@dataclass(frozen=True)
class Picture:
    png: bytes
    setting: str = ""  # Where the slider stood, if there is one: "gap = 0.2".


def drawn(root: Path, page: str, cell: int) -> Picture:
    """Return the figure of the cell at this place in the chapter."""
    cells = executed(root, root / f"{page}.ipynb")
    for data in (output.get("data", {}) for output in (cells[cell]["outputs"] if cells else [])):
        if "image/png" in data:
            slider = SLIDER.search(data.get("text/html", ""))
            setting = html.unescape(" = ".join(slider.groups())) if slider else ""
            return Picture(b64decode(data["image/png"]), setting)
    raise Unresolved(f"the figures of {page} are missing or out of date: run make book")
