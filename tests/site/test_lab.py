"""What a student meets in the JupyterLab that `make lab` starts, on a copy of the book."""

import json
import os
import re
import secrets
import shutil
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from tools.book.catalogue import ROOT, cells_of, chapter_numbers, chapters, text, title
from tools.book.solutions import code_of
from tools.homework.sheets import sheets

pytestmark = pytest.mark.site
CONFIG = {
    "ServerApp": {"allow_root": True, "ip": "127.0.0.1"},
    "LabApp": {
        "open_browser": False,
        "expose_app_in_browser": True,
        "extension_manager": "readonly",
        "news_url": None,
        "check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
    },
}
UCB = chapter_numbers()["chapters/bandits/ucb"]
CURRENT = "jupyterapp.shell.currentWidget"
LINK = ".jp-RenderedMarkdown a:not(details a)"
ERROR = "[data-mime-type='application/vnd.jupyter.stderr']"


@dataclass
class Lab:
    tab: object
    root: Path
    address: str  # as the server prints it

    def open(self, file):
        """In a new workspace, so that no other tab comes back."""
        place = f"workspaces/{secrets.token_hex(4)}/tree/{file}"
        self.tab.goto(self.address.replace("tree/chapters/intro.ipynb", place))
        return self.ready(file)

    def open_alone(self, file):
        """Like `open`, in the time that it takes to close every tab."""
        self.tab.evaluate("[...jupyterapp.shell.widgets('main')].forEach(tab => tab.dispose())")
        self.command("docmanager:open", path=file)
        return self.ready(file)

    def ready(self, file):
        self.tab.wait_for_function(
            f"file => window.jupyterapp && {CURRENT}?.context?.path == file", arg=file
        )
        if file.endswith(".ipynb"):
            kernel = f"{CURRENT}.sessionContext.session?.kernel"
            self.tab.wait_for_function(f"{kernel}?.status == 'idle'")
        return self.tab.locator("#" + self.tab.evaluate(f"{CURRENT}.id"))

    def command(self, name, **options):
        script = "async call => { await jupyterapp.commands.execute(...call) }"
        self.tab.evaluate(script, [name, options])

    def write(self, file, code):
        notebook = nbformat.read(self.root / "chapters/intro.ipynb", 4)
        cells = [new_code_cell(source) for source in code]
        nbformat.write(new_notebook(cells=cells, metadata=notebook.metadata), self.root / file)

    def run_and_save(self, file):
        page = self.open(file)
        self.command("notebook:run-all-cells")
        self.command("docmanager:save")
        return page

    def reopen_without_the_kernel(self, file):
        self.tab.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
        return self.open(file)

    def lands_on(self, file, words):
        from playwright.sync_api import expect

        cell = self.ready(file).locator(".jp-Cell", has_text=words).first
        expect(cell).to_be_in_viewport(timeout=60_000)


@pytest.fixture
def lab(tab, tmp_path):
    root = tmp_path / "book"
    shutil.copytree(ROOT / "chapters", root / "chapters")
    shutil.copy(ROOT / "Makefile", root)
    (root / ".venv").symlink_to(ROOT / ".venv")
    (tmp_path / "jupyter_lab_config.json").write_text(json.dumps(CONFIG))
    places = ["JUPYTER_CONFIG_DIR", "JUPYTERLAB_SETTINGS_DIR", "JUPYTERLAB_WORKSPACES_DIR"]
    env = os.environ | dict.fromkeys(places, str(tmp_path)) | {"JUPYTER_TOKEN": secrets.token_hex()}
    options = {"cwd": root, "env": env, "stderr": subprocess.PIPE, "start_new_session": True}
    with subprocess.Popen(["make", "-o", ".venv/installed", "lab"], text=True, **options) as server:
        try:
            line = next(line for line in server.stderr if "http://127.0.0.1:" in line)
            yield Lab(tab, root, f"{line.split()[-1].split('?')[0]}?token={env['JUPYTER_TOKEN']}")
        finally:
            os.killpg(server.pid, signal.SIGTERM)
            server.communicate()
    assert [fault for fault in tab.faults if fault.startswith("outside")] == []


