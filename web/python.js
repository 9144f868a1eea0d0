// The page's one Python. It does its jobs in the order in which they come.
import address from "worker"; // tools/live/build.py

let worker;
const waiting = [];

export function begin() {
  worker ??= start();
}

/** Resolve to whether the job ended without an error. `hear` gets its progress and outputs. */
export function run(job, hear) {
  begin();
  worker.postMessage(job);
  return new Promise((resolve, reject) => waiting.push({ hear, resolve, reject }));
}

/** Start, and import what the page's cells import. To run more might delay the cell that she picks. */
export function warm(earlier) {
  if (!worker) run({ action: "warm", earlier, source: "" }, () => {}).catch(() => {}); // If it fails, she is told when she asks.
}

/** A busy worker hears no message, so the only way to stop one is to end it. */
export function stop(reason = "Stopped.") {
  worker?.terminate();
  worker = undefined;
  for (const job of waiting.splice(0)) job.reject(new Error(reason));
}

function start() {
  const started = new Worker(new URL(address, import.meta.url), { type: "module" });
  started.onerror = () => stop("Python could not be loaded. Check the connection and run again, or reload the page.");
  started.onmessage = ({ data }) => {
    if (started !== worker) return;
    if ("failure" in data) stop(`Python failed (${data.failure}). Run again to restart it.`);
    else if ("ok" in data) waiting.shift().resolve(data.ok);
    else if ("loading" in data) for (const job of waiting) job.hear(data);
    else waiting[0]?.hear(data);
  };
  return started;
}
