// Starts the example in the page's folder, showing progress until it runs or why it cannot.

import { lift, showProgress, showStall, showTrouble } from "./cover.js";
import { shareKeyboard } from "./shortcuts.js";

const STALL_MILLISECONDS = 15_000;
/** Of a value in the address, more would bury the advice. */
const MAX_QUOTED = 60;

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));

/**
 * @param {string} file
 * @param {() => void} onProgress
 * @returns {Promise<ArrayBuffer>}
 */
async function download(file, onProgress) {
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
      showProgress(`Loading… ${(loaded / 1e6).toFixed(1)} MB`, total ? loaded / total : undefined);
      onProgress();
      next.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(counter)).arrayBuffer();
}

/**
 * Fetches the program. A file that arrives cut short fails here too, when it is compiled.
 * @returns {Promise<(() => Promise<unknown>) | undefined>} what starts it
 */
async function load() {
  let stall = setTimeout(showStall, STALL_MILLISECONDS);
  try {
    const { default: start } = await import(new URL("app.js", location.href).href);
    const bytes = await download("app_bg.wasm", () => {
      clearTimeout(stall);
      stall = setTimeout(showStall, STALL_MILLISECONDS);
    });
    clearTimeout(stall);
    showProgress("Starting…");
    const program = await WebAssembly.compile(bytes);
    return () => start({ module_or_path: program });
  } catch (error) {
    const advice = "Check your connection, and try again.";
    showTrouble({ title: "The download failed", advice, error });
  }
}

/**
 * A browser that only poses as a phone reports its own screen's pixels, and Bevy would draw all
 * too large. Without that report, Bevy works them out from `devicePixelRatio`.
 */
async function distrustFalsePixels() {
  /** @type {ResizeObserverEntry[]} */
  const [page] = await new Promise((done) => {
    new ResizeObserver((entries, observer) => {
      observer.disconnect();
      done(entries);
    }).observe(document.documentElement);
  });
  const reported = page.devicePixelContentBoxSize?.[0].inlineSize;
  if (Math.abs(reported - page.contentRect.width * devicePixelRatio) > 2) {
    Reflect.deleteProperty(ResizeObserverEntry.prototype, "devicePixelContentBoxSize");
  }
}

/** @param {unknown} error */
function explain(error) {
  if (!(error instanceof Error && error.name === "BadAddress")) {
    const advice = "The program has stopped. Reloading starts it from where it last saved.";
    return showTrouble({ title: "Something went wrong", advice, remedy: "Reload", error });
  }
  const [address, name] = [new URL(location.href), String(error.cause)];
  const value = address.searchParams.get(name);
  if (value === null) address.search = "";
  address.searchParams.delete(name);
  const quoted = value && value.length > MAX_QUOTED ? `${value.slice(0, MAX_QUOTED)}…` : value;
  const reason = error.message.replace(/^./, (first) => first.toUpperCase()).replace(/\.?$/, ".");
  showTrouble({
    title: "This link does not work",
    advice: value === null ? reason : `It says “${name}=${quoted}”.\n${reason}`,
    remedy: "Go on without it",
    address,
  });
}

// Bevy starts its renderer after `start` has returned, so later failures arrive here. Events
// without an error are the browser's harmless notes on resizing.
addEventListener("error", (event) => event.error && explain(event.error));
canvas.addEventListener("webglcontextlost", () =>
  showTrouble({
    title: "The picture was lost",
    advice: "The browser has reset its graphics. Reloading brings it back.",
    remedy: "Reload",
  }),
);
shareKeyboard(canvas, document.body.dataset.example === "studio");

if (document.createElement("canvas").getContext("webgl2")) {
  const [start] = await Promise.all([load(), distrustFalsePixels()]);
  await start?.().catch(explain);
  if (lift()) canvas.focus();
} else {
  showTrouble({
    title: "This browser cannot draw the page",
    advice:
      "It needs WebGL2. Turn on hardware acceleration in the settings, or use another browser.",
  });
}
