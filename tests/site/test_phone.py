"""Scrolling, figures and drawers on a narrow screen. test_pages.py checks that every page fits."""

import io

import numpy as np
import pytest
from PIL import Image

from tools.book.catalogue import ROOT
from tools.book.support import Support

pytestmark = pytest.mark.site
PHONE, DESK = {"width": 390, "height": 844}, {"width": 1300, "height": 900}
ARROWS = (0, 114, 178)
# Add a formula, as a live cell does, or a listing. (A live cell's own text wraps.)
INSERT = """async ([tag, text]) => {
  const box = Object.assign(document.createElement(tag), {id: 'late', textContent: text});
  const output = document.createElement('p');
  if (tag != 'pre') [box.className, output.className] = ['math', 'live-output'];
  output.append(box, ', and so on');
  document.querySelector('article h1').after(output);
  await MathJax.typesetPromise([box]);
}"""
SUM = " + ".join(["x"] * 16)


@pytest.fixture
def expect():
    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)
    return expect


@pytest.fixture
def phone(tab, address):
    def visit(name):
        tab.set_viewport_size(PHONE)
        tab.goto(f"{address}chapters/{name}.html")
        tab.evaluate("window.MathJax?.startup?.promise")
        return tab

    yield visit
    assert tab.faults == []


def pixels(element):
    return np.asarray(Image.open(io.BytesIO(element.screenshot())).convert("RGB"), dtype=int)


def shows_arrows(element):
    edge = pixels(element)[2:-2, -12:-2]
    return (edge == ARROWS).all(axis=2).mean() > 0.5


@pytest.mark.parametrize(
    "tag, text",
    [("div", rf"\[{SUM}\]"), ("span", rf"\({SUM}\)"), ("pre", SUM)],
    ids=["display", "inline", "listing"],
)
def test_what_arrives_later_is_marked_only_while_it_overflows(phone, expect, tag, text):
    tab = phone("bandits/regret_decomposition")
    tab.evaluate(INSERT, [tag, text])
    box = tab.locator("#late")
    expect(box).to_have_attribute("tabindex", "0")
    assert shows_arrows(box)
    box.press("ArrowRight")
    expect(box).not_to_have_js_property("scrollLeft", 0)
    box.evaluate("box => box.scrollTo({left: box.scrollWidth, behavior: 'instant'})")
    expect(box).to_have_attribute("data-more", "left")
    if tag == "span":
        assert box.text_content().endswith(",")

    tab.set_viewport_size(DESK)
    expect(box).to_have_js_property("tabIndex", -1)
    assert not shows_arrows(box)


def test_the_arrows_go_as_soon_as_a_formula_would_fit_without_them(phone, expect):
    tab = phone("bandits/regret_decomposition")
    tab.evaluate(INSERT, ["div", rf"\[{SUM}\]"])
    box = tab.locator("#late")
    expect(box).to_have_attribute("tabindex", "0")
    lacking = box.evaluate("box => box.scrollWidth - box.offsetWidth")
    box.evaluate("box => box.style.fontSize = getComputedStyle(box).fontSize")
    tab.set_viewport_size(PHONE | {"width": PHONE["width"] + lacking + 4})
    expect(box).to_have_js_property("tabIndex", -1)


def test_tab_passes_over_formulas_that_fit(phone):
    tab = phone("bandits/ucb")
    theorem = tab.locator("#thm-ucb")
    assert theorem.locator("mjx-container").count() > 3
    theorem.evaluate("box => { box.tabIndex = -1; box.focus() }")
    tab.keyboard.press("Tab")
    assert tab.evaluate("document.activeElement.tagName") == "A"


def test_a_figure_and_a_slider_enlarge(phone, expect):
    tab = phone("bandits/regret_decomposition")
    still = tab.locator(".enlargeable:not(.slider *)").first
    slider = tab.locator(".slider").first
    for figure in still, slider:
        image, picture = figure.locator("img:visible"), figure.locator(".picture")
        small = image.bounding_box()
        figure.get_by_role("button", name="Enlarge figure").press("Enter")
        large = image.bounding_box()
        assert small["width"] < 390 and large["width"] >= 690
        assert large["width"] / large["height"] == pytest.approx(
            small["width"] / small["height"], rel=0.01
        )
        expect(picture).to_have_attribute("tabindex", "0")
        assert shows_arrows(picture)
        assert tab.evaluate("document.documentElement.scrollWidth") <= 390

    control, image = slider.locator("input"), slider.locator("img:visible")
    control.press("Home")
    first = image.get_attribute("src")
    control.press("End")
    assert image.get_attribute("src") != first and image.bounding_box()["width"] >= 690
    slider.locator(".picture").click()
    assert image.bounding_box()["width"] < 390


def test_the_contents_drawer_closes_on_the_chosen_section(phone, expect):
    tab = phone("bandits/regret_decomposition")
    tab.locator(".secondary-toggle:visible").click()
    link = tab.locator("dialog[open] .toc-h2 > a").nth(2)
    section = link.get_attribute("href")
    link.click()
    expect(tab.locator("dialog[open]")).to_have_count(0)
    expect(tab.locator(f"{section} > h2")).to_be_in_viewport()


def test_a_slider_agrees_with_its_picture_after_back(phone, address, expect):
    tab = phone("bandits/regret_decomposition")
    slider = tab.locator(".slider").first
    control, frames = slider.locator("input"), slider.locator("[data-value]")
    start = control.input_value()
    control.press("End" if start == "0" else "Home")
    moved = control.input_value()
    tab.goto(f"{address}genindex.html")
    tab.go_back()
    expect(control).to_have_value(moved)
    expect(frames.nth(int(moved))).to_be_visible()
    expect(frames.nth(int(start))).to_be_hidden()
    expect(slider.locator("output")).to_have_text(
        frames.nth(int(moved)).get_attribute("data-value")
    )


def test_in_the_dark_a_figure_is_light_lines_on_the_page_itself(tab, phone):
    tab.emulate_media(color_scheme="dark")
    phone("bandits/regret_decomposition")
    page = pixels(tab.locator("article h1"))[0, -1]
    assert page.max() < 60
    for figure in ".enlargeable:not(.slider *)", ".slider":
        seen = pixels(tab.locator(f".cell_output:has({figure})").first)
        is_page = (abs(seen - page) <= 2).all(axis=2)
        assert is_page.mean() > 0.6 and is_page[:, [0, -1]].mean() > 0.95
        assert pixels(tab.locator(f"{figure} img:visible").first).max() > 150


def test_the_table_of_results_has_room_for_its_words(phone):
    tab = phone("appendix/results")
    for screen in PHONE, DESK:
        tab.set_viewport_size(screen)
        tables = tab.locator(".pst-scrollable-table-container:has(.results)")
        assert tables.evaluate_all("all => all.every(box => box.scrollWidth <= box.clientWidth)")
        widths = tables.locator("td").evaluate_all("cells => cells.map(c => c.clientWidth)")
        assert len(widths) == 2 * len(Support(ROOT).results) and min(widths) > 200
