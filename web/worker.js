// Python, off the page's thread. It answers each job with outputs, and then with `ok`.
const PYODIDE = ["pyodide.asm.wasm", "pyodide.asm.js", "python_stdlib.zip"];
const PACKAGES = ["libraries.zip", "book.zip"];
const MEGABYTE = 1e6;

async function download(names) {
  const sizes = await (await fetch("sizes.json", { cache: "no-cache" })).json();
  const max = names.reduce((sum, name) => sum + sizes[name], 0);
  let value = 0;
  function count(chunk, stream) {
    value += chunk.length;
    const [got, all] = [value, max].map((bytes) => Math.round(bytes / MEGABYTE));
    postMessage({ loading: `Downloading Python: ${got} of ${all} MB`, value, max });
    stream.enqueue(chunk);
  }
  return names.map(async (name) => {
    // The browser keeps its copy, but asks whether a later edition has replaced it.
    const response = await fetch(name, { cache: "no-cache" });
    if (!response.ok) throw new Error(`${name} gave ${response.status}`);
    const counted = response.body.pipeThrough(new TransformStream({ transform: count }));
    return new Response(counted).arrayBuffer();
  });
}

// Pyodide would stream its WebAssembly, which the browser refuses from a server that lacks its type.
WebAssembly.instantiateStreaming = async (response, imports) =>
  WebAssembly.instantiate(await (await response).arrayBuffer(), imports);

async function start() {
  // Pyodide fetches its own files and reports no progress, so we bring them into the cache first.
  const files = await Promise.all(await download([...PYODIDE, ...PACKAGES]));
  postMessage({ loading: "Starting Python" });
  const { loadPyodide } = await import(new URL("pyodide.js", location).href);
  const { default: createPyodideModule } = await import(new URL("pyodide.asm.js", location).href);
  const python = await loadPyodide({ createPyodideModule });
  for (const archive of files.slice(PYODIDE.length)) {
    python.unpackArchive(archive, "zip", { extractDir: "/packages" });
  }
  postMessage({ loading: "Loading the checker" });
  const Runner = python.runPython(`
import sys
sys.path.append("/packages")
import regretbook.check
from tools.live.runner import Runner
Runner
`);
  const runner = Runner((kind, text) => postMessage({ kind, text }));
  return ({ action, earlier, source }) => runner[action](python.toPy(earlier), source);
}

const fail = (error) => postMessage({ failure: error.message });
const started = start();
onmessage = ({ data }) => started.then((serve) => postMessage({ ok: serve(data) })).catch(fail);
