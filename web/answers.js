// Her answers in this browser. Every later edition must read these keys: see docs/site.md.
//
// An answer has the cell's `text`, the `time` of its last edit, and perhaps a `verdict`, which has
// a `status`, its `markdown`, and the text that it is `of`. If a text of hers was ever right, the
// last such is kept as `right`, so that she loses nothing by experimenting.
const OURS = `regretbook:work:${new URL("../..", import.meta.url).pathname}:`;
const FIRST_EDITION = "regretbook:answer:"; // Bare text, which every copy on the host may read.

/** Return the answer to a marker, if she has one. */
export function answer(marker) {
  try {
    const kept = JSON.parse(localStorage.getItem(OURS + marker));
    const found = kept ?? { text: localStorage.getItem(FIRST_EDITION + marker), time: null };
    return found.text === null ? undefined : found;
  } catch {
    return undefined; // The browser forbids storage. She is told when she types.
  }
}

/** With no answer, forget it. This throws if the browser will not keep it. */
export function keep(marker, kept = { text: null }) {
  localStorage.setItem(OURS + marker, JSON.stringify(kept));
}

/** Return all her answers, by marker. */
export function answers() {
  const keys = Object.keys(localStorage);
  const under = (start) => keys.filter((key) => key.startsWith(start)).map((key) => key.slice(start.length));
  const markers = [...under(OURS), ...under(FIRST_EDITION)].sort();
  return Object.fromEntries(markers.map((marker) => [marker, answer(marker)]).filter(([, kept]) => kept));
}

/** Return the verdict that an answer got, unless she has changed it since. */
export const verdictOn = (kept) => (kept && kept.verdict?.of === kept.text ? kept.verdict : undefined);

/** Call `look` whenever another tab may have changed something. */
export function onChange(look) {
  addEventListener("storage", look);
  addEventListener("pageshow", look); // A page that she comes back to has missed the events.
}