def test_make_lab_opens_the_introduction_and_its_links_lead_to_full_pages(tab, lab):
    tab.goto(lab.address)
    page = lab.ready("chapters/intro.ipynb")
    listed = page.locator("h2:has-text('The chapters') ~ ol a")
    listed.last.wait_for(state="attached")
    assert listed.all_text_contents() == [title(cells) for _, _, cells in chapters()]
    listed.nth(2).click()
    for words in "Run this notebook first", "%pip install", "UCB and its logarithmic regret":
        lab.lands_on("chapters/bandits/ucb.ipynb", words)

    introduction = " ".join(map(text, cells_of(ROOT / "chapters/intro.ipynb")))
    files = set(re.findall(r"\]\(([\w/]+\.md)\)", introduction))
    assert len(files) >= 4
    for file in files:
        lab.open_alone("chapters/intro.ipynb").locator(f"a[href*='{file}']").first.click()
        words = lab.ready(f"chapters/{file}").locator(".jp-RenderedMarkdown")
        words.locator("h1").wait_for()
        assert len(words.inner_text()) > 2000 and "```" not in words.inner_text()


def test_a_link_lands_on_its_statement_and_a_citation_on_its_entry(lab):
    ucb = "chapters/bandits/ucb.ipynb"
    lab.open("chapters/appendix/terms.md")
    for words, file, target in [
        (
            "lemma “Pulls of a suboptimal arm”",
            ucb,
            f"Lemma {UCB}.4 (Pulls of a suboptimal arm). Run",
        ),
        (
            "Hoeffding's inequality",
            "chapters/bandits/concentration.ipynb",
            "inequality). The first case",
        ),
        ("Lai and Robbins (1985)", "chapters/references.ipynb", "Asymptotically efficient"),
        ("Fast RL lecture", "chapters/intro.ipynb", "Source (The Fast RL lecture)."),
    ]:
        link = lab.open_alone(ucb).locator(LINK, has_text=words).last
        lab.tab.wait_for_function(f"{CURRENT}.content.widgets.every(c => !c.isPlaceholder())")
        link.click()
        lab.lands_on(file, target)


def test_the_link_to_a_solution_shows_no_other(lab):
    from playwright.sync_api import expect

    file = "chapters/solutions/ucb_solutions.ipynb"
    pointers = lab.open("chapters/bandits/ucb.ipynb").locator("a:text('in another notebook')")
    lab.tab.wait_for_function(f"{CURRENT}.content.widgets.every(c => !c.isPlaceholder())")
    pointers.nth(2).click()
    heading = (page := lab.ready(file)).locator(".jp-Cell.jp-mod-active")
    expect(heading).to_contain_text(f"Exercise {UCB}.3", timeout=60_000)
    expect(shown := page.locator("strong:visible", has_text="Solution ")).to_have_count(0)
    heading.get_by_text("cells hidden").click()
    expect(shown).to_have_text([f"Solution {UCB}.3 (More noise than you thought)."])
    expect(page.locator(".jp-Cell:visible", has_text="exercises.ucb.")).to_have_count(1)


def test_run_all_shows_no_solution_and_the_saved_chapter_keeps_its_slider_s_picture(tab, lab):
    file = "chapters/bandits/ucb.ipynb"
    page = lab.run_and_save(file)
    picture = page.locator(".widget-html img").first
    before = picture.get_attribute("src")
    page.locator(".noUi-handle").first.press("ArrowRight")
    tab.wait_for_function(
        "old => document.querySelector('.widget-html img').src != old", arg=before
    )
    assert page.locator("img[src^='data:image/webp']:visible").count() == 1
    assert page.locator(ERROR).count() == 0
    assert page.locator(".jp-OutputArea strong:has-text('Not yet attempted')").count() == 8
    assert page.locator(".jp-MarkdownCell details:not([open])").count() >= 5
    saved = (lab.root / file).read_text(encoding="utf-8")
    assert "image/png" in saved and "2 - sqrt(2)" not in saved and r"2 - \\sqrt" not in saved

    page = lab.reopen_without_the_kernel(file)
    page.get_by_text("This is a saved picture").wait_for()
    assert page.locator("img[src^='data:image/webp']:visible").get_attribute("src") == before
    (error := page.get_by_text("model not found")).wait_for(state="attached")
    assert not error.is_visible()


def test_a_typed_proof_has_a_verdict_on_each_line_and_her_words_stay_text(lab):
    proof = "\nU = mu_hat + b by index\n<= mu + 2b by <img src=x> [a](b) *c*\n"
    sketch = "\nU = mu_hat + b by index\n<= mu + 2b by ?\n"
    calls = (f'exercises.first_proofs.a_chain("""{text}""")' for text in (sketch, proof))
    lab.write("proof.ipynb", ["from regretbook import exercises", *calls])
    marks = lab.run_and_save("proof.ipynb").locator(".jp-OutputArea-output")
    marks.first.locator("mjx-container").wait_for()
    assert [x[:8] for x in marks.first.locator("li").all_inner_texts()] == ["✓ Line 2", "? Line 3"]
    assert marks.last.inner_text().count("<img src=x> [a](b) *c*") == 2
    assert marks.last.locator("img, a, em").count() == 0


