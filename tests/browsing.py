"""What the tests of the built site do with a tab."""

# MathJax's glyphs are tens of thousands of empty elements, in the colour of their text. Telling axe
# to exclude them takes quadratic time, so each formula is an empty box of its size for a moment.
WITHOUT_GLYPHS = """() => {
  const formulas = [...document.querySelectorAll('mjx-math')]
    .map(e => [e, e.offsetWidth, e.offsetHeight, document.createElement('span')]);
  for (const [e, width, height, box] of formulas) {
    box.style.cssText = `display: inline-block; width: ${width}px; height: ${height}px`;
    e.replaceWith(box);
  }
  return () => formulas.forEach(([e, , , box]) => box.replaceWith(e));
}"""
# What has just been unfolded fades in, and has less contrast until it has.
FADED_IN = """() => document.getAnimations()
  .filter(a => a.effect.getTiming().iterations < Infinity).forEach(a => a.finish())"""


def settle(tab):
    tab.wait_for_load_state()
    tab.evaluate("window.MathJax?.startup?.promise")


def visit(tab, address, page="chapters/bandits/ucb"):
    tab.goto(f"{address}{page}.html")
    settle(tab)


def serious_findings(tab, *within, **options):
    """Return the faults of accessibility."""
    from axe_playwright_python.sync_playwright import Axe

    tab.evaluate(FADED_IN)
    restore = tab.evaluate_handle(WITHOUT_GLYPHS)
    context = {"include": list(within)}
    found = Axe().run(tab, context, {"resultTypes": ["violations"], "preload": False, **options})
    restore.evaluate("restore => restore()")
    return [
        f"{v['id']}: {v['nodes'][0]['html'][:150]} {v['nodes'][0]['failureSummary'][:300]}"
        for v in found.response["violations"]
        if v["impact"] in ("serious", "critical")
    ]


class Cell:
    """A cell of the page, opened."""

    def __init__(self, box):
        self.box, self.tab = box, box.page
        self.editor, self.output = box.locator(".cm-content"), box.locator(".live-output")
        self.status = box.get_by_role("status")
        self.press("Edit and run")
        self.editor.wait_for()

    def press(self, name):
        self.box.get_by_role("button", name=name, exact=True).click()

    def type(self, source):
        self.editor.press("Control+a")
        self.tab.keyboard.insert_text(source)

    def run(self, source=None):
        if source is not None:
            self.type(source)
        self.press("Run")
        self.box.locator("button:disabled", has_text="Stop").wait_for()
        self.tab.evaluate("MathJax.typesetPromise([])")
        return self.output.inner_text()


def boxes(tab, words=None):
    """Find the live cells once: their text is about to change, and a page is slow to search."""
    names = tab.locator(".cell.live", has_text=words).evaluate_all(
        "all => all.map(box => box.id ||= 'chosen' + (window.chosen = (window.chosen ?? 0) + 1))"
    )
    return [tab.locator(f"xpath=id('{name}')") for name in names]


def box_with(tab, words):
    return boxes(tab, words)[0]


def kept_text(tab, marker):
    """Return the answer that the browser keeps, for a book at the root of its host."""
    return tab.evaluate("key => JSON.parse(localStorage[key]).text", f"regretbook:work:/:{marker}")
