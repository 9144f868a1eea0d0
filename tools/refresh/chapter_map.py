"""Write the boxes and arrows of the introduction's map, from `map` in each title's metadata.

The boxes keep their places for as long as the arrows stay the same, so they can be moved by hand.
"""

import ast
import json
import re
from pathlib import Path

from ..book.catalogue import chapters, title_cell

TAG = "chapter-map"
TABLES = re.compile(r"^chapters = (\{.*?^\})\nbent = (\[.*?\])$", re.DOTALL | re.MULTILINE)


def with_boxes(code: str, root: Path) -> str:
    """Return the code of the map's cell, with its two tables up to date."""
    numbers: dict[str, int] = {}
    boxes, needs = [], []
    for page, number, cells in chapters(root):
        box = {"name": Path(page).name, "builds_on": [], "main": False}
        box |= title_cell(cells)["metadata"].get("map", {})
        earlier = box["builds_on"]
        if len(box) > 3 or not isinstance(earlier, list) or not numbers.keys() >= set(earlier):
            raise ValueError(
                f"{page}: `map` takes name, main and builds_on, which is a list of earlier "
                f"chapters ({', '.join(numbers)}), and it is {box}"
            )
        boxes.append(box)
        needs.append(sorted(numbers[name] for name in earlier))
        numbers[Path(page).name] = number
    if not (tables := TABLES.search(code)):
        raise ValueError(f"the cell tagged {TAG} must set `chapters`, and then `bent`")
    drawn, bent = ast.literal_eval(tables[1]).values(), tables[2]
    places = [row[1:3] for row in drawn]
    if [row[3] for row in drawn] != needs:
        from .map_layout import laid_out  # numba is slow to load.

        arrows = [(need - 1, box) for box, earlier in enumerate(needs) for need in earlier]
        places, bent = laid_out(len(boxes), arrows), "[]"
    rows = "".join(
        f"    {i + 1}: ({json.dumps(box['name'], ensure_ascii=False)}, {x}, {y}, "
        f"{needs[i]}, {bool(box['main'])}),\n"
        for i, (box, (x, y)) in enumerate(zip(boxes, places, strict=True))
    )
    return code.replace(tables[0], f"chapters = {{\n{rows}}}\nbent = {bent}")