def test_a_progress_bar_leaves_nothing_in_the_saved_notebook(lab):
    slow = "import time\nimport regretbook as rb\nclass Slow(rb.BanditAgent):\n    def act(self):\n"
    slow += "        time.sleep(0.01)\n        return 0"
    lab.write("slow.ipynb", [slow, "rb.simulate(rb.BernoulliBandit([1, 0]), Slow(), 800, runs=1)"])
    page = lab.open("slow.ipynb")
    lab.tab.evaluate("() => { jupyterapp.commands.execute('notebook:run-all-cells') }")
    page.get_by_text("steps/s").wait_for()
    page.get_by_text("at step 800").wait_for()
    lab.command("docmanager:save")
    assert "widget-view" not in (lab.root / "slow.ipynb").read_text(encoding="utf-8")
    page = lab.reopen_without_the_kernel("slow.ipynb")
    page.get_by_text("at step 800").wait_for()
    assert not re.search("model not found|steps/s", page.inner_text())


def test_her_agent_on_workers_shows_its_progress_and_an_interrupt_is_short(lab):
    hers = "import regretbook as rb\nclass Mine(rb.BanditAgent):\n    def act(self): return 0"
    call = "rb.simulate(rb.BernoulliBandit([1, 0]), Mine(), {}, runs=2, workers=2)"
    lab.write("long.ipynb", [hers, call.format("10**12"), call.format(100)])
    page = lab.open("long.ipynb")
    lab.tab.evaluate("() => { jupyterapp.commands.execute('notebook:run-all-cells') }")
    page.get_by_text(re.compile(r"\d[kM]/2.00T")).wait_for()  # Neither run will ever end.
    lab.command("notebook:interrupt-kernel")
    page.get_by_text("KeyboardInterrupt").wait_for()
    lab.command("notebook:run-cell")  # The last one is selected.
    page.get_by_text("at step 100").wait_for()
    shown = "\n".join(page.locator(ERROR).all_inner_texts()).strip().splitlines()
    assert shown == [f"Line 1: {call.format('10**12')}", "KeyboardInterrupt"]


def test_a_failed_check_is_typeset_and_still_stops_the_notebook(lab):
    opening = "from regretbook import check\nfrom regretbook.symbols import n"
    lab.write("false.ipynb", [opening, "check.at_most(n + 1, n**2)", "print('went' + ' on')"])
    page = lab.run_and_save("false.ipynb")
    verdict = page.locator(".jp-OutputArea .jp-RenderedMarkdown", has_text="✗ False at")
    verdict.locator("mjx-container").first.wait_for()
    shown = nbformat.read(lab.root / "false.ipynb", 4).cells[1].outputs[0].data["text/markdown"]
    assert re.search(r"n = 1.*2.*1", shown)
    error = page.locator(ERROR).inner_text()
    assert "Refuted" in error and ".py" not in error and len(error.strip().splitlines()) <= 2
    assert "went on" not in page.inner_text()


def test_the_introduction_s_example_leaves_a_chapter_s_checks_working(lab):
    introduction = " ".join(map(text, cells_of(ROOT / "chapters/intro.ipynb")))
    example = re.search(r"```python\n(.*?)```", introduction, re.DOTALL)[1]
    first = code_of(cells_of(ROOT / "chapters/bandits/ucb.ipynb"))[0]
    lab.write("example.ipynb", [first, example, "check.at_most(log(sqrt(T)), T)"])
    page = lab.run_and_save("example.ipynb")
    assert "100 runs" in page.inner_text() and page.locator(ERROR).count() == 0
    page.get_by_text("✓ Proved").wait_for()


def test_a_sheet_opens_where_it_is_written_and_marks_an_answer(lab):
    file, made = "_build/sheets/ucb.ipynb", sheets()[f"{UCB:02}_ucb"]
    starter = next(cell for cell in made.cells if "c=..." in cell.source)
    starter.source = starter.source.replace("c=...", "c=3 / 5")
    (lab.root / file).parent.mkdir(parents=True)
    nbformat.write(made, lab.root / file)
    page = lab.run_and_save(file)
    assert page.locator(ERROR).count() == 0
    marks = page.locator(".jp-OutputArea .jp-RenderedMarkdown strong")
    assert marks.all_text_contents() == ["✗ Wrong.", *["○ Not yet attempted."] * 7]
    assert page.locator(".jp-RenderedMarkdown a[href*='.ipynb']").count() == 0
    page = lab.reopen_without_the_kernel(file)
    page.locator(".jp-Placeholder", has_text="Set-up: run this cell first").wait_for()
    assert "import numpy" not in page.inner_text()
