"""Run chapters under five other seeds: `python -m tools.trials.seeds [notebook ...]`.

For each chapter this prints the lines of output that change, and writes the figures that change
side by side in _build/seeds. Whether the prose still holds is for a reader to judge.
"""

import base64
import io
import re
import sys
from itertools import zip_longest
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook
from PIL import Image

from ..book import kernels
from ..book.catalogue import ROOT, Cell, notebooks, text
from ..book.executed import kernel_environment, without_a_kernel
from ..book.solutions import page_cells

SHIFTS = [10**7 * i for i in range(1, 6)]
FIGURE_WIDTH = 400
# Every seed in the book reaches numpy through one of these two.
RESEED = """
%reset -f
import numpy as np, regretbook as rb
def reseed(shift, rng=vars(np.random).setdefault("unshifted", np.random.default_rng)):
    np.random.default_rng = lambda seed: rng(seed + shift if np.isscalar(seed) else seed)
    rb.core.seeds.SeedSequence = lambda seed, spawn_key: np.random.SeedSequence(
        seed + shift * (seed < shift), spawn_key=spawn_key  # A branch's is already shifted.
    )
reseed({})
"""


def _lines(cell: Cell) -> list[str]:
    shown = []
    for output in cell["outputs"]:
        data = output.get("data", {})
        words = output.get("text") or data.get("text/markdown") or data.get("text/plain", "")
        shown += [f"ERROR {output['ename']}"] if "ename" in output else "".join(words).splitlines()
    return shown


def _pictures(cell: NotebookNode) -> list[str]:
    """Return each figure, and the first, middle and last frames of each slider."""
    pictures = []
    for data in (without_a_kernel(output).get("data", {}) for output in cell.outputs):
        if frames := re.findall(r'image/webp;base64,([^"]+)', data.get("text/html", "")):
            pictures += [frames[0], frames[len(frames) // 2], frames[-1]]
        elif "image/png" in data:
            pictures.append(data["image/png"])
    return pictures


def _sheet(rows: list[list[str]]) -> Image.Image:
    images = [[Image.open(io.BytesIO(base64.b64decode(png))) for png in row] for row in rows]
    heights = [row[0].height * FIGURE_WIDTH // row[0].width for row in images]
    sheet = Image.new("RGB", (FIGURE_WIDTH * len(SHIFTS), sum(heights)), "white")
    for i, row in enumerate(images):
        for j, image in enumerate(row):
            sheet.paste(
                image.resize((FIGURE_WIDTH, heights[i])), (j * FIGURE_WIDTH, sum(heights[:i]))
            )
    return sheet


def reseed(path: Path) -> int:
    """Report on one chapter, and return the number of cells that raised an error."""
    code = {i: cell for i, cell in enumerate(page_cells(ROOT, path)) if cell["cell_type"] == "code"}
    sources = [s for shift in SHIFTS for s in [RESEED.format(shift), *map(text, code.values())]]
    notebook = new_notebook(cells=list(map(new_code_cell, sources)))
    kernels.run(notebook, Path.cwd(), kernel_environment(), allow_errors=True)
    figures = []
    for place, (i, stored) in enumerate(code.items(), start=1):
        reruns = notebook.cells[place :: len(code) + 1]
        for versions in zip_longest(*map(_lines, [stored, *reruns]), fillvalue=""):
            if len(set(versions)) > 1 and not versions[0].startswith("<Figure"):
                print(f"{path.stem}, cell {i}:", *versions, sep="\n    ", flush=True)
        figures += [
            list(row) for row in zip(*map(_pictures, reruns), strict=False) if len(set(row)) > 1
        ]
    if figures:
        (folder := ROOT / "_build" / "seeds").mkdir(parents=True, exist_ok=True)
        _sheet(figures).save(folder / f"{path.stem}.png")
    return sum("ename" in output for cell in notebook.cells for output in cell.outputs)


if __name__ == "__main__":
    sys.exit(sum(map(reseed, [Path(name) for name in sys.argv[1:]] or notebooks())) > 0)
