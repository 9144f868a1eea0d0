"""Cells that run in the page, as a reader uses them."""

import re

import pytest
from browsing import Cell, box_with, boxes, kept_text, visit
from playwright.sync_api import expect

from tools.book.catalogue import ROOT, cells_of, chapter_numbers, text
from tools.book.needed_code import free_names, needed

pytestmark = pytest.mark.full_site
UCB = "chapters/bandits/ucb"
LEMMA, THEOREM = "prove(theory.pulls_of_worse_arm", "prove(theory.ucb_regret"
MARKER = re.compile(r"exercises\.\w+\.\w+\(")
UCB_INDEX = """\
def index(arm):
    return arm.mean + np.sqrt({} * np.log(arm.T) / arm.n)

exercises.ucb.write_ucb(index)"""
TYPED_PROOF = '''\
for_later = 1
claim = check.prove("""let x real
fact small: x <= 2
fact smaller: x <= 1
show x <= 1
  x <= 1  by small  # too small
""")'''
# What an output says in words: the marks, the verdicts, and what is printed. The book's leaves
# out a proof's goal if the box above has it.
WORDS = r"""box => {
  const copy = box.cloneNode(true);
  copy.querySelectorAll('.math, mjx-container, button, .proof-goal').forEach(e => e.remove());
  return copy.textContent.replace(/[^\p{L}\p{N}]+/gu, '');
}"""


def solution(tab, marker):
    """Return the call of the marker that the page's solution shows, and what leads up to it."""
    box = tab.locator("details.solution", has_text=marker)
    cells = box.locator(".cell_input pre").all_text_contents()
    last = next(i for i, code in enumerate(cells) if marker in code)
    return "\n".join([*needed(cells[:last], free_names([cells[last]])), cells[last]])


@pytest.mark.slow
@pytest.mark.parametrize("name", [*chapter_numbers(), "chapters/appendix/first_proofs"])
def test_every_cell_says_what_the_book_says_and_every_solution_is_right(tab, address, name):
    visit(tab, address, name)
    tab.evaluate("document.querySelectorAll('article details').forEach(d => d.open = true)")
    marked, faults = [], []
    for box in boxes(tab):
        source = box.locator(".cell_input pre").text_content()
        printed = "".join(part.evaluate(WORDS) for part in box.locator(".cell_output").all())
        cell = Cell(box)
        said = cell.run()
        if cell.output.evaluate(WORDS) != (printed or "Thecellrananditscheckspassed"):
            faults.append(f"{source}\nsays\n{said}\nand not\n{printed}")
        for marker in MARKER.findall(source):
            marked.append(marker)
            cell.run(source + solution(tab, marker))  # The starter declares the symbols.
            if not (said := cell.output.locator("> *").last.inner_text()).startswith("✓ Right"):
                faults.append(f"the solution to {marker}) gets\n{said}")
    assert not faults, "\n\n".join(faults)
    whole = "".join(map(text, cells_of(ROOT / f"{name}.ipynb")))
    assert marked == MARKER.findall(whole)
    expect(tab.locator(".live-chart canvas")).to_have_count(whole.count("rb.chart("))
    assert tab.locator("mjx-merror, mjx-mtext[style*='red']").all_text_contents() == []
    assert tab.faults == []


def test_nothing_loads_until_she_asks_and_then_progress_shows(tab, address):
    requests = []
    tab.context.on("request", lambda request: requests.append(request.url))
    visit(tab, address)
    tab.wait_for_load_state("networkidle")
    fetched = [url.rpartition("/live/")[2] for url in requests if "/live/" in url]
    sizes = [
        (ROOT / "_build/html/_static/live" / x.partition("?")[0]).stat().st_size for x in fetched
    ]
    assert 0 < sum(sizes) < 10_000

    box = box_with(tab, "write_ucb(")
    box.evaluate("""box => {
      window.said = [];
      const note = () => said.push(box.querySelector('[role=status]').textContent);
      new MutationObserver(note).observe(box, {childList: true, subtree: true});
    }""")
    cell = Cell(box)
    assert box.get_by_role("progressbar").is_visible()
    cell.status.get_by_text("Ready").wait_for()
    assert any(re.match(r"Downloading Python: \d+ of \d+ MB", x) for x in tab.evaluate("said"))
    assert not box.get_by_role("progressbar").is_visible()


