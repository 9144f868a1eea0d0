"""Write a small working chapter, list it and run it: `python -m tools.chapter NAME [AFTER]`."""

import json
import keyword
import re
import subprocess
import sys
import textwrap
import unicodedata
from pathlib import Path

import nbformat
from myst_nb.core.read import read_myst_markdown_notebook

from ..book.catalogue import ROOT, chapter_numbers, pages
from ..book.solutions import page_of_solutions
from ..book.unique_names import names, require_unique_names

USAGE = 'Write, for example, make chapter NAME="bandits/Linear bandits" AFTER=thompson'
TEMPLATE = Path(__file__).with_name("template")
LONGEST = 30  # Labels hold the name, and a cell's id has at most 64 characters.
RESERVED = "conftest", "inspect", "slips"  # In tests/answers, these mean something else.


def parsed(typed: str) -> tuple[str, str, str]:
    """Return the folder, if there is one, the name of the files, and the title."""
    path = re.sub(r"(?i)^(\./)?chapters/|\.ipynb$", "", typed.strip().replace("\\", "/"))
    folder, _, last = path.rpartition("/")
    title = " ".join(unicodedata.normalize("NFC", last).replace("_", " ").split())
    plain = re.sub("['’\u0300-\u036f]", "", unicodedata.normalize("NFKD", title))
    name = re.sub("[-– ]+", "_", plain.lower())
    if not re.fullmatch("[a-z][a-z0-9_]*", name) or len(name) > LONGEST:
        raise ValueError(
            f"“{last}” cannot name a Python module: start with a letter, and use at most {LONGEST} "
            f"Latin letters, digits, hyphens and spaces. The title can be changed later. {USAGE}"
        )
    if keyword.iskeyword(name) or name in RESERVED:
        raise ValueError(f"“{name}” is reserved by Python or the tests, so it cannot name a module")
    title = title.replace("-", " ") if " " not in title else title
    return folder.strip().lower(), name, title[0].upper() + title[1:]


def predecessor(root: Path, folder: str, after: str) -> Path:
    """Return the chapter `after`, or else the last one of the folder, or of the book."""
    every = [Path(page) for page in chapter_numbers(root)]
    if not (among := [page for page in every if folder in ("", page.parent.name)]):
        folders = ", ".join(dict.fromkeys(page.parent.name for page in every))
        raise ValueError(f"no chapter is in a folder “{folder}”: choose from {folders}")
    by_name = {page.name: page for page in among}
    if (name := parsed(after)[1] if after.strip() else among[-1].name) not in by_name:
        raise ValueError(f"AFTER is “{after}”, and must be one of {', '.join(by_name)}")
    return by_name[name]


def new_files(root: Path, typed: str, after: str) -> dict[str, str]:
    """Return what to write, the chapter first, or refuse. This writes nothing."""
    require_unique_names(root)
    folder, name, title = parsed(typed)
    before = predecessor(root, folder, after)
    page = (before.parent / name).as_posix()
    templates = {
        f"{page}.ipynb": "chapter",
        f"{page_of_solutions(page)}.ipynb": "solutions",
        f"regretbook/exercises/{name}.py": "markers",
        f"tests/answers/{name}.py": "answers",
    }
    taken = [other for other in pages(root) if Path(other).name == name]
    if taken := taken + [file for file in templates if (root / file).exists()]:
        raise ValueError(f"the name {name} is taken by {taken[0]}")
    box = {"name": textwrap.fill(title, 11, max_lines=2, placeholder="…")}
    blanks = {
        "NAME": name,
        "LABEL": name.replace("_", "-"),
        "TITLE": title,
        "FOLDER": before.parent.name,
        "MAP": json.dumps(box | {"builds_on": [before.name]}),
    }
    files, places = {}, dict(names(root))
    for file, template in templates.items():
        source = (TEMPLATE / f"{template}.txt").read_text(encoding="utf-8")
        files[file] = source = re.sub(r"<<(\w+)>>", lambda blank: blanks[blank[1]], source)
        if file.endswith(".ipynb"):
            notebook = read_myst_markdown_notebook(source)
            for label in (f"the label {cell.metadata.get('label')}" for cell in notebook.cells):
                if label in places:
                    raise ValueError(f"{label}, which {name} would have, is in {places[label]}")
            files[file] = nbformat.writes(notebook)
    toc = (root / "_toc.yml").read_text(encoding="utf-8")
    entry = rf"(?m)^( *- file: ){re.escape(before.as_posix())}\b.*$"
    files["_toc.yml"], found = re.subn(entry, rf"\g<0>\n\1{page}", toc)
    if not found:
        raise ValueError(f"_toc.yml has no line “- file: {before.as_posix()}” to follow")
    return files


def main(typed: str = "", after: str = "", *stray: str) -> None:
    if stray or not typed.strip():
        sys.exit(f"Give a NAME, in quotes if it has spaces. {USAGE}")
    try:
        files = new_files(ROOT, typed, after)
    except ValueError as refusal:
        sys.exit(f"Nothing was written: {refusal}")
    for file, content in files.items():
        (ROOT / file).write_text(content, encoding="utf-8", newline="\n")
        print("wrote", file, flush=True)
    chapter = next(iter(files))
    if subprocess.run([sys.executable, "-m", "tools.refresh", chapter], cwd=ROOT).returncode:
        sys.exit(f"Mend that, and then run make refresh ONLY={chapter}")


if __name__ == "__main__":
    main(*sys.argv[1:])
