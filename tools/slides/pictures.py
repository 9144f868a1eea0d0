"""Fetch a figure from the run of its notebook that `make book` keeps."""

import html
import re
from base64 import b64decode
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ..book.executed import executed
from .fragments import Unresolved

SLIDER = re.compile(r"<label>(.*?) <input.*?<output>(.*?)</output>")


@dataclass(frozen=True)
class Picture:
    png: bytes
    setting: str = ""  # Where the slider stood, if there is one: "gap = 0.2".


class Pictures:
    def __init__(self, root: Path):
        self._run = cache(lambda page: executed(root, root / f"{page}.ipynb"))

    def drawn(self, page: str, cell: int) -> Picture:
        """Return the figure of the cell at this place in the chapter."""
        outputs = cells[cell]["outputs"] if (cells := self._run(page)) else []
        for data in (output.get("data", {}) for output in outputs):
            if "image/png" in data:
                slider = SLIDER.search(data.get("text/html", ""))
                setting = html.unescape(" = ".join(slider.groups())) if slider else ""
                return Picture(b64decode(data["image/png"]), setting)
        raise Unresolved(f"the figures of {page} are missing or out of date: run make book")