def test_fifteen_is_refused_and_reset_brings_the_book_back(tab, address):
    visit(tab, address)
    box = box_with(tab, LEMMA)
    source = box.locator(".cell_input pre").text_content()
    cell = Cell(box)
    assert "✗" in cell.run(source.replace("<= 16 sigma", "<= 15 sigma"))
    assert "15" in "".join(cell.output.locator("mjx-assistive-mml").all_text_contents())
    assert not box.locator(".cell_output").is_visible()

    cell.press("Reset")
    assert "<= 16 sigma" in cell.editor.inner_text()
    assert box.locator(".cell_output").is_visible() and cell.output.inner_text() == ""
    assert "✗" not in cell.run()
    cell.output.get_by_role("link", name="pulls, for any split").hover()
    expect(tab.get_by_role("tooltip")).to_contain_text("cited as pulls_any_split")


def test_a_verdict_does_not_wait_for_the_index_that_its_links_need(tab, address):
    held = []
    tab.route("**/statementindex.js", lambda route: held.append(route))
    visit(tab, address)
    cell = Cell(box_with(tab, LEMMA))
    assert "Proved" in cell.run() and cell.output.locator("a").count() == 0
    with tab.expect_response("**/statementindex.js"):
        held.pop().continue_()
    cell.output.get_by_role("link", name="pulls, for any split").wait_for()


def test_on_a_phone_the_editor_hides_no_part_of_a_line(tab, address):
    tab.set_viewport_size({"width": 390, "height": 844})
    visit(tab, address)
    box = box_with(tab, LEMMA)
    Cell(box).editor.wait_for()
    whole, seen = box.locator(".cm-scroller").evaluate("e => [e.scrollWidth, e.clientWidth]")
    assert 0 < whole <= seen


def test_her_answer_is_marked_and_kept_under_its_markers_name(tab, address):
    visit(tab, address)
    cell = Cell(box_with(tab, "write_ucb("))
    assert cell.run(UCB_INDEX.format(1)).startswith("✗ Wrong")
    assert cell.run(UCB_INDEX.format(4)).startswith("✓ Right")
    kept = kept_text(tab, "ucb.write_ucb")
    assert kept == UCB_INDEX.format(4)

    visit(tab, address)
    box = box_with(tab, "write_ucb(")
    assert box.locator(".cell_input pre").text_content() == kept
    assert not box.locator(".cell_output").is_visible()
    assert Cell(box).run().startswith("✓ Right")


def test_answers_kept_by_the_first_edition_open_whole(tab, address):
    markers = "uneven_split fixed_delta more_noise many_chances write_ucb write_ucb1".split()
    kept = {f"regretbook:answer:ucb.{x}": f"# Δ ≥ 0 <b>\n\n\tmine = '{x}'  \n\n" for x in markers}
    visit(tab, address)
    tab.evaluate("kept => Object.assign(localStorage, kept)", kept)
    visit(tab, address)
    shown = tab.locator(".cell.live-changed .cell_input pre").all_text_contents()
    assert sorted(shown) == sorted(kept.values())

    cell = Cell(box_with(tab, "'write_ucb'"))
    cell.editor.press("Control+End")
    cell.editor.press("1")
    assert kept_text(tab, "ucb.write_ucb") == kept["regretbook:answer:ucb.write_ucb"] + "1"
    assert {key: tab.evaluate("key => localStorage[key]", key) for key in kept} == kept
    cell.press("Reset")
    visit(tab, address)
    assert tab.locator(".cell.live-changed").count() == len(markers) - 1


