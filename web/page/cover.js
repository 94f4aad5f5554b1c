// What covers the canvas: the progress of loading, or what went wrong and a way on.

const cover = /** @type {HTMLElement} */ (document.querySelector("main"));
const heading = /** @type {HTMLElement} */ (cover.querySelector("h1"));
const bar = /** @type {HTMLProgressElement} */ (cover.querySelector("progress"));
const message = /** @type {HTMLOutputElement} */ (cover.querySelector("output"));
const button = /** @type {HTMLButtonElement} */ (cover.querySelector("button"));
const home = /** @type {HTMLElement} */ (cover.querySelector("a"));
const details = /** @type {HTMLElement} */ (cover.querySelector("details"));
const log = /** @type {HTMLElement} */ (cover.querySelector("pre"));

/**
 * @typedef {object} Trouble
 * @property {string} title
 * @property {string} advice
 * @property {string} [remedy] the words on the button
 * @property {URL} [address] where the button leads, if not to this page again
 * @property {unknown} [error] for whoever wants to report it
 */

let hasFailed = false;

/**
 * @param {string} text
 * @param {number} [share] of the download, if that is known
 */
export function showProgress(text, share) {
  if (hasFailed) return;
  message.textContent = text;
  if (share !== undefined) bar.value = share;
  button.hidden = true;
}

/** For a download that may yet go on. */
export function showStall() {
  if (hasFailed) return;
  message.textContent = "The download has stalled. Check your connection.";
  offer("Try again");
}

/** Uncovers the canvas, and says whether it could. */
export function lift() {
  cover.hidden = !hasFailed;
  return cover.hidden;
}

/**
 * Only the first trouble is shown, because the rest follow from it.
 * @param {Trouble} trouble
 */
export function showTrouble({ title, advice, remedy = "Try again", address, error }) {
  if (hasFailed) return;
  hasFailed = true;
  heading.textContent = title;
  message.textContent = advice;
  log.textContent = String(error);
  details.hidden = error === undefined;
  bar.hidden = true;
  home.hidden = cover.hidden = false;
  offer(remedy, address);
  // This also keeps keys from a program that can no longer be seen.
  button.focus();
}

/**
 * @param {string} remedy
 * @param {URL} [address]
 */
function offer(remedy, address) {
  button.textContent = remedy;
  button.hidden = false;
  button.onclick = () => {
    if (address) history.replaceState(null, "", address);
    location.reload();
  };
}
