// The page "Your work": what she has solved, and her answers as one file.
import { answer, answers, keep, onChange, verdictOn } from "./answers.js";
import { answersIn, download } from "./answers_file.js";

const CONTROLS = `
  <div class="live-bar">
    <label>Your name, for an instructor <input type="text" autocomplete="name" maxlength="100"></label>
    <button type="button">Save as a file</button>
    <button type="button">Load a file</button>
    <input type="file" accept=".json,application/json" hidden>
  </div>
  <p role="status"></p>
  <div class="work-choices"></div>
  <div class="work-list"></div>`;
const STATES = { right: "✓ Right", wrong: "✗ Wrong", undecided: "? Undecided", "not attempted": "Begun" };

// Each has its `page`'s title, its own `title`, its `address` and its `markers`.
const exercises = JSON.parse(document.getElementById("work-exercises").textContent);
const box = document.querySelector("article .your-work");
box.innerHTML = CONTROLS;
const [name, picker] = box.querySelectorAll("input");
const [saveButton, loadButton] = box.querySelectorAll("button");
const [, status, choices, list] = box.children;
const waiting = new Map(); // The file's answers that differ from this browser's.

function made(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const counted = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;
const titleOf = (marker) => exercises.find(({ markers }) => markers.includes(marker))?.title ?? marker;

function described(kept) {
  const when = kept.time && new Date(kept.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return [STATES[verdictOn(kept)?.status] ?? "Not marked yet", when].filter(Boolean).join(", ");
}

function folded(kept) {
  const fold = (words, text) => made("details", {}, made("summary", {}, words), made("pre", {}, text));
  const earlier = kept.right && kept.right !== kept.text ? fold("✓ Right, before you changed it", kept.right) : "";
  return made("div", {}, earlier, fold(described(kept), kept.text));
}

function drawList(hers) {
  const solved = (some) => some.filter(({ markers }) => markers.every((marker) => hers[marker]?.right)).length;
  const total = `You have solved ${solved(exercises)} of the ${exercises.length} exercises that mark themselves.`;
  list.replaceChildren(made("p", {}, made("strong", {}, total)));
  for (const page of new Set(exercises.map(({ page }) => page))) {
    const own = exercises.filter((exercise) => exercise.page === page);
    const items = own.map(({ title, address, markers }) => {
      const parts = markers.filter((marker) => hers[marker]).map((marker) => folded(hers[marker]));
      const isPart = parts.length && parts.length < markers.length;
      return made("li", {}, made("a", { href: address }, title), isPart ? " has another part." : "", ...parts);
    });
    const open = own.some(({ markers }) => markers.some((marker) => hers[marker]));
    const heading = made("summary", {}, `${page}: ${solved(own)} of ${own.length}`);
    list.append(made("details", { open }, heading, made("ul", {}, ...items)));
  }
  const others = Object.keys(hers).filter((marker) => titleOf(marker) === marker);
  const items = others.map((marker) => made("li", {}, marker, folded(hers[marker])));
  const heading = made("summary", {}, "Answers to exercises that are not in this edition");
  if (items.length) list.append(made("details", { open: true }, heading, made("ul", {}, ...items)));
}

function choice([marker, loaded]) {
  const here = answer(marker) ?? { text: "" };
  const side = (where, kept, other, words, act) => {
    const isNewer = Date.parse(kept.time) > Date.parse(other.time);
    const button = made("button", { type: "button" }, words);
    button.onclick = () => guarded(() => (act(), waiting.delete(marker)));
    const about = made("p", {}, `${where}${isNewer ? " (newer)" : ""}: ${described(kept)}`);
    return made("div", {}, about, made("pre", {}, kept.text), made("div", { className: "live-bar" }, button));
  };
  return made(
    "fieldset",
    {},
    made("legend", {}, titleOf(marker)),
    side("In this browser", here, loaded, "Keep this browser's", () => {}),
    side("In the file", loaded, here, "Take the file's", () => keep(marker, { ...loaded, right: loaded.right ?? here.right })),
  );
}

/** Take what this browser lacks. Where the two differ, she chooses. */
function merge(loaded) {
  let taken = 0;
  for (const [marker, kept] of Object.entries(loaded)) {
    const here = answer(marker);
    const verdict = verdictOn(here) ?? kept.verdict;
    keep(marker, here ? { ...here, verdict, right: here.right ?? kept.right } : kept);
    if (here && here.text !== kept.text) waiting.set(marker, kept);
    taken += !here;
  }
  const differ = ` This browser has ${counted(waiting.size, "different answer")}: choose below.`;
  status.textContent = `Loaded ${counted(taken, "new answer")}.${waiting.size ? differ : ""}`;
}

function guarded(action = () => {}) {
  try {
    action();
    drawList(answers());
  } catch {
    status.textContent = "This browser will not keep answers for the site, or has no room for more.";
  }
  choices.replaceChildren(...[...waiting].map(choice));
}

saveButton.onclick = () =>
  guarded(() => {
    const hers = answers();
    const count = Object.keys(hers).length;
    if (count) download(name.value.trim(), hers);
    status.textContent = count ? `Saved ${counted(count, "answer")} to your downloads.` : "You have no answers to save yet.";
  });
loadButton.onclick = () => picker.click();
picker.onchange = async () => {
  const [file] = picker.files;
  try {
    const loaded = await answersIn(file);
    waiting.clear();
    guarded(() => merge(loaded));
  } catch (error) {
    status.textContent = `Nothing was loaded from ${file.name}: ${error.message}.`;
  }
  picker.value = ""; // so that the same file can be chosen again
};
onChange(() => guarded());
guarded();