def test_two_tabs_share_one_answer(tab, address):
    visit(tab, address)
    with tab.expect_popup() as opened:
        tab.evaluate("() => { window.open(location.href) }")
    other = opened.value
    other.wait_for_load_state()
    idle, unopened = Cell(box_with(tab, "write_ucb(")), box_with(other, "write_ucb(")
    idle.type(UCB_INDEX.format(1))
    expect(unopened.locator(".cell_input pre")).to_have_text(UCB_INDEX.format(1))
    assert not unopened.locator(".cell_output").is_visible()
    assert idle.run().startswith("✗ Wrong")

    Cell(unopened).type(UCB_INDEX.format(4))
    expect(idle.output).to_be_hidden()
    assert idle.run().startswith("✓ Right")
    assert kept_text(tab, "ucb.write_ucb") == UCB_INDEX.format(4)


def test_a_typed_proof_runs_in_the_page(tab, address):
    visit(tab, address)
    cell = Cell(box_with(tab, "write_ucb("))
    text = "check.prove('let x real\\nshow x ≤ {}\\n case x < 0:\\n case otherwise:')"
    assert "Proved" in (shown := cell.run(text.format("|x|"))) and "Case" in shown
    assert "Line 4" in cell.run(text.format("x²"))

    def lines(kind):
        return cell.box.locator(kind).all_text_contents()

    def offered(typed):
        tab.keyboard.type(typed)
        cell.box.get_by_role("listbox").wait_for()
        return lines(".cm-completionLabel")

    assert "Line 5" in cell.run(TYPED_PROOF)
    assert lines(".live-failed") == ["  x <= 1  by small  # too small"]
    assert lines(".proof-keyword") == ["let", "fact", "fact", "show", "by"]
    assert lines(".proof-fact") == ["small", "smaller", "small"]
    assert lines(".proof-relation") == ["<="] * 4 and lines(".proof-comment") == ["# too small"]
    cell.editor.press("Control+End")
    for key in ["ArrowUp", "End", *["Backspace"] * len("ll  # too small")]:
        tab.keyboard.press(key)
    assert lines(".live-failed") == []
    tab.keyboard.press("Backspace")
    assert offered("a") == ["small", "smaller"]
    cell.box.get_by_role("option", name="smaller").click()
    assert cell.run() == "✓ The cell ran, and its checks passed."

    cell.type('check.prove(theory.all_pulls, """')
    tab.keyboard.type("\ninduct on T, down from 2\nstep:\nclaim mine: T >= 1 by algebra\n")
    names = offered("by ")
    assert lines(".cm-line")[-2:] == ["  claim mine: T >= 1 by algebra", "  by "]
    assert names[:2] == ["hypothesis", "mine"] and "one arm a round" in lines(
        ".cm-completionDetail"
    )
    assert "one_arm" in names and not {"all_pulls", "ucb_regret", "bellman"} & set(names)
    assert tab.faults == []


def test_a_verdict_shows_only_under_the_code_that_got_it(tab, address):
    visit(tab, address)
    proof = Cell(box_with(tab, LEMMA))
    proof.type("1 / 0")
    assert "Proved" not in proof.box.inner_text()

    cell = Cell(box_with(tab, "write_ucb("))
    assert cell.run(UCB_INDEX.format(4)).startswith("✓ Right")
    cell.type(UCB_INDEX.format(1))
    assert "Right" not in cell.box.inner_text()
    cell.type(UCB_INDEX.format(4))
    assert "✓ Right" in cell.box.inner_text()

    cell.type(f"import time\ntime.sleep(1)\n{UCB_INDEX.format(4)}")
    cell.press("Run")
    cell.type(UCB_INDEX.format(1))  # before the verdict comes
    cell.output.get_by_text("Right").wait_for(state="attached")
    assert "Right" not in cell.box.inner_text()


def test_a_theorem_says_when_she_has_changed_the_proof_of_its_lemma(tab, address):
    def notes(box):
        return " ".join(box.locator(".live-note:visible").all_inner_texts())

    visit(tab, address)
    box, below = box_with(tab, LEMMA), box_with(tab, THEOREM)
    source = box.locator(".cell_input pre").text_content()
    lemma = Cell(box)
    assert tab.locator(".live-note").count() == 0
    assert "✗" in lemma.run(source.replace("<= 16 sigma", "<= 15 sigma"))
    assert "says nothing about yours" in notes(below)  # over the book's stored verdict
    assert below.locator(".live-note a").get_attribute("href") == f"#{box.get_attribute('id')}"
    assert notes(box_with(tab, "write_ucb(")) == ""
    theorem = Cell(below)
    assert "Proved" in theorem.run() and "says nothing about yours" in notes(below)

    lemma.run("1 + 1")  # It proves nothing, and raises nothing.
    assert "Proved" in theorem.run() and "any lemma that it cites is the book's" in notes(below)
    lemma.press("Reset")
    assert "has changed since" in notes(below)
    assert "Proved" in theorem.run() and tab.locator(".live-note").count() == 0
    lemma.type("2 + 2")
    assert "says nothing about yours" in notes(below)  # over a verdict that was already there

    visit(tab, address)
    assert "says nothing about yours" in notes(box_with(tab, THEOREM))
    assert tab.faults == []


