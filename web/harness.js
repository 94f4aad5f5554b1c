// Serves the built pages on the loopback address and opens them in Chromium, for one test file.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";
import sirv from "sirv";
import which from "which";

/** @import { BrowserContextOptions, Page } from "playwright-core" */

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
export function onDesktop(...options) {
  const built = process.env.DUNGEON_GEN;
  const run = built ? [] : ["run", "--quiet", "--package", "dungeon_gen_cli", "--"];
  return execFileSync(built ?? "cargo", [...run, "make", ...options], {
    cwd: here,
    encoding: "utf8",
  });
}

/**
 * A tab for the length of a test, with nothing in it yet.
 * @param {import("node:test").TestContext} context
 * @param {BrowserContextOptions} [options]
 */
export async function newPage(context, options) {
  const viewport = { width: 800, height: 500 };
  const page = await browser.newPage({
    baseURL: `http://127.0.0.1:${port}/`,
    viewport,
    ...options,
  });
  context.after(() => page.close());
  page.setDefaultTimeout(PATIENCE);
  return page;
}

/**
 * Opens a page for the length of a test, and collects what it logs.
 * @param {import("node:test").TestContext} context
 * @param {string} path
 * @param {BrowserContextOptions} [options] such as another viewport, or permissions
 */
export async function open(context, path, options) {
  const page = await newPage(context, options);
  /** @type {string[]} */
  const log = [];
  page.on("console", (message) => log.push(message.text()));
  await page.goto(path, { waitUntil: "commit" });
  await page.locator("progress").waitFor({ state: "attached" });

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
export function frames(page) {
  return page.evaluate(async () => {
    await new Promise((done) => setTimeout(done, 150));
    for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
  });
}

/**
 * Whether the middle of the page is mostly the castle theme's sandy floor and blue walls.
 * @param {Page} page
 */
export async function showsLevel(page) {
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
