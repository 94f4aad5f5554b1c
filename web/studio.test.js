// Works the built studio in Chromium and compares its maps with the desktop command's.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { frames, onDesktop, open, showsLevel } from "./harness.js";

/** @import { Page } from "playwright-core" */

/** Wide enough for the toolbar's one row. */
const WIDE = { viewport: { width: 1100, height: 420 } };
/** Where that has them. */
const [NAME, OPEN, SHARE, WIDTH, FLOOR] = [100, 329, 444, 643, 993];
const CRYPT = "(size: (33, 21), steps: [rooms, corridors, locks(count: 1)])";

/**
 * Opens the studio, and waits until it has written its address and drawn a frame.
 * @param {import("node:test").TestContext} context
 * @param {string} address
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
async function openStudio(context, address, options) {
  const studio = await open(context, `studio/${address}`, { ...WIDE, ...options });
  await started(studio.page);
  return studio;
}

/** @param {Page} page */
async function started(page) {
  await page.locator("main").waitFor({ state: "hidden" });
  await page.locator("#egui_text_agent").waitFor({ state: "attached" });
  for (let wait = 0; wait < 3; wait++) await frames(page);
}

/**
 * @param {Page} page
 * @param {number} x
 * @param {number} [y] the toolbar's, unless given
 */
async function click(page, x, y = 17) {
  await page.mouse.move(x, y);
  await frames(page);
  await page.mouse.click(x, y);
  await frames(page);
}

/**
 * Leaves the field with the keyboard still in it.
 * @param {Page} page
 * @param {number} field
 * @param {string} text
 */
async function typeInto(page, field, text) {
  await click(page, field);
  await page.keyboard.press("Control+a");
  await page.keyboard.type(text);
  await frames(page);
}

/**
 * What Ctrl and `key` download.
 * @param {Page} page
 * @param {"s" | "e"} key
 */
async function save(page, key) {
  const waiting = page.waitForEvent("download");
  await page.keyboard.press(`Control+${key}`);
  const download = await waiting;
  return { name: download.suggestedFilename(), text: readFileSync(await download.path(), "utf8") };
}

/**
 * @param {Page} page
 * @param {string} name
 * @param {string} text
 */
async function drop(page, name, text) {
  const dataTransfer = await page.evaluateHandle(
    ([name, text]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], name));
      return transfer;
    },
    [name, text],
  );
  await page.dispatchEvent("canvas", "drop", { dataTransfer });
}

for (const preset of ["labyrinth", "accretion"]) {
  test(`the studio draws and saves the desktop's ${preset}`, async (context) => {
    const expected = onDesktop(preset, "--seed=red dragon", "--format=json");
    const { page, until } = await open(context, `studio/?preset=${preset}&seed=red+dragon`);
    await until("the level", () => showsLevel(page));
    assert.deepEqual(JSON.parse((await save(page, "e")).text), JSON.parse(expected));
  });
}

test("work outlasts a reload, a bare or damaged address, and the trip by link", async (context) => {
  const { page, until, logged } = await openStudio(context, "?preset=cave&seed=5");
  await drop(page, "crypt.ron", CRYPT);
  await logged("Opened crypt.ron");
  await typeInto(page, FLOOR, "2\n");
  await until("the floor in the address", () => page.url().includes("seed=5&floor=2"));
  const [link, level] = [page.url(), await save(page, "e")];
  assert.equal(JSON.parse(level.text).floor, 2);

  await page.reload();
  await started(page);
  assert.deepEqual(await save(page, "e"), level);

  const bare = new URL(".", link).href;
  await page.goto(`${bare}?seed=9#${link.split("#")[1].slice(0, -20)}`);
  await logged("damaged or cut short");
  assert.equal(page.url(), link);
  await page.goto(bare);
  await logged("Continuing with crypt.ron");
  assert.equal(page.url(), link);
  await page.close();

  // This page has a storage of its own.
  const other = await openStudio(context, link.slice(bare.length));
  assert.deepEqual(await save(other.page, "e"), level);
  await other.page.evaluate(() => location.replace("#recipe=x"));
  await other.logged("damaged or cut short");
  assert.deepEqual(await save(other.page, "e"), level);
});

