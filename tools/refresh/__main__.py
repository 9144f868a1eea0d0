"""Run notebooks and store their outputs: `python -m tools.refresh [--no-run] [notebook ...]`.

Only text is stored, and nothing that varies between runs, so refreshing twice changes nothing.
It also rewrites what is made from the chapters: links, lists, set-up cells and the references.
"""

import argparse
import os
from collections.abc import Iterator
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from ..book import colab, kernels
from ..book.catalogue import ROOT, cells_of, notebooks, page_of, pages, tags
from ..book.derivations import Derivations
from ..book.links import REFERENCES, Labels, complain
from ..book.numbering import number_chapter, number_solutions
from ..book.solutions import COPIED, set_up, solutions
from ..book.tasks import with_tasks
from ..book.tidy import tidy, with_notice
from ..book.unique_names import require_unique_names
from . import chapter_map, result_maps
from .lists import with_lists
from .references import references


def refresh(path: Path) -> Path:
    notebook = nbformat.read(path, as_version=4)
    kernels.run(notebook, path.parent, coalesce_streams=True)
    tidy(notebook)
    nbformat.write(notebook, path)
    return path


def committed_forms(root: Path = ROOT) -> Iterator[tuple[Path, str]]:
    """Yield each file with what it should hold, outputs apart."""
    require_unique_names(root)
    derivations = Derivations(root)
    labels, owners = Labels(root, complain), {path: c for c, path in solutions(root).items()}
    for path in [*notebooks(root), *owners]:
        page, notebook = page_of(path, root), nbformat.read(path, 4)
        if path not in owners:
            notebook.cells = with_notice(notebook.cells, root)
        if page == result_maps.PAGE:
            notebook.cells = result_maps.with_maps(notebook.cells, root)
        if path in owners:
            chapter = owners[path]
            number_solutions(notebook.cells, chapter, labels.numbers.get(page_of(chapter, root)))
        else:
            number_chapter(notebook.cells, labels.numbers.get(page))
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                cell.source = _markdown(cell.source, page, root, labels, derivations)
            elif chapter_map.TAG in tags(cell):
                cell.source = chapter_map.with_boxes(cell.source, root)
            elif cell.source.startswith(COPIED):
                cell.source = set_up(cells_of(owners[path]), notebook.cells)
        yield path, _written(notebook)
    for page in pages(root):
        if (path := root / f"{page}.md").exists():
            yield path, _markdown(path.read_text(encoding="utf-8"), page, root, labels, derivations)
    readme = root / "README.md"
    yield readme, with_lists(readme.read_text(encoding="utf-8"), root, readme.stem)
    yield root / f"{REFERENCES}.ipynb", _written(references(root))
    yield from colab.edition(root)


def _markdown(source: str, page: str, root: Path, labels: Labels, derivations: Derivations) -> str:
    return labels.named(with_lists(with_tasks(derivations.filled(source, page)), root, page), page)


def _written(notebook: NotebookNode) -> str:
    tidy(notebook)
    return f"{nbformat.writes(notebook)}\n"


def rewrite() -> None:
    for path, content in committed_forms():
        if not path.exists() or path.read_text(encoding="utf-8") != content:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(content, encoding="utf-8", newline="\n")
            print("rewrote", path.relative_to(ROOT))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebook", nargs="*", type=Path, help="a chapter brings its solutions")
    parser.add_argument("--no-run", action="store_true")
    options, solved = parser.parse_args(), solutions()
    rewrite()
    chosen = [] if options.no_run else [x.resolve() for x in options.notebook or notebooks()]
    paths = dict.fromkeys([*chosen, *filter(None, map(solved.get, chosen))])
    for path in kernels.side_by_side(refresh, paths):
        print("refreshed", os.path.relpath(path))
    rewrite()  # What rests on what is read off the outputs.


if __name__ == "__main__":
    main()
