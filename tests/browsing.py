"""What the tests of the built site do with a tab."""


def settle(tab):
    tab.wait_for_load_state()
    tab.evaluate("window.MathJax?.startup?.promise")


def visit(tab, address, page="chapters/bandits/ucb"):
    tab.goto(f"{address}{page}.html")
    settle(tab)


def serious_findings(tab, *within, **options):
    """Return the faults of accessibility."""
    from axe_playwright_python.sync_playwright import Axe

    # MathJax's glyphs are tens of thousands of empty elements, in the colour of their text.
    context = {"include": list(within), "exclude": [["mjx-math"], ["mjx-assistive-mml"]]}
    found = Axe().run(tab, context, {"resultTypes": ["violations"], "preload": False, **options})
    return [
        f"{v['id']}: {v['nodes'][0]['html'][:150]} {v['nodes'][0]['failureSummary'][:300]}"
        for v in found.response["violations"]
        if v["impact"] in ("serious", "critical")
    ]
