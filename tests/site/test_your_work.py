"""A proof exercise in the page, and her answers from the browser to the instructor's table."""

import json
import re
import subprocess
import sys
from copy import deepcopy

import pytest
from browsing import Cell, box_with, kept_text, serious_findings, visit
from playwright.sync_api import expect

from tools.site.serving import SITE

pytestmark = pytest.mark.full_site
FIRST, WORK = "chapters/appendix/first_proofs", "chapters/appendix/your_work"
CHAIN = "first_proofs.a_chain"
ANSWER = 'exercises.first_proofs.a_chain("""\nU = mu_hat + b by index\n<= mu + 2b by {}\n""")'
TRAP = "<img src=x onerror=window.sprung=1>"
FILE = {
    "format": "regretbook answers",
    "version": 1,
    "answers": {CHAIN: {"text": "from the file", "time": "2020-01-01T00:00:00Z"}},
}


def press(tab, name):
    tab.get_by_role("button", name=name, exact=True).click()


def load(tab, content):
    """Return what the page says of the file."""
    status = tab.locator(".your-work").get_by_role("status")
    status.evaluate("status => status.replaceChildren()")
    with tab.expect_file_chooser() as chooser:
        press(tab, "Load a file")
    chooser.value.set_files({"name": "hers.json", "mimeType": "", "buffer": content.encode()})
    expect(status).not_to_be_empty()
    return status.inner_text()


def test_from_a_sketch_to_the_instructors_table(tab, address, tmp_path):
    visit(tab, address, FIRST)
    cell = Cell(box_with(tab, "a_chain("))
    assert "Left to prove" in cell.run(ANSWER.format("?"))
    cell.run(ANSWER.format("index"))
    assert [x[:8] for x in cell.output.locator("li").all_inner_texts()] == ["✓ Line 2", "✗ Line 3"]
    assert cell.box.locator(".live-failed").inner_text() == "<= mu + 2b by index"
    cell.type(ANSWER.format("").removesuffix(' \n""")'))
    tab.keyboard.type(" ")
    expect(cell.box.locator(".cm-completionLabel")).to_have_text(["accurate", "index", "algebra"])
    assert cell.run(ANSWER.format("accurate")).startswith("✓ Right")

    visit(tab, address, FIRST)
    box = box_with(tab, "a_chain(")
    expect(box).to_contain_text("✓ Right")
    assert tab.workers == []
    Cell(box).type(ANSWER.format("index"))
    expect(box).not_to_contain_text("Right")
    tab.keyboard.press("Control+z")
    expect(box).to_contain_text("✓ Right")

    visit(tab, address, WORK)
    expect(tab.locator(".your-work")).to_contain_text("You have solved 1 of")
    tab.get_by_label("Your name").fill("Zoë / N")
    with tab.expect_download() as download:
        press(tab, "Save as a file")
    assert download.value.suggested_filename == "regretbook-Zoë-N.json"
    download.value.save_as(file := tmp_path / "class" / "hers.json")
    subprocess.run([sys.executable, "-m", "regretbook.marking", "class"], cwd=tmp_path, check=True)
    assert "hers.json,Zoë / N,1,1," in (tmp_path / "marks.csv").read_text("utf-8")

    tab.evaluate("localStorage.clear()")
    visit(tab, address, WORK)
    expect(tab.locator(".your-work")).to_contain_text("You have solved 0 of")
    assert load(tab, "\ufeff" + file.read_text("utf-8")) == "Loaded 1 new answer."
    tab.get_by_role("link", name="Exercise 3 (A chain)").click()
    expect(tab.locator("#ex-first-a-chain")).to_contain_text("✓ Right")
    assert tab.faults == []


def test_an_experiment_or_a_reset_loses_no_right_answer(tab, address):
    visit(tab, address, FIRST)
    cell = Cell(box_with(tab, "a_chain("))
    for reason in "accurate", "index":
        cell.run(ANSWER.format(reason))
    cell.press("Reset")
    visit(tab, address, WORK)
    expect(tab.locator(".your-work")).to_contain_text("You have solved 1 of")
    assert tab.locator(".your-work pre").first.text_content() == ANSWER.format("accurate")


def test_loading_replaces_nothing_until_she_chooses(tab, address):
    visit(tab, address, FIRST)
    Cell(box_with(tab, "a_chain(")).type("typed here")
    visit(tab, address, WORK)
    for button, text in ("Keep this browser's", "typed here"), ("Take the file's", "from the file"):
        assert "1 different answer" in load(tab, json.dumps(FILE))
        expect(tab.locator(".work-choices")).to_contain_text("In this browser (newer)")
        assert kept_text(tab, CHAIN) == "typed here"
        assert serious_findings(tab, ".your-work") == []
        press(tab, button)
        assert kept_text(tab, CHAIN) == text
        expect(tab.locator(".work-choices")).to_be_empty()


def test_a_bad_file_loads_nothing_and_says_why(tab, address):
    damaged = deepcopy(FILE)
    damaged["answers"]["ucb.write_ucb"] = {"text": 5}
    visit(tab, address, WORK)
    for content, words in [
        (json.dumps(FILE)[:-9], "or it is damaged"),
        ("null", "not a file of answers"),
        (json.dumps(FILE | {"version": 2}), "a later edition"),
        (json.dumps(damaged), "ucb.write_ucb is damaged"),
        (" " * 5_000_001, "over 5 MB"),
    ]:
        assert words in load(tab, content)
    assert not tab.evaluate("Object.keys(localStorage).some(key => key.startsWith('regretbook'))")


def test_what_a_file_holds_stays_text(tab, address):
    verdict = {"status": "right", "markdown": f"{TRAP} [a](x.html)", "of": TRAP}
    visit(tab, address, WORK)
    load(tab, json.dumps(FILE | {"answers": {CHAIN: {"text": TRAP, "verdict": verdict}}}))
    assert tab.locator(".your-work pre").text_content() == TRAP
    visit(tab, address, FIRST)
    expect(tab.locator(".live-kept")).to_have_text(verdict["markdown"])
    assert tab.evaluate("window.sprung") is None and tab.faults == []


def test_the_first_editions_answers_are_listed_and_saved_even_if_their_exercise_has_gone(
    tab, address
):
    old = {"ucb.write_ucb": "# Δ ≥ 0\n\tmine  \n", "ucb.since_removed": "still mine"}
    visit(tab, address, WORK)
    kept = {f"regretbook:answer:{marker}": text for marker, text in old.items()}
    tab.evaluate("kept => Object.assign(localStorage, kept)", kept)
    visit(tab, address, WORK)
    assert tab.locator(".your-work pre").all_text_contents() == list(old.values())
    with tab.expect_download() as download:
        press(tab, "Save as a file")
    saved = json.loads(download.value.path().read_bytes())["answers"]
    assert {marker: answer["text"] for marker, answer in saved.items()} == old


def test_two_copies_on_one_host_keep_their_answers_apart(tab, address):
    def serve(route):
        route.fulfill(path=SITE / route.request.url.partition("/copy/")[2].partition("?")[0])

    tab.context.route(re.compile("/copy/"), serve)
    for root, text in (address, "first"), (f"{address}copy/", "second"):
        visit(tab, root, FIRST)
        Cell(box_with(tab, "a_chain(")).type(text)
    for root, text in (address, "first"), (f"{address}copy/", "second"):
        visit(tab, root, WORK)
        assert tab.locator(".your-work pre").all_text_contents() == [text]
