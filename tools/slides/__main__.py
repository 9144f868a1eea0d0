"""Write each deck into _build/slides, as a PDF and as a zip of its source.

`python -m tools.slides lecture2` makes one deck. The figures are those that `make book` drew.
TeX is run only on a deck whose source has changed.
"""

import sys
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, is_zipfile

from ..book.catalogue import ROOT
from .fragments import Unresolved
from .passages import Book
from .pictures import Pictures
from .templates import filled, templates
from .typesetting import Unfit, typeset

THEME = "beamerthemeregret.sty"


def make(template: Path, book: Book, pictures: Pictures, root: Path) -> None:
    name, out = template.stem, root / "_build" / "slides"
    pdf, archive = out / f"{name}.pdf", out / f"{name}.zip"
    last = {_contents(archive): pdf.read_bytes()} if pdf.exists() and is_zipfile(archive) else {}
    # A deck that fails must not leave its last version to be published.
    for old in pdf, archive:
        old.unlink(missing_ok=True)
    deck = filled(template, book, pictures.drawn)
    files = {
        template.name: deck.tex.encode(),
        THEME: (template.parent / THEME).read_bytes(),
        **deck.figures,
    }
    result = last.get(frozenset(files.items())) or typeset(template.name, files)
    out.mkdir(parents=True, exist_ok=True)
    pdf.write_bytes(result)
    with ZipFile(archive, "w", ZIP_DEFLATED) as zipped:
        for file, content in files.items():
            zipped.writestr(f"{name}/{file}", content)
    print(f"wrote {pdf.relative_to(root)} and {archive.name}")


def _contents(archive: Path) -> frozenset[tuple[str, bytes]]:
    with ZipFile(archive) as zipped:
        return frozenset((x.partition("/")[2], zipped.read(x)) for x in zipped.namelist())


def main(names: list[str], root: Path = ROOT) -> None:
    known = {path.stem: path for path in templates(root)}
    if unknown := set(names) - set(known):
        sys.exit(f"there is no deck {min(unknown)}: choose from {', '.join(known)}")
    book, pictures, failures = Book(root), Pictures(root), []
    for name in names or known:
        try:
            make(known[name], book, pictures, root)
        except (Unresolved, Unfit) as error:
            failures.append(f"slides/{name}.tex: {error}")
    if failures:
        sys.exit("\n".join(failures))


if __name__ == "__main__":
    main(sys.argv[1:])
