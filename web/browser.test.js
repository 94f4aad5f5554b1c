// Plays the built pages in Chromium and compares their maps with the desktop command's.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";
import sirv from "sirv";
import which from "which";

/** @import { Page } from "playwright-core" */

/** Long enough for software rendering on a busy machine. Only a failing test waits it out. */
const PATIENCE = 180_000;

const here = fileURLToPath(new URL(".", import.meta.url));
const server = createServer(sirv(process.env.WEB_DIST ?? `${here}dist`)).listen(0, "127.0.0.1");
await once(server, "listening");
const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? which.sync("chromium"),
  args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
});
after(async () => {
  await browser.close();
  server.close();
});

/**
 * What `dungeon-gen make` prints.
 * @param {string[]} options
 */
function onDesktop(...options) {
  const command = ["run", "--quiet", "--package", "dungeon_gen_cli", "--", "make", ...options];
  return execFileSync("cargo", command, { cwd: here, encoding: "utf8" });
}

/**
 * Opens a page for the length of a test, and collects what it logs.
 * @param {import("node:test").TestContext} context
 * @param {string} path
 */
async function open(context, path) {
  const page = await browser.newPage({ viewport: { width: 800, height: 500 } });
  context.after(() => page.close());
  page.setDefaultTimeout(PATIENCE);
  /** @type {string[]} */
  const log = [];
  page.on("console", (message) => log.push(message.text()));
  await page.goto(`http://127.0.0.1:${port}/${path}`, { waitUntil: "commit" });
  await page.locator("progress").waitFor();

  /**
   * @param {string} what
   * @param {() => Promise<boolean> | boolean} done
   */
  async function until(what, done) {
    for (const end = Date.now() + PATIENCE; !(await done()); await frames(page)) {
      assert(Date.now() < end, `never saw ${what} in:\n${log.join("\n")}`);
    }
  }
  /** @param {string} text */
  const logged = (text) => until(text, () => log.some((line) => line.includes(text)));
  return { page, until, logged, log };
}

/**
 * Waits a few frames, and at least as long as a step takes.
 * @param {Page} page
 */
function frames(page) {
  return page.evaluate(async () => {
    await new Promise((done) => setTimeout(done, 150));
    for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
  });
}

/**
 * Whether the middle of the page is mostly the castle theme's sandy floor and blue walls.
 * @param {Page} page
 */
async function showsLevel(page) {
  const clip = { x: 400, y: 150, width: 200, height: 200 };
  const { data } = PNG.sync.read(await page.screenshot({ clip }));
  let [floor, wall] = [0, 0];
  for (let pixel = 0; pixel < data.length; pixel += 4) {
    const [red, , blue] = data.subarray(pixel);
    if (red > 120 && red > blue + 20) floor++;
    if (blue > 70 && blue > red + 20) wall++;
  }
  return Math.min(floor, wall) > 1000;
}

/**
 * The keys that walk a text map from `S` to `G`.
 * @param {string} map
 */
function keysToGoal(map) {
  const row = map.indexOf("\n") + 1;
  const steps = Object.entries({ Left: -1, Right: 1, Up: -row, Down: row });
  const ways = new Map([[map.indexOf("S"), /** @type {string[]} */ ([])]]);
  for (const [place, keys] of ways) {
    if (map[place] === "G") return keys;
    for (const [key, step] of steps) {
      if (map[place + step] !== "#" && !ways.has(place + step)) {
        ways.set(place + step, [...keys, `Arrow${key}`]);
      }
    }
  }
  assert.fail(`no way through\n${map}`);
}

test("the crawler draws, regenerates on R and walks the desktop's map", async (context) => {
  const keys = keysToGoal(onDesktop("labyrinth", "--size=16x16", "--seed=8"));
  const { page, until, logged } = await open(context, "crawler/?seed=7&size=16x16");
  await logged("labyrinth, seed 7");
  await until("the level", () => showsLevel(page));

  await page.keyboard.press("r");
  await logged("labyrinth, seed 8");
  assert.equal(new URL(page.url()).searchParams.get("seed"), "8");

  for (const key of keys) {
    await page.keyboard.press(key);
    await frames(page);
  }
  await logged(`made it in ${keys.length} steps`);
});

for (const preset of ["labyrinth", "accretion"]) {
  test(`the studio draws and saves the desktop's ${preset}`, async (context) => {
    const expected = onDesktop(preset, "--seed=red dragon", "--format=json");
    const { page, until } = await open(context, `studio/?preset=${preset}&seed=red+dragon`);
    await until("the level", () => showsLevel(page));

    const download = page.waitForEvent("download");
    await page.keyboard.down("Control");
    await frames(page);
    await page.keyboard.press("e");
    const saved = readFileSync(await (await download).path(), "utf8");
    assert.deepEqual(JSON.parse(saved), JSON.parse(expected));
  });
}

test("a bad option is explained on the page, as text", async (context) => {
  const { page } = await open(context, "crawler/?preset=<b>cove</b>");
  await page.getByText("invalid value '<b>cove</b>'").waitFor();
});

test("the crawler continues after a reload, and a seed leaves its save alone", async (context) => {
  const { page, until, logged, log } = await open(context, "crawler/");
  const stored = () => page.evaluate(() => localStorage.getItem("dungeon_gen/crawler") ?? "");
  await until("a save", async () => (await stored()) !== "");
  const { seed } = JSON.parse(await stored()).dungeon;
  for (const key of keysToGoal(onDesktop("labyrinth", "--size=26x13", `--seed=${seed}`))) {
    await page.keyboard.press(key);
    await frames(page);
  }
  await until("a save below", async () => JSON.parse(await stored()).dungeon.floor === 1);
  const saved = await stored();
  const address = page.url();

  await page.goto(`${address}?seed=3`);
  await logged("floor 1: labyrinth, seed 3,");
  await page.keyboard.press("r");
  await logged("floor 1: labyrinth, seed 4,");
  for (let wait = 0; wait < 5; wait++) await frames(page);
  assert.equal(await stored(), saved);

  log.length = 0;
  await page.goto(address);
  await logged(`floor 2: cave, seed ${seed},`);
});
