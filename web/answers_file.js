// The file in which her answers leave the browser. regretbook/marking/handed_in.py reads it too.
const FORMAT = "regretbook answers";
const LARGEST = 5e6; // bytes, which is all that a browser keeps for a site
const STATUSES = ["right", "wrong", "undecided", "not attempted"];

export function download(name, answers) {
  const content = JSON.stringify({ format: FORMAT, version: 1, name, answers }, null, 1);
  const href = URL.createObjectURL(new Blob([content], { type: "application/json" }));
  const words = ["regretbook", ...(name.match(/[\p{L}\p{N}]+/gu) ?? ["answers"])];
  Object.assign(document.createElement("a"), { href, download: `${words.join("-")}.json` }).click();
}

/** Return the file's answers, by marker. If any is damaged, throw. */
export async function answersIn(file) {
  if (file.size > LARGEST) throw new Error("it is over 5 MB, which no file of answers is");
  const whole = await new Response(file).json().catch(() => null);
  if (whole?.format !== FORMAT || !(whole.answers instanceof Object)) {
    throw new Error("it is not a file of answers that this page saved, or it is damaged");
  }
  if (whole.version !== 1) throw new Error("a later edition of the book saved it");
  return Object.fromEntries(Object.entries(whole.answers).map(checked));
}

function checked([marker, kept]) {
  if (!/^\w+\.\w+$/.test(marker) || typeof kept?.text !== "string") {
    throw new Error(`its answer to ${marker.slice(0, 60)} is damaged`);
  }
  const { text, time, verdict } = kept;
  const right = typeof kept.right === "string" ? kept.right : undefined;
  const isWhole = STATUSES.includes(verdict?.status) && typeof verdict.markdown === "string";
  return [marker, { text, right, time: Date.parse(time) ? time : null, ...(isWhole && { verdict }) }];
}
