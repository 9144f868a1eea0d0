// Say what a symbol means, when the mouse rests on it or a finger taps it.
//
// tools/site/symbol_meanings.py lists the page's symbols in TeX. MathJax typesets those too, so that
// both sides are read in one way, whichever way their TeX was written.
const Symbols = {
  // What MathJax drew, as text. Bold and italic make no difference, but 𝔼 is not E.
  text(element) {
    const drawn = element?.querySelectorAll("mjx-c, mjx-utext") ?? [];
    const glyphs = [...drawn].map(({ className, textContent }) => {
      if (textContent) return textContent; // Its fonts lack this one.
      const code = parseInt(className.match(/mjx-c(\w+)/)?.[1] ?? "20", 16);
      const alphabet = className.match(/TEX-[AC]\b/)?.[0] ?? "";
      return alphabet + String.fromCodePoint(code).normalize("NFKC");
    });
    return glyphs.join("").replace(/[\s\u2061]/g, "");
  },

  // A letter with what it wears. A superscript is a `mark` that names another thing, or else a power.
  read(letter) {
    const symbol = { letter: this.text(letter), accent: "", mark: "", sub: "", parts: [] };
    let whole = letter;
    for (let outer; (outer = whole.parentElement); whole = outer) {
      const script = outer.lastElementChild;
      if (outer.matches("mjx-mover")) {
        symbol.accent += this.text(outer.firstElementChild);
      } else if (outer.matches("mjx-msub, mjx-msup, mjx-msubsup")) {
        const sub = outer.matches("mjx-msup") ? null : script.lastElementChild;
        const sup = outer.matches("mjx-msub") ? null : script.firstElementChild;
        const mark = this.text(sup).match(/^\P{Ll}?π|^[∗′]|^[k+]$/u)?.[0].at(-1) ?? "";
        symbol.sub += this.text(sub);
        symbol.isWorded ||= Boolean(sub?.querySelector("mjx-c + mjx-c:not(mjx-mn *)"));
        symbol.mark += mark;
        symbol.parts.push(sub, mark ? sup : null);
      } else if (outer.children.length > 1 || !outer.matches("mjx-base, mjx-texatom, mjx-mstyle")) {
        break;
      }
    }
    let after = "";
    for (let next = whole; !after && (next = next.nextElementSibling); ) after = this.text(next);
    return { ...symbol, whole, after, isCalled: after.startsWith("(") };
  },

  // The symbols of a formula. What is in a subscript or a mark belongs to the symbol that wears it.
  within(formula) {
    const symbols = [];
    for (const letter of formula.querySelectorAll("mjx-mi, mjx-mn")) {
      const isWorn = symbols.some(({ parts }) => parts.some((part) => part?.contains(letter)));
      if (!isWorn) symbols.push(this.read(letter));
    }
    return symbols;
  },

  // A row such as 𝔼R(T), which is more than one symbol, says nothing of its first.
  table() {
    const rows = () => JSON.parse(document.getElementById("symbol-meanings")?.textContent ?? "[]");
    return (this.rows ??= rows().flatMap(([tex, words]) => {
      const [first] = this.within(MathJax.tex2chtml(tex));
      return first && /^[({]|^$/.test(first.after) ? [{ ...first, tex, words }] : [];
    }));
  },

  // How well a row fits, or 0. Its subscript h stands for any one index, but 0 or min for itself.
  fit(row, symbol) {
    const [isMarked, isSame] = [row.mark === symbol.mark, row.sub === symbol.sub];
    const indices = ({ sub }) => (sub ? sub.split(",").length : 0);
    const isIndexed = /^\p{L}?(,\p{L})*$/u.test(row.sub) && !symbol.isWorded;
    const isAlike = isSame || (isIndexed && indices(row) === indices(symbol));
    const isPlain = !row.accent && !row.mark;
    if (row.letter !== symbol.letter || row.accent !== symbol.accent) return 0;
    if (!isMarked && (row.mark || symbol.mark !== "k")) return 0; // The episode k is often left out.
    if (!isAlike && (isPlain || !isIndexed || (row.sub && symbol.sub))) return 0; // V* is short for V*ₕ.
    if (isPlain && !row.sub && row.isCalled && !symbol.isCalled) return 0; // b is not b(n).
    return 1 + 8 * isMarked + 4 * isSame + 2 * isAlike + (row.isCalled === symbol.isCalled);
  },

  meaning(symbol) {
    const fits = this.table().map((row) => this.fit(row, symbol));
    const row = this.table()[fits.indexOf(Math.max(1, ...fits))];
    return row?.words ? row : null;
  },
};

{
  const MARGIN = 8;
  const REACH = { mouse: 1, finger: 10 }; // in pixels
  let shown, timer;

  // A link has its own preview, and a preview may be of a chapter whose letters mean other things.
  const symbolAt = ({ target, clientX: x, clientY: y }, reach) => {
    const formula = target.closest?.("article mjx-container");
    if (!formula || formula.closest("a, summary, #preview")) return null;
    let nearest = null;
    for (const symbol of Symbols.within(formula)) {
      const { left, right, top, bottom } = symbol.whole.getBoundingClientRect();
      const distance = Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom));
      if (distance <= reach) [nearest, reach] = [symbol, distance]; // A power comes after its base.
    }
    return nearest;
  };

  const hide = () => {
    clearTimeout(timer);
    shown?.whole.classList.remove("explained");
    shown?.box.remove();
    shown = null;
  };

  const boxFor = async ({ tex, words }) => {
    const box = Object.assign(document.createElement("div"), { id: "meaning", popover: "manual" });
    box.setAttribute("role", "tooltip");
    box.textContent = `\\(${tex}\\): ${words}`;
    await Finding.typeset(box);
    return box;
  };

  // Above the symbol, where a finger does not cover it, unless there is no room.
  const place = ({ whole, box }) => {
    const { left, width, top, bottom } = whole.getBoundingClientRect();
    const rightmost = document.documentElement.clientWidth - box.offsetWidth - MARGIN;
    const above = top - MARGIN - box.offsetHeight;
    box.style.left = `${Math.max(Math.min(left + (width - box.offsetWidth) / 2, rightmost), MARGIN)}px`;
    box.style.top = `${above < MARGIN ? bottom + MARGIN : above}px`;
  };

  const explain = async (event, reach) => {
    const symbol = symbolAt(event, reach);
    if (symbol?.whole === shown?.whole) return;
    hide();
    const row = symbol && Symbols.meaning(symbol);
    if (!row) return;
    const asked = timer;
    const box = await (row.box ??= boxFor(row));
    if (asked !== timer) return;
    shown = { whole: symbol.whole, box };
    symbol.whole.classList.add("explained");
    document.body.append(box);
    box.showPopover();
    place(shown);
  };

  const attend = (event, reach, delay) => {
    clearTimeout(timer);
    timer = setTimeout(explain, delay, event, reach);
  };

  addEventListener("pointermove", (e) => e.pointerType === "mouse" && !e.buttons && attend(e, REACH.mouse, 120));
  // A finger that scrolls, or is held for a menu, ends with "pointercancel" instead.
  addEventListener("pointerup", (e) => e.pointerType !== "mouse" && attend(e, REACH.finger, 0));
  addEventListener("keydown", ({ key }) => key === "Escape" && hide());
  for (const type of ["pointerdown", "contextmenu", "scroll", "resize"]) addEventListener(type, hide, true);
  document.documentElement.addEventListener("mouseleave", hide);
}
