"""The notebooks again, with links that Colab can follow.

Colab opens a notebook only from the repository, and finds a cell only by `#scrollTo=` and the `id`
in the cell's metadata. JupyterLab needs `#cell-id=`, and no one link suits both.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import nbformat

from .catalogue import page_of, settings
from .links import Link, rewritten

FOLDER = "colab"
HOST = "https://colab.research.google.com"


@dataclass(frozen=True)
class Repository:
    url: str
    branch: str

    def on_colab(self, file: str) -> str:
        name = self.url.removeprefix("https://github.com/")
        return f"{HOST}/github/{name}/blob/{self.branch}/{FOLDER}/{file}"

    def relinked(self, markdown: str, page: str) -> str:
        """Write addresses in full, so that they still work in a copy that she saves to Drive."""

        def write(link: Link) -> str:
            place = link.label and f"#scrollTo={link.label}"
            if link.page == page and place:
                address = place
            elif link.file.endswith(".ipynb"):
                address = self.on_colab(link.file) + place
            else:
                address = f"{self.url}/blob/{self.branch}/{link.file}"
            return f"{link.article}[{link.words}]({address})"

        return rewritten(markdown, page, write)


def repository(root: Path) -> Repository:
    config = settings(root)["repository"]
    return Repository(config["url"].rstrip("/").removesuffix(".git"), config["branch"])


def edition(root: Path) -> Iterator[tuple[Path, str]]:
    """Yield each file with what it should hold. There are none until the book has an address."""
    home = repository(root)
    for path in sorted(root.glob("chapters/**/*.ipynb")) if home.url else []:
        file = path.relative_to(root)
        if ".ipynb_checkpoints" not in file.parts:
            notebook = nbformat.read(path, as_version=4)
            for cell in notebook.cells:
                cell.metadata.id = cell.id
                if cell.cell_type == "markdown":
                    cell.source = home.relinked(cell.source, page_of(path, root))
            yield root / FOLDER / file, f"{nbformat.writes(notebook)}\n"
