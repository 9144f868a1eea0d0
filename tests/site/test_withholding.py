"""Build a copy of the book without some solutions, and search all that it publishes for them."""

import io
import json
import re
import shutil
import subprocess
import unicodedata
import zipfile
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from tools.book.catalogue import ROOT, cells_of, chapter_numbers, statements, text
from tools.book.solutions import page_of_solutions
from tools.site.downloads import NOTEBOOKS, PDF

pytestmark = [pytest.mark.full_site, pytest.mark.slow]
PAGES = ["chapters/bandits/regret_decomposition", "chapters/episodic/mdps"]
CHOSEN = [Path(page).name for page in PAGES]


def squeezed(words):
    """Keep what survives typesetting, hyphenation and highlighting."""
    return re.sub(r"[^a-z0-9]", "", unicodedata.normalize("NFKC", words).lower())


def readable(name, content):
    """Yield the name and the text of a file, or of each file in an archive."""
    suffix = Path(name).suffix
    if suffix in (".zip", ".whl"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for inner in archive.namelist():
                yield from readable(f"{name}/{inner}", archive.read(inner))
    elif suffix == ".pdf":
        command = ["pdftotext", "-layout", "-", "-"]
        yield name, subprocess.check_output(command, input=content).decode()
    elif suffix == ".ipynb":
        yield name, "\n".join(map(text, json.loads(content)["cells"]))
    elif suffix == ".html":
        yield name, BeautifulSoup(content, "html.parser").get_text()
    else:
        yield name, content.decode(errors="ignore")


def site_texts(root):
    site = root / "_build" / "html"
    files = [x for x in site.rglob("*") if x.is_file() and not x.match("libraries-*.zip")]
    found = (readable(path.relative_to(site).as_posix(), path.read_bytes()) for path in files)
    return {name: squeezed(words) for parts in found for name, words in parts}


def solutions(page):
    cells = cells_of(ROOT / f"{page_of_solutions(page)}.ipynb")
    boxes = [box for box in statements(cells) if box.kind == "Solution"]
    return {box.label: "\n".join(text(cells[i]) for i in box.cells) for box in boxes}


@pytest.fixture(scope="module")
def elsewhere():
    """Return all the source that is not withheld."""
    secret = {ROOT / f"{page_of_solutions(page)}.ipynb" for page in PAGES}
    patterns = ["chapters/**/*.ipynb", "chapters/**/*.md", "regretbook/**/*.py"]
    files = {path for pattern in patterns for path in ROOT.glob(pattern)} - secret
    return squeezed(" ".join(w for f in files for _, w in readable(f.name, f.read_bytes())))


def fingerprints(solution, elsewhere):
    """Return the clauses and the lines of code that only this solution has."""
    parts = re.split(r"\$\$?.*?\$\$?|\[.*?\]\(.*?\)|\. |\n", solution, flags=re.DOTALL)
    return {part for part in map(squeezed, parts) if len(part) >= 25 and part not in elsewhere}


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    """The copy starts from the whole site, so a stale file would be found too."""
    root = tmp_path_factory.mktemp("withheld") / "book"
    shutil.copytree(ROOT, root, ignore=shutil.ignore_patterns(".*", "node_modules"))
    shutil.copytree(ROOT / "_build/.runs", root / "_build/.runs")
    shutil.copytree(ROOT / "_build/.doctrees", root / "_build/.doctrees")
    (root / ".venv").symlink_to(ROOT / ".venv")
    config = (root / "_config.yml").read_text(encoding="utf-8")
    config = re.sub(r"(?m)^(withhold_solutions:).*", rf"\1 {CHOSEN}", config)
    (root / "_config.yml").write_text(config, encoding="utf-8")
    done = subprocess.run(["make", "site"], cwd=root, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return root


def index_of(root):
    script = (root / "_build/html/searchindex.js").read_text(encoding="utf-8")
    return json.loads(script.removeprefix("Search.setIndex(").removesuffix(")"))


def test_nothing_published_holds_a_withheld_solution(copy, elsewhere):
    before, after = site_texts(ROOT), site_texts(copy)
    for page in PAGES:
        own = f"downloads/{NOTEBOOKS}/{page_of_solutions(page)}.ipynb"
        for label, solution in solutions(page).items():
            prints = fingerprints(solution, elsewhere)
            holders = [
                {name for name, words in files.items() if any(x in words for x in prints)}
                for files in (before, after)
            ]
            assert holders[0] >= {f"{page}.html", f"downloads/{PDF}", own}, label
            assert holders[1] == set(), label

    # The other chapters keep theirs, and nothing else is lost.
    lost = {name for name in before.keys() - after.keys() if not name.startswith("_images/")}
    assert lost == {f"downloads/{NOTEBOOKS}/{page_of_solutions(page)}.ipynb" for page in PAGES}
    for page in chapter_numbers().keys() - set(PAGES):
        assert after[f"{page}.html"] == before[f"{page}.html"]

    # The search index holds stems and no sentences, so it is searched for the solutions' own words.
    own_words = {
        word
        for page in PAGES
        for word in re.findall(r"\w{6,}", " ".join(solutions(page).values()).lower())
        if squeezed(word) not in elsewhere
    }
    assert own_words & index_of(ROOT)["terms"].keys()
    assert not own_words & index_of(copy)["terms"].keys()

    site = copy / "_build" / "html"
    markup = "".join(path.read_text(encoding="utf-8") for path in site.rglob("*.html"))
    assert [p.name for p in (site / "_images").iterdir() if p.name not in markup] == []