def test_a_verdict_relies_on_what_her_own_code_reads(tab, address):
    visit(tab, address)
    first, second = Cell(box_with(tab, "uneven_split(")), Cell(box_with(tab, "write_ucb("))
    first.run("factor = 4")
    assert second.run(UCB_INDEX.format("factor")).startswith("✓ Right")
    first.type("factor = 1")
    assert "has changed since" in second.box.inner_text()


def test_stop_ends_an_endless_loop_while_the_page_responds(tab, address):
    visit(tab, address)
    cell = Cell(box_with(tab, "write_ucb("))
    cell.type("while True:\n    print('again')")
    cell.editor.press("Shift+Enter")
    cell.output.get_by_text("The rest of the output is not shown").wait_for()
    cell.type(UCB_INDEX.format(4))
    cell.press("Stop")
    assert cell.status.text_content() == "Stopped."
    assert cell.run().startswith("✓ Right")


def test_what_she_types_or_prints_stays_text(tab, address):
    trap = "<img src=x onerror=window.sprung=1> [a](x.html) <http://127.0.0.1:1/>"
    visit(tab, address)
    cell = Cell(box_with(tab, "write_ucb("))
    for source in [
        f"print({trap!r})",
        f"{trap!r}",
        f"raise ValueError({trap!r})",
        f"def index(arm):\n    raise ValueError({trap!r})\nexercises.ucb.write_ucb(index)",
        f"check.prove('show 1 <= 2\\n 1 <= 2  # {trap}')",
        f"display({{'text/markdown': {trap!r}}}, raw=True)",
    ]:
        assert trap in cell.run(source)
        assert cell.output.locator("img, a").count() == 0
    cell.run(f"import sympy  # {trap}\nsympy.Symbol(r'\\href{{x.html}}{{x}}')")
    assert cell.output.locator("mjx-math").count() == 1
    assert cell.output.locator("a, [href]").count() == 0

    visit(tab, address)
    assert tab.locator(".cell.live", has_text=trap).locator("img").count() == 0
    assert tab.locator(".cell.live", has_text=trap).count() == 1
    assert tab.evaluate("window.sprung") is None and tab.faults == []


def test_mistakes_are_explained_by_her_own_lines(tab, address):
    visit(tab, address)
    cell = Cell(box_with(tab, "write_ucb("))
    assert cell.run("x = 1\nx +").startswith("Line 2 of this cell: x +\nSyntaxError")
    assert cell.run("x = 1\nx / 0").startswith("Line 2 of this cell: x / 0\nZeroDivisionError")
    assert "run the notebook in JupyterLab" in cell.run("import scipy")


def test_a_formula_can_be_evaluated(tab, address):
    visit(tab, address)
    cell = Cell(box_with(tab, "write_ucb("))
    imports = "from regretbook.symbols import A, T, evaluate"
    assert cell.run(f"{imports}\nevaluate(sqrt(A * T), A=4, T=[1, 9]).tolist()") == "[2.0, 6.0]\n"


def test_a_failed_download_is_reported_and_can_be_tried_again(tab, address):
    visit(tab, address)
    tab.context.route("**/book-*.zip", lambda route: route.fulfill(status=503))
    cell = Cell(box_with(tab, "write_ucb("))
    cell.status.get_by_text(".zip gave 503").wait_for()
    tab.context.unroute("**/book-*.zip")
    assert cell.run(UCB_INDEX.format(4)).startswith("✓ Right")