test("files open by button, and a bad one loses nothing", async (context) => {
  const { page, logged } = await openStudio(context, "?seed=1");
  const chooser = page.waitForEvent("filechooser");
  await click(page, OPEN);
  const file = { name: "crypt.ron", mimeType: "text/plain", buffer: Buffer.from(CRYPT) };
  await (await chooser).setFiles(file);
  await logged("Opened crypt.ron");

  await drop(page, "bad.ron", "(steps: [<b>])");
  await logged("Cannot open bad.ron: line 1");
  await drop(page, "huge.ron", " ".repeat(2e6));
  await logged("Cannot open huge.ron: it is too large");
  assert.match((await save(page, "s")).text, /size: \(33, 21\)/);
});

test("saving takes the name and size as typed, and owns up to an error", async (context) => {
  const { page, logged, log } = await openStudio(context, "?preset=rooms&seed=1");
  await typeInto(page, NAME, "crypt v1.2");
  await typeInto(page, WIDTH, "44");
  const { name, text } = await save(page, "s");
  assert.equal(name, "crypt v1.2.ron");
  assert.match(text, /size: \(44, 50\)/);
  await logged("Saved crypt v1.2.ron");

  log.length = 0;
  await typeInto(page, WIDTH, "2");
  await page.keyboard.press("Control+e");
  await logged("No map was saved");
  await save(page, "s");
  await logged("This recipe gives no level");
  assert(!log.some((line) => line.includes("Saved")));
});

test("recipes, links and text are copied and pasted", async (context) => {
  const permissions = ["clipboard-read", "clipboard-write"];
  const { page, until, logged } = await openStudio(context, "?preset=bsp&seed=4", { permissions });
  const copied = () => page.evaluate(() => navigator.clipboard.readText());
  /** @param {string} text */
  async function paste(text) {
    await page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await page.keyboard.press("Control+v");
  }
  await click(page, SHARE);
  await click(page, SHARE, 44);
  await until("the link", async () => (await copied()) === page.url());
  const link = page.url();

  await paste(CRYPT);
  await logged("Pasted");
  await page.keyboard.press("Control+c");
  await until("the recipe", async () => (await copied()).includes("size: (33, 21)"));
  await paste(link);
  await until("the linked work", () => page.url() === link);

  await typeInto(page, NAME, "my");
  await paste("crypt");
  await until("the pasted name", () => page.url().includes("name=mycrypt&"));
  await page.keyboard.press("Control+a");
  await page.keyboard.press("Control+x");
  await until("the cut name", async () => (await copied()) === "mycrypt");
});

test("seeds are tried in a worker, while the page goes on", async (context) => {
  const { page, until, logged, log } = await openStudio(context, "?preset=rooms&seed=1");
  await page.keyboard.press("4");
  await logged("1000 maps made, 0 failed");

  log.length = 0;
  await drop(page, "slow.ron", "(size: (400, 300), steps: [imitate])");
  await logged("Opened slow.ron");
  await until("a worker", () => page.workers().length === 1);
  await typeInto(page, NAME, "awake\n");
  await until("the typed name", () => page.url().includes("name=awake"));
  assert(!log.some((line) => line.includes("maps made")));
  await page.keyboard.press("1");
  await until("the worker's end", () => page.workers().length === 0);

  await page.keyboard.press("3");
  await until("a seed from the sheet", async () => {
    await click(page, 1000, 350);
    return page.url().includes("seed=12&");
  });
});

test("a link with a wrong preset goes on without it", async (context) => {
  const { page } = await open(context, "studio/?seed=7&preset=<b>cove</b>");
  await page.getByText("preset=<b>cove</b>").waitFor();
  await Promise.all([page.waitForEvent("load"), page.getByRole("button").click()]);
  await started(page);
  assert.match(page.url(), /seed=7&.*#recipe=/);
});
