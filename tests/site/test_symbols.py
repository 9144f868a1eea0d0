"""Pointing at a symbol, or tapping it, says what it is."""

import pytest
from browsing import visit
from playwright.sync_api import expect

from tools.book.catalogue import ROOT

pytestmark = [pytest.mark.site, pytest.mark.slow]
DISK = f"{(ROOT / '_build' / 'html').as_uri()}/"
# A formula that is typeset late, as a live cell's verdict is.
ADD = r"""async tex => {
  const line = document.createElement("p");
  Object.assign(line, {id: "added", textContent: `\\(${tex}\\)`});
  document.querySelector("article").prepend(line);
  await MathJax.typesetPromise([line]);
}"""
MEANINGS = """formulas => formulas.map(tex =>
  Symbols.meaning(Symbols.within(MathJax.tex2chtml(tex))[0])?.words ?? "")"""
IN_CLIPPING = {
    r"\hat{V}_{h + 1}(s)": "the optimistic value of a state",
    r"\hat V": "the optimistic value of a state",
    r"V^{*}_{h+1}": "the optimal value: the most",
    r"V_0^*": "the optimal value, before",
    r"V^{\pi^{k}}_{h}(s)": "the value of the policy",
    r"\pi^k_h(s)": "the policy played",
    r"s_h^k": "the state at stage",
    r"\Delta_h^2": "the suboptimality gap",
    r"\bar\Delta_h": "the floored gap",
    r"\Delta_{\min}": "the least positive gap",
    r"\mathbb{E}": "expectation",
    r"\mathbb{1}\{x\}": "the indicator",
    r"n_{\max}": "a count beyond which",
    **dict.fromkeys(["V_h", "E", "1", "g", r"\delta'", r"s_{\min}", r"\gamma", r"\lambda_h"], ""),
}


def test_the_mouse_gets_the_meaning_of_the_very_symbol(tab):
    tab.route(lambda url: url.startswith(DISK), lambda route: route.continue_())
    visit(tab, DISK, "chapters/episodic/clipping")
    for tex, words in zip(IN_CLIPPING, tab.evaluate(MEANINGS, [*IN_CLIPPING]), strict=True):
        assert words.startswith(IN_CLIPPING[tex]) and bool(words) == bool(IN_CLIPPING[tex]), tex

    tab.evaluate(ADD, r"\hat V_h + A^H + x")
    meaning, letters = tab.locator("#meaning"), tab.locator("#added mjx-mi")
    for i, words in enumerate(["optimistic", "optimistic", "of actions", "of stages"]):
        letters.nth(i).hover()
        expect(meaning).to_contain_text(words)
    tab.keyboard.press("Escape")
    expect(meaning).to_have_count(0)
    letters.first.hover()
    expect(meaning).to_be_visible()
    letters.last.hover()
    expect(meaning).to_have_count(0)
    letters.first.click(button="right")
    expect(tab.get_by_text("Show Math As")).to_be_visible()
    assert tab.faults == []


def test_a_tap_gets_a_meaning_that_fits_a_phone(browser, address):
    with browser.new_context(viewport={"width": 320, "height": 600}, has_touch=True) as phone:
        visit(tab := phone.new_page(), address, "chapters/bandits/regret_decomposition")
        tab.evaluate(ADD, r"\mu_a")
        tab.locator("#added mjx-mi").first.tap()
        expect(meaning := tab.locator("#meaning")).to_contain_text("the mean reward of arm")
        box = meaning.bounding_box()
        assert min(box["x"], box["y"]) >= 0 and box["x"] + box["width"] <= 320
        tab.locator("article h1").tap()
        expect(meaning).to_have_count(0)
