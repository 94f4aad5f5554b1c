// Starts the example in the page's folder, showing progress until it runs or why it cannot.

const cover = /** @type {HTMLElement} */ (document.querySelector("main"));
const bar = /** @type {HTMLProgressElement} */ (document.querySelector("progress"));
const message = /** @type {HTMLOutputElement} */ (document.querySelector("output"));
const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));

/**
 * @param {string} file
 * @returns {Promise<ArrayBuffer>}
 */
async function download(file) {
  const response = await fetch(file);
  if (!response.ok || !response.body) {
    throw new Error(`${file} could not be loaded (${response.status}).`);
  }
  // A compressed reply states its packed length, which says nothing of the bytes counted here.
  const { headers } = response;
  const total = headers.has("content-encoding") ? 0 : Number(headers.get("content-length"));
  let loaded = 0;
  const counter = new TransformStream({
    transform(chunk, next) {
      loaded += chunk.length;
      message.textContent = `Loading… ${(loaded / 1e6).toFixed(1)} MB`;
      if (total) bar.value = loaded / total;
      next.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(counter)).arrayBuffer();
}

/** @param {unknown} error */
function fail(error) {
  message.textContent = error instanceof Error ? error.message : String(error);
  bar.hidden = true;
  cover.hidden = false;
}

// Bevy starts its renderer after `start` has returned, so later failures arrive here. Events
// without an error are the browser's harmless notes on resizing.
addEventListener("error", (event) => event.error && fail(event.error));

try {
  if (!document.createElement("canvas").getContext("webgl2")) {
    throw new Error("This page needs WebGL2, which the browser does not offer.");
  }
  const { default: start } = await import(new URL("app.js", location.href).href);
  const program = await download("app_bg.wasm");
  message.textContent = "Starting…";
  await start({ module_or_path: program });
  cover.hidden = true;
  canvas.focus();
} catch (error) {
  fail(error);
}
