// Bevy cancels every key that reaches its canvas, so the browser's own shortcuts must not get there.

/** What an editor does with Ctrl or Command. */
const EDITING = /^([aceosvxyz]|Arrow.*|Home|End|Backspace|Delete|Enter)$/i;
/** The browser has to see these too, or it sends no `copy`, `cut` or `paste`. */
const CLIPBOARD = /^[cvx]$/i;
const MODIFIERS = /^(Control|Meta|Alt|AltGraph|Shift)$/;
const ALWAYS_THE_BROWSERS = /^(F\d+|Browser.*)$/;

/**
 * The Latin letter of a key, also on a keyboard that has others.
 * @param {KeyboardEvent} event
 */
function nameOf({ key, code }) {
  return /^[ -~]+$/.test(key) ? key : code.replace(/^Key/, "");
}

/**
 * Whether AltGr, or a Mac's Option key, makes it a character such as `#` or `~`.
 * @param {KeyboardEvent} event
 */
function isTyping(event) {
  const isOption = event.altKey && !event.metaKey && /Mac|iP/.test(navigator.platform);
  return isOption || (event.ctrlKey && event.altKey) || event.getModifierState("AltGraph");
}

/**
 * @param {KeyboardEvent} event
 * @param {boolean} edits
 * @returns {"browser" | "program" | "both"}
 */
function ownerOf(event, edits) {
  const name = nameOf(event);
  const isCommand = event.ctrlKey || event.metaKey;
  if (ALWAYS_THE_BROWSERS.test(name)) return "browser";
  if (MODIFIERS.test(name)) return "both";
  if (!(isCommand || event.altKey) || (edits && isTyping(event))) return "program";
  if (!edits || !isCommand || !EDITING.test(name)) return "browser";
  return CLIPBOARD.test(name) ? "both" : "program";
}

/**
 * Leaves reloading, zooming, the address bar and the like to the browser.
 * @param {HTMLCanvasElement} canvas
 * @param {boolean} edits whether the program needs saving, opening, undoing and the clipboard
 */
export function shareKeyboard(canvas, edits) {
  /** @param {KeyboardEvent} event */
  function share(event) {
    const owner = event.target === canvas && ownerOf(event, edits);
    if (owner === "browser") event.stopPropagation();
    if (owner === "both") event.preventDefault = () => {};
  }
  addEventListener("keydown", share, { capture: true });
}
