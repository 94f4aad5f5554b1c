// What the studio needs of the browser, for examples/studio/host/browser.rs. The build puts this
// file beside the program. It is also the script of the worker that tries seeds.

const RECENT = "dungeon_gen/studio";

/**
 * What waits to be opened, each with its name and text.
 * @type {["file" | "link" | "failure", string, string][]}
 */
const opened = [];
/** @type {string[]} */
const pasted = [];
/** @type {Map<number, { worker: Worker, trials: string[] }>} */
const jobs = new Map();
let lastJob = 0;
let maxFileBytes = 0;

/** @param {string} message */
function report(message) {
  opened.push(["failure", "", message]);
}

/** @param {File | undefined} file */
async function open(file) {
  if (!file) return;
  if (file.size > maxFileBytes) {
    return report(`Cannot open ${file.name}: it is too large for a recipe`);
  }
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
    opened.push(["file", file.name, text]);
  } catch {
    report(`Cannot open ${file.name}: it is not a text file`);
  }
}

/** @param {number} limit the size of the largest file worth reading */
export function listen(limit) {
  maxFileBytes = limit;
  addEventListener("paste", ({ clipboardData }) => {
    const text = clipboardData?.getData("text/plain");
    if (text) pasted.push(text);
    else open(clipboardData?.files[0]);
  });
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    open(event.dataTransfer?.files[0]);
  });
  // A link that differs only in its recipe does not load the page again.
  addEventListener("hashchange", ({ newURL }) => opened.push(["link", "", newURL]));
}

/** @returns {string[] | undefined} */
export function takeOpened() {
  return opened.shift();
}

/** @returns {string | undefined} */
export function takePasted() {
  return pasted.shift();
}

export function chooseFile() {
  const input = Object.assign(document.createElement("input"), { type: "file", accept: ".ron" });
  input.addEventListener("change", () => open(input.files?.[0]));
  input.click();
}

/**
 * @param {string} name
 * @param {string} text
 */
export function download(name, text) {
  // With a text type, some browsers add ".txt" to the name.
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @returns {string} */
export function recent() {
  try {
    return localStorage.getItem(RECENT) ?? "";
  } catch {
    return "";
  }
}

/**
 * @param {string} list
 * @returns {boolean} whether it was stored
 */
export function setRecent(list) {
  try {
    localStorage.setItem(RECENT, list);
    return true;
  } catch {
    return false;
  }
}

/** @param {string} address */
export function showAddress(address) {
  try {
    history.replaceState(null, "", address);
  } catch {
    report("The browser refuses the new address, so a reload would undo this. Save the recipe.");
  }
}

/**
 * @param {string} address
 * @returns {string}
 */
export function link(address) {
  return new URL(address, location.href).href;
}

/**
 * @param {string} text
 * @returns {boolean} whether the page has a clipboard
 */
export function copy(text) {
  navigator.clipboard?.writeText(text).catch(() => report("The browser refused to copy"));
  return Boolean(navigator.clipboard);
}

export async function askToPaste() {
  try {
    pasted.push(await navigator.clipboard.readText());
  } catch {
    report("The browser keeps its clipboard to itself; press Ctrl+V instead");
  }
}

/**
 * @param {WebAssembly.Module} program
 * @param {string} job
 * @returns {number} what to ask for its trials by
 */
export function startJob(program, job) {
  const number = ++lastJob;
  const worker = new Worker(import.meta.url, { type: "module" });
  /** @type {string[]} */
  const trials = [];
  jobs.set(number, { worker, trials });
  worker.addEventListener("message", ({ data }) => trials.push(data));
  worker.addEventListener("error", (event) => {
    // Or else the page would take it for its own end.
    event.preventDefault();
    stopJob(number);
  });
  worker.postMessage({ glue: link("app.js"), program, job });
  return number;
}

/**
 * @param {number} number
 * @returns {string[] | undefined} nothing if the job has crashed
 */
export function takeTrials(number) {
  return jobs.get(number)?.trials.splice(0);
}

/** @param {number} number */
export function stopJob(number) {
  jobs.get(number)?.worker.terminate();
  jobs.delete(number);
}

/** @param {string} trial */
export function postTrial(trial) {
  postMessage(trial);
}

/** @param {MessageEvent<{ glue: string, program: WebAssembly.Module, job: string }>} message */
async function work({ data }) {
  const app = await import(data.glue);
  await app.default({ module_or_path: data.program });
  app.runJob(data.job);
}

if (typeof window === "undefined") {
  addEventListener("message", (message) => work(message).catch(reportError));
}
