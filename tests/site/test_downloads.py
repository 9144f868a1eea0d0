"""What a reader takes away."""

import json
import posixpath
import re
import shlex
import subprocess
import zipfile

import pytest
from bs4 import BeautifulSoup

from tools.book.catalogue import ROOT, cells_of, chapter_numbers, statements, text
from tools.site.downloads import NOTEBOOKS, PDF, WHEEL

pytestmark = pytest.mark.full_site
SITE = ROOT / "_build" / "html"
DOWNLOADS = SITE / "downloads"


def test_the_front_page_offers_the_book_and_the_line_that_installs_the_wheel(tab, address):
    tab.goto(address)
    tab.wait_for_url("**/intro.html")
    links = tab.locator("article a[href*='downloads/']").evaluate_all("all => all.map(a => a.href)")
    assert links == [f"{address}downloads/{name}" for name in (PDF, NOTEBOOKS, WHEEL)]
    assert all(tab.request.get(link).ok for link in links)

    line = tab.locator("article pre", has_text="pip install").text_content()
    file, extras = re.fullmatch(r"(.*)\[(.*)\]", shlex.split(line)[-1]).groups()
    with zipfile.ZipFile(DOWNLOADS / file) as wheel:
        (name,) = (name for name in wheel.namelist() if name.endswith("/METADATA"))
        provided = re.findall(r"Provides-Extra: (\w+)", wheel.read(name).decode())
    assert set(extras.split(",")) <= set(provided)


@pytest.mark.parametrize("page", chapter_numbers())
def test_a_downloaded_chapter_is_the_source_with_its_figures(page):
    html = BeautifulSoup((SITE / f"{page}.html").read_text(encoding="utf-8"), "html.parser")
    offered = (SITE / page).parent / html.select_one("a.btn-download-source-button")["href"]
    with zipfile.ZipFile(DOWNLOADS / NOTEBOOKS) as archive:
        assert archive.read(f"{page}.ipynb") == offered.read_bytes()
    cells = cells_of(offered)
    assert list(map(text, cells)) == list(map(text, cells_of(ROOT / f"{page}.ipynb")))
    drawn = [cells[box.cells.start - 1] for box in statements(cells) if box.kind == "Figure"]
    assert drawn
    for cell in drawn:
        assert any("image/png" in output.get("data", {}) for output in cell["outputs"]), text(cell)


def test_every_link_in_the_archive_leads_to_a_file_in_it():
    with zipfile.ZipFile(DOWNLOADS / NOTEBOOKS) as archive:
        names = archive.namelist()
        targets = {
            posixpath.normpath(posixpath.join(posixpath.dirname(name), link))
            for name in names
            if name.endswith(".ipynb")
            for cell in json.loads(archive.read(name))["cells"]
            for link in re.findall(r"\]\(([\w./]+\.(?:ipynb|md))", text(cell))
        }
    assert len(targets) > 2 * len(chapter_numbers()) and targets <= set(names)


def test_nothing_in_the_pdf_runs_into_the_footer_or_off_the_page():
    log = (ROOT / "_build/latex/book.log").read_text(encoding="utf-8", errors="ignore")
    assert "Missing character" not in log
    overruns = map(float, re.findall(r"Overfull \\vbox \(([\d.]+)pt", log))
    assert max(overruns, default=0) < 5  # points, of the 15 between the text and the footer's rule
    wide_displays = re.findall(r"Overfull \\hbox .* detected at line \d+", log)
    assert wide_displays == [], "see those lines of _build/latex/book.tex"
    boxes = subprocess.check_output(["pdftotext", "-bbox", DOWNLOADS / PDF, "-"], text=True)
    width = float(re.search(r'<page width="([\d.]+)"', boxes)[1])
    assert max(map(float, re.findall(r'xMax="([\d.]+)"', boxes))) < width - 36


def test_no_text_in_the_pdf_is_under_8_points():
    command = ["pdftohtml", "-xml", "-i", "-zoom", "3", "-stdout", DOWNLOADS / PDF]
    layout = subprocess.check_output(command, text=True, errors="replace")
    sizes = {int(size) / 3 for size in re.findall(r'<fontspec id="\d+" size="(\d+)"', layout)}
    assert 10 in sizes and min(sizes) >= 8
