"""Gather the downloads into `_build/html/downloads`: `python -m tools.site.downloads`."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

import regretbook

from ..book.catalogue import ROOT, page_of
from ..book.links import REFERENCES
from ..book.solutions import solutions
from ..book.withholding import withheld

BUILD = ROOT / "_build"
PDF = "regretbook.pdf"
NOTEBOOKS = "regretbook-notebooks.zip"
WHEEL = f"regretbook-{regretbook.__version__}-py3-none-any.whl"
DOWNLOADS_TEXT = f"""\
There is nothing to install: a cell with an "Edit and run" button runs in your browser. Try
[exercise](bandits/ucb.ipynb#cell-id=ex-write-ucb), which asks you to write UCB.
[Your work](appendix/your_work.md) shows what you have solved, and saves your answers as a file.

Take the book with you as {{site-file}}`a PDF <{PDF}>`, or as
{{site-file}}`an archive of its notebooks <{NOTEBOOKS}>`. To run those, download
{{site-file}}`the package <{WHEEL}>` and install it, in Python 3.11 or later:

```sh
pip install jupyterlab "./{WHEEL}[gymnasium,pandas]"
```
"""


def wheel(folder: Path) -> Path:
    """Build it from a copy: setuptools keeps deleted modules in the `build` that it leaves."""
    with TemporaryDirectory() as copy:
        shutil.copytree(ROOT / "regretbook", Path(copy, "regretbook"))
        for name in ("pyproject.toml", "README.md"):
            shutil.copy(ROOT / name, copy)
        pip = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps"]
        subprocess.run([*pip, "--wheel-dir", folder, copy], check=True)
    return folder / WHEEL


def archive(target: Path) -> None:
    """Pack the pages as the site offers them, with figures, and what they link to."""
    sources, kept_back = BUILD / "html" / "_sources", withheld(ROOT)
    solved = [page_of(path) for own, path in solutions().items() if page_of(own) not in kept_back]
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as packed:
        for path in sorted(sources.rglob("*.*")):
            packed.write(path, path.relative_to(sources))
        for page in [REFERENCES, *solved]:
            packed.write(ROOT / f"{page}.ipynb", f"{page}.ipynb")


def gather(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    for name, patterns in {"slides": ["*.pdf", "*.zip"], "sheets": ["*.ipynb"]}.items():
        (folder / name).mkdir(parents=True)
        for path in (path for pattern in patterns for path in (BUILD / name).glob(pattern)):
            shutil.copy(path, folder / name)
    shutil.copy(BUILD / "latex" / "book.pdf", folder / PDF)
    archive(folder / NOTEBOOKS)
    wheel(folder)


if __name__ == "__main__":
    gather(BUILD / "html" / "downloads")
