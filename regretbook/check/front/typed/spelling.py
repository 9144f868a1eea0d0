"""Bring the ways in which people type mathematics to one spelling."""

import re
import unicodedata
from itertools import groupby

SIGNS = {
    **dict.fromkeys("≤⩽≦", "<="),
    **dict.fromkeys("≥⩾≧", ">="),
    **dict.fromkeys("−–", "-"),
    **dict.fromkeys("×·⋅∗", "*"),
    **dict.fromkeys("\ufeff\u200b\u2060", ""),
    "≠": "!=",
    "÷": "/",
    "⁄": "/",
    "…": "..",
    "∞": " oo ",
    "√": " sqrt ",
    "∀": " for all ",
    "′": "'",
    "’": "'",
}
TEX = re.compile(
    r"[\\$\a\b]"
)  # Python turns the \a of \alpha and the \b of \beta into the last two.
GREEK = re.compile(r"GREEK (SMALL|CAPITAL) LETTER (?:FINAL )?(\w+)")


def spelled(line: str) -> str:
    """Return the line in ASCII, as far as it is mathematics."""
    if TEX.search(line):
        raise ValueError("this looks like TeX. Type it as plain text: x/2 <= sqrt(delta)")
    runs = [(form, "".join(run)) for form, run in groupby(line, _form)]
    text = ""
    for i, (form, run) in enumerate(runs):
        plain = unicodedata.normalize("NFKC", run)  # Alone, this would turn x² into x2.
        after = runs[i + 1][1].lstrip() if i + 1 < len(runs) else ""
        if form == "<super>" and (
            after.startswith(("^", "**")) or re.search(r"(\^|\*\*)[\s-]*[\w.]+$", text)
        ):
            raise ValueError(f"{run} next to ^ is ambiguous: write each power with ^ and brackets")
        if form == "<fraction>" and (text.rstrip()[-1:].isdigit() or len(run) > 1):
            raise ValueError(f"{run} after a number is ambiguous: write the + or the *")
        text += {"<super>": f"^({plain})", "<sub>": f"_{plain}", "<fraction>": f"({plain})"}.get(
            form, plain
        )
    text = "".join(SIGNS.get(c, c) for c in text)
    return re.sub(r"(\w?)([\u0391-\u03c9])(?=(.?))", _greek, text).replace("**", "^")


def _form(character: str) -> str:
    form = unicodedata.decomposition(character).partition(" ")[0]
    return form if form in ("<super>", "<sub>", "<fraction>") else ""


def _greek(found: re.Match[str]) -> str:
    """A Greek letter is a name of its own, so εK is a product. δ_1 and R_δ are single names."""
    before, letter, after = found.groups()
    if not (name := GREEK.fullmatch(unicodedata.name(letter, ""))):
        return found[0]
    word = name[2].lower().replace("lamda", "lambda")
    word = word.title() if name[1] == "CAPITAL" else word
    return f"{before}{' ' * (before not in ('', '_'))}{word}{' ' * after.isalpha()}"
