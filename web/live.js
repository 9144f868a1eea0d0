// Offer to run each cell that can be run. The editor and Python load when she seems about to ask.
import { onIntent } from "./intent.js";
import * as python from "./python.js";
import { saved } from "./saved.js";
import { review } from "./verdicts.js";

// For each cell, the places of those above it on which the book's output relies.
const reliance = JSON.parse(document.getElementById("live-reliance").textContent);
const cells = [...document.querySelectorAll("article .cell")]
  .filter((box) => !box.closest(".solution") && box.querySelector(".cell_input pre"))
  .map((box, place) => {
    const original = box.querySelector(".cell_input pre").textContent.trimEnd();
    return { box, original, source: original, relies: reliance[place] };
  });

// All at once, so that no later visit has any left to download.
const scripts = () => Promise.all([import("./cell.js"), import("./output.js"), import("./chart.js")]);

/** Return what shows the verdict that her saved answer got, for as long as no run has a later one. */
function recaller(cell, bar, status) {
  const box = Object.assign(document.createElement("div"), { className: "live-kept" });
  let shown;
  return async () => {
    const kept = cell.lastRun?.source === cell.source ? undefined : cell.store.verdict?.();
    const markdown = kept?.of === cell.source ? kept.markdown : undefined;
    const words = `Your saved ${cell.store.noun}${markdown ? ", and its verdict" : ". Run it to see the verdict"}.`;
    status.textContent = cell.source === cell.original ? "" : words;
    if (markdown === shown) return;
    box.remove();
    if (!(shown = markdown)) return;
    const { clear, show } = await import("./output.js");
    if (markdown !== shown) return;
    clear(box);
    bar.after(box);
    show(box, "markdown", markdown);
  };
}

function offer(cell) {
  const bar = document.createElement("div");
  bar.className = "live-bar";
  bar.innerHTML = `<button type="button">Edit and run</button><span role="status"></span>`;
  const [button, status] = bar.children;
  const fold = cell.box.querySelector(".proof-source");
  (fold ?? cell.box.querySelector(".cell_input")).after(bar);

  const code = cell.box.querySelector(".cell_input pre");
  const coloured = [...code.childNodes];
  cell.store = saved(cell.original);
  // The editor replaces this function.
  cell.show = (source) => {
    const isHers = source !== cell.original;
    if (fold && isHers) fold.open = true;
    code.replaceChildren(...(isHers ? [source] : coloured));
  };
  cell.recall = recaller(cell, bar, status);
  cell.source = cell.store.read();
  if (cell.source !== cell.original) cell.show(cell.source);
  cell.store.watch?.((source) => {
    if (source !== undefined) cell.show((cell.source = source));
    review(cells);
  });

  onIntent(cell.box, button, () => {
    if (!button.isConnected) return;
    scripts().catch(() => {}); // She is told when she asks.
    python.warm(cells.map(({ original }) => original));
  });
  button.onclick = async () => {
    button.disabled = true;
    status.textContent = "Loading the editor…";
    python.begin();
    try {
      const [{ open }] = await scripts();
      // Once it is opened, a proof's source stands above its output, as in any other cell.
      if (fold) cell.box.prepend(fold.querySelector(".cell_input"), bar);
      fold?.remove();
      open(cell, cells, bar);
      if (fold) cell.box.querySelector(".cell_input").scrollIntoView({ block: "nearest" });
    } catch {
      button.disabled = false;
      status.textContent = "The editor could not be loaded. Check the connection, and reload.";
    }
  };
}

cells.filter((cell) => cell.box.matches(".live")).forEach(offer);
review(cells);
