"""Build a two-page book with the real configuration, and read its HTML."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from tools.book import colab
from tools.book.catalogue import ROOT
from tools.book.executed import edition, executed
from tools.book.tidy import tidy
from tools.refresh.__main__ import refresh

pytestmark = pytest.mark.slow
TOC = """
format: jb-book
root: chapters/intro
parts:
  - caption: Part
    chapters: [{file: chapters/one}]
"""
FIGURE = "from regretbook import show\nshow.setup()\n_ = show.axes('x', 'y').plot([1, 2])"
CAP = """check.prove(theory.cap, '''
case count(h,s,a) >= 1: by backup
case otherwise: by unvisited
''')"""
COMMENT = r"<b>50%</b> of \input{x} & [a](b)"
ALONE = f"check.prove(r'''let x real\nshow x <= x^2 + 1\n x <= x^2 + 1  # {COMMENT}''')"
CELLS = [
    new_markdown_cell("# First"),
    new_markdown_cell("**Definition (Zero).** Nothing."),
    new_markdown_cell("**Lemma (On $x$).** It holds.", metadata={"label": "lem-x"}),
    new_markdown_cell(
        "By the [lemma “On $x$”](one.ipynb#cell-id=lem-x) and "
        "[Auer et al. (2002)](references.ipynb#cell-id=auer2002)."
    ),
    new_code_cell(FIGURE, metadata={"mystnb": {"image": {"alt": "A rising line."}}}),
    new_markdown_cell("**Figure.** It rises."),
    new_markdown_cell("**Exercise (X).** Multiply.", metadata={"label": "ex-x"}),
    new_markdown_cell("**Solution.** [Here](solutions/one_solutions.ipynb#cell-id=sol-x)."),
    new_code_cell("from regretbook import check\nfrom regretbook.episodic import theory"),
    new_markdown_cell(
        "**Lemma (Cap).** So. *Derived by machine.*",
        metadata={"label": "lem-cap", "states": ["the cap"]},
    ),
    new_code_cell(CAP),
    new_code_cell(ALONE),
    new_markdown_cell("**Exercise (Y).** Prove."),
    new_code_cell(CAP, metadata={"tags": ["continued"]}),
    new_markdown_cell("```{theory} regretbook.episodic.theory facts\n```"),
    new_code_cell("show.slider(lambda v: show.axes('x', str(v)), 'v', [1, 2], alt='Empty.')"),
]
SOLUTIONS = [
    new_code_cell("from math import prod"),
    new_markdown_cell("**Solution (X).** Compute.", metadata={"label": "sol-x"}),
    new_code_cell("print(prod([6, 7]))", metadata={"tags": ["continued"]}),
    new_markdown_cell("So *there*.", metadata={"tags": ["continued"]}),
    new_markdown_cell("By [it](../one.ipynb#cell-id=lem-x).", metadata={"tags": ["continued"]}),
]


def build(root, cells, address=""):
    lay_out(root, cells, address)
    return rebuild(root, cells)


def lay_out(root, cells, address=""):
    (root / "chapters/solutions").mkdir(parents=True)
    nbformat.write(new_notebook(cells=SOLUTIONS), root / "chapters/solutions/one_solutions.ipynb")
    for name in ("tools", "_static"):
        shutil.copytree(ROOT / name, root / name)
    for name in ("_config.yml", "chapters/references.bib"):
        shutil.copy(ROOT / name, root / name)
    config = root / "_config.yml"
    config.write_text(config.read_text().replace('url: ""', f'url: "{address}"'))
    (root / "_toc.yml").write_text(TOC)
    (root / "chapters/intro.md").write_text(
        "# Intro\n\nSee the [fact](one.ipynb#cell-id=lem-x).\n\n```{bibliography}\n```\n"
    )
    write(root, cells)


def write(root, cells):
    notebook = new_notebook(cells=cells)
    tidy(notebook)
    nbformat.write(notebook, root / "chapters/one.ipynb")


def rebuild(root, cells, *options):
    write(root, cells)
    command = [Path(sys.executable).with_name("jupyter-book"), "build", root, "--warningiserror"]
    env = os.environ | {"PYTHONPATH": os.pathsep.join([str(root), str(ROOT)])}
    return subprocess.run([*command, *options], capture_output=True, text=True, cwd=root, env=env)


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    root = tmp_path_factory.mktemp("book")
    result = build(root, CELLS)
    assert result.returncode == 0, result.stdout + result.stderr
    return root


def page(book, name):
    return BeautifulSoup((book / f"_build/html/chapters/{name}.html").read_text(), "html.parser")


def test_statements_are_numbered_boxes(book):
    one = page(book, "one")
    assert one.select_one("article h1").text.startswith("1. First")
    assert one.select_one("#lem-x .admonition-title").text == r"Lemma 1.2 (On \(x\))"


def test_references_and_citations(book):
    assert "By Lemma 1.2 and Auer et al. (2002)." in page(book, "one").article.text
    link = page(book, "intro").select_one("article a[href='one.html#lem-x']")
    assert link.parent.text == "See the fact (Lemma 1.2)."


def test_figures_have_captions_and_alt_text(book):
    one = page(book, "one")
    assert one.select_one(".cell_output img")["alt"] == "A rising line."
    assert one.select_one(".figure-caption-text").text.strip() == "Figure 1.1. It rises."


def test_a_solution_folds_with_its_code(book):
    solution = page(book, "one").select_one("details.solution:not([open])")
    assert "42" in solution.text and not solution.select(".slider")
    assert "So there." in solution.text and "continued" not in solution.text
    assert "import prod" not in page(book, "one").text


def test_a_typed_proof_is_typeset_once_above_its_folded_source(book):
    lemma, alone = page(book, "one").select(".cell.typeset")
    assert [part.name for part in lemma.find_all(recursive=False)] == ["div", "details"]
    assert lemma.select_one("details:not([open]) pre").text.strip() == CAP
    assert not lemma.select(".proof-goal")  # The box above has it.
    assert lemma.select_one(".proof-verdict").text.endswith(r"\(\square\)")
    assert len(alone.select(".proof-chain")) == 1 and "square" not in alone.text
    assert alone.select_one(".proof-why").text == COMMENT and not alone.select("b, .proof-why a")


def test_a_reason_links_to_its_fact_and_the_name_that_cites_it(book):
    one = page(book, "one")
    link = one.select_one(".proof-reason a")
    entry = one.select_one(link["href"]).text
    assert link.text == "optimistic backup" and "cited as backup. A fact." in entry
    assert r"\min" in entry and r"n_{h}^{k}(s,a) \ge 1" in entry
    assert "A standing fact" in one.select_one("#ucb-vi-rewards").text


def test_the_source_stays_open_in_an_exercise(book):
    cells = page(book, "one").select(".cell:has(.proof-whole):not(.typeset)")
    assert [bool(cell.select("details")) for cell in cells] == [False]


def test_a_slider_needs_no_kernel_and_no_other_server(book):
    one = page(book, "one")
    assert len(one.select(".slider img")) == 2 and one.select_one(".slider input[type=range]")
    scripts = [script["src"] for script in one.select("script[src]")]
    assert any("sliders.js" in src for src in scripts)
    assert [src for src in scripts if "//" in src or "thebe" in src] == []


def test_each_link_in_print_has_its_label(book):
    assert rebuild(book, CELLS, "--builder", "latex").returncode == 0
    source = (book / "_build/latex/book.tex").read_text()
    links = set(re.findall(r"\\hyperref\[\\detokenize\{(.*?)\}", source))
    assert "chapters/one:lem-x" in links
    assert "chapters/one:ucb-vi-backup" in links
    assert source.count("{prove}") == 1  # the exercise's
    assert r"\input{x}" not in source and r"\textbackslash{}input" in source
    assert links <= set(re.findall(r"\\label\{\\detokenize\{(.*?)\}", source))


def test_the_repository_s_address_turns_on_the_launch_buttons(book, tmp_path):
    def launchers(root):
        return {a["href"] for a in page(root, "one").select("a[href*=binder], a[href*=colab]")}

    result = build(tmp_path, [*CELLS[:3], new_code_cell("1")], "https://github.com/owner/book")
    assert result.returncode == 0, result.stdout + result.stderr
    assert launchers(book) == set()
    assert launchers(tmp_path) == {
        "https://mybinder.org/v2/gh/owner/book/main?urlpath=lab/tree/chapters/one.ipynb",
        "https://colab.research.google.com/github/owner/book/blob/main/colab/chapters/one.ipynb",
    }


def test_colab_has_an_edition_whose_links_it_can_follow(tmp_path):
    shutil.copytree(ROOT / "chapters", tmp_path / "chapters")
    config = "repository: {{url: '{}', branch: main}}"
    (tmp_path / "_config.yml").write_text(config.format(""))
    assert list(colab.edition(tmp_path)) == []
    (tmp_path / "_config.yml").write_text(config.format("https://github.com/owner/book"))
    on_colab = "https://colab.research.google.com/github/owner/book/blob/main/"
    on_github = "https://github.com/owner/book/blob/main/"
    cells = {
        on_colab + path.relative_to(tmp_path).as_posix(): nbformat.reads(content, 4).cells
        for path, content in colab.edition(tmp_path)
    }
    found = [
        (file or here, place)
        for here in cells
        for cell in cells[here]
        if cell.cell_type == "markdown"
        for file, place in re.findall(r"\]\(([^\s)#]*\.(?:ipynb|md)|(?=#))(#[^)]*)?\)", cell.source)
    ]
    assert len(found) > 400
    for file, place in found:
        if file.endswith(".md"):
            assert file.startswith(on_github) and (ROOT / file.removeprefix(on_github)).exists()
        else:
            assert place in ["", *(f"#scrollTo={cell.metadata.id}" for cell in cells[file])]


def test_a_failing_cell_stops_the_build(tmp_path):
    result = build(tmp_path, [*CELLS[:3], new_code_cell("1 / 0")])
    assert result.returncode != 0 and "ZeroDivisionError" in result.stdout + result.stderr
    assert rebuild(tmp_path, [*CELLS[:3], new_code_cell("1 / 0")]).returncode != 0


def test_a_result_is_reused_only_while_it_is_valid(tmp_path):
    package, log = tmp_path / "regretbook", tmp_path / "executions"
    shutil.copytree(ROOT / "regretbook", package, ignore=shutil.ignore_patterns("__pycache__"))
    (package / "answer.py").write_text("ANSWER = 6 * 7")
    (tmp_path / "requirements.txt").write_text("numpy==1")
    code = f"from regretbook.answer import ANSWER\nopen({str(log)!r}, 'a').write('x')\nANSWER"
    cells = [*CELLS[:3], new_code_cell(code)]

    def after(result):
        assert result.returncode == 0, result.stdout + result.stderr
        return len(log.read_text()), page(tmp_path, "one").select_one(".cell_output").text.strip()

    assert after(build(tmp_path, cells)) == (1, "42")
    cells.insert(3, new_markdown_cell("Some new prose."))
    assert after(rebuild(tmp_path, cells)) == (1, "42")
    assert "Some new prose." in page(tmp_path, "one").text
    assert after(rebuild(tmp_path, cells, "--builder", "latex")) == (1, "42")
    assert "42" in (tmp_path / "_build/latex/book.tex").read_text()
    (package / "answer.py").write_text("ANSWER = 6 * 90")
    assert after(rebuild(tmp_path, cells)) == (2, "540")
    (tmp_path / "requirements.txt").write_text("numpy==2")
    assert after(rebuild(tmp_path, cells)) == (3, "540")
    cells[-1].source += " + 1"
    assert after(rebuild(tmp_path, cells)) == (4, "541")


def test_the_build_takes_nbval_s_run_only_if_every_cell_passed_in_order(tmp_path):
    def nbval(*options):
        command = [sys.executable, "-m", "pytest", "--nbval", "chapters/one.ipynb", *options]
        env = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), str(ROOT)])}
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True).returncode

    log, chapter = tmp_path / "executions", tmp_path / "chapters/one.ipynb"
    count = new_code_cell(f"_ = open({str(log)!r}, 'a').write('x')")
    cells = [*CELLS[:3], count, *CELLS[4:6], CELLS[-1]]
    lay_out(tmp_path, cells)
    shutil.copy(ROOT / "chapters/conftest.py", chapter.parent)
    assert nbval() == 1 and executed(tmp_path, chapter) is None  # No output is stored yet.
    refresh(chapter)
    assert nbval("--deselect", "chapters/one.ipynb::Cell 0") == 0
    assert executed(tmp_path, chapter) is None
    assert nbval() == 0
    log.write_text("")
    assert rebuild(tmp_path, cells).returncode == 0 and log.read_text() == ""
    one = page(tmp_path, "one")
    assert one.select_one("img[alt='A rising line.']") and len(one.select(".slider img")) == 2


def test_the_edition_follows_the_lock_and_what_is_installed_for_the_book(tmp_path, monkeypatch):
    def after_installing(name, version):
        (folder := tmp_path / version / f"{name}-{version}.dist-info").mkdir(parents=True)
        (folder / "METADATA").write_text(f"Name: {name}\nVersion: {version}")
        monkeypatch.syspath_prepend(folder.parent)
        return edition(tmp_path)

    (tmp_path / "requirements.txt").write_text("# Pins\n-e .\nsome-plots[all]==1")
    first = after_installing("some_plots", "1")
    assert after_installing("a_driver", "2") == first
    assert (second := after_installing("some_plots", "3")) != first
    (tmp_path / "constraints.txt").write_text("fonts==4")
    assert edition(tmp_path) not in (first, second)


def test_refreshing_twice_gives_the_same_bytes(book):
    path, versions = book / "chapters/one.ipynb", []
    for _ in range(2):
        refresh(path)
        versions.append(path.read_bytes())
    assert versions[0] == versions[1] and b"<Figure" in versions[0] and b"image/" not in versions[0]
