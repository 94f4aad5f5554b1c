// What the page around both programs does: shortcuts, and the ways on from trouble.

import assert from "node:assert/strict";
import { test } from "node:test";
import { frames, newPage, open, showsLevel } from "./harness.js";

/** @import { Page } from "playwright-core" */

const BROWSERS =
  "F5 F11 F12 Control+r Control+Shift+R Meta+r Control+l Control+Equal Alt+ArrowLeft";
const EDITORS = "Control+s Control+z Control+Shift+Z Control+y Control+o Meta+s";
const CLIPBOARDS = "Control+c Control+x";

/**
 * Presses each key, and says whether it reached the canvas and whether it was kept from the browser.
 * @param {Page} page
 * @param {string} keys
 */
async function fates(page, keys) {
  const found = new Set();
  for (const key of keys.split(" ")) {
    const spy = await page.evaluateHandle(() => {
      /** @type {{ pressed?: Event, arrived?: Event }} */
      const seen = {};
      addEventListener("keydown", (event) => Object.assign(seen, { pressed: event }), true);
      const canvas = document.querySelector("canvas");
      canvas?.addEventListener("keydown", (event) => Object.assign(seen, { arrived: event }));
      return seen;
    });
    await page.keyboard.press(key);
    const fate = await spy.evaluate(({ pressed, arrived }) => {
      const [program, browser] = [pressed === arrived, !pressed?.defaultPrevented];
      return [program && "program", browser && "browser"].filter(Boolean).join(" and ");
    });
    found.add(fate);
  }
  return [...found];
}

/**
 * Checks that the page explains itself in plain words, and takes the way on.
 * @param {Page} page
 * @param {string} title
 * @param {RegExp} advice
 */
async function goOn(page, title, advice) {
  await page.getByRole("heading", { name: title }).waitFor();
  const text = await page.locator("main").innerText();
  assert.match(text, advice);
  assert.doesNotMatch(text, /error|--|wasm|\.js/i);
  await Promise.all([page.waitForEvent("load"), page.getByRole("button").click()]);
}

/** @param {Page} page */
async function runs(page) {
  await page.locator("main").waitFor({ state: "hidden" });
  for (let tries = 0; !(await showsLevel(page)); await frames(page))
    assert(tries++ < 300, "no level");
}

for (const example of ["crawler", "studio"]) {
  const address = `${example}/?seed=7&preset=labyrinth`;

  test(`the ${example} leaves the browser its shortcuts`, async (context) => {
    const { page } = await open(context, address);
    await runs(page);
    const before = page.url();
    assert.deepEqual(await fates(page, BROWSERS), ["browser"]);
    await frames(page);
    assert.equal(page.url(), before);

    const edits = example === "studio";
    assert.deepEqual(await fates(page, "ArrowDown q"), ["program"]);
    assert.deepEqual(await fates(page, CLIPBOARDS), [edits ? "program and browser" : "browser"]);
    assert.deepEqual(await fates(page, EDITORS), [edits ? "program" : "browser"]);
  });

  test(`the ${example} comes back from a lost picture`, async (context) => {
    const { page } = await open(context, address);
    await runs(page);
    await page.evaluate(() => {
      const graphics = document.querySelector("canvas")?.getContext("webgl2");
      graphics?.getExtension("WEBGL_lose_context")?.loseContext();
    });
    await goOn(page, "The picture was lost", /Reload/);
    await runs(page);
  });

  test(`the ${example} can try a failed download again`, async (context) => {
    const page = await newPage(context);
    const once = { times: 1 };
    await page.route("**/app.js", (route) => route.abort(), once);
    // The route that is added last is used first.
    await page.route(
      "**/*.wasm",
      (route) => route.fulfill({ body: "\0asm\u0001\0\0\0\u0001" }),
      once,
    );
    await page.route("**/*.wasm", (route) => route.fulfill({ status: 503 }), once);
    await page.goto(address);
    for (let failure = 0; failure < 3; failure++) {
      await goOn(page, "The download failed", /Check your connection/);
    }
    await runs(page);
  });
}

test("each bad option of the crawler is explained in turn", async (context) => {
  const { page } = await open(context, "crawler/?seed=7&preset=<b>cove</b>&size=9x9&floor=0");
  await goOn(page, "This link does not work", /preset=<b>cove<\/b>”\.\n.*labyrinth, /);
  await goOn(page, "This link does not work", /size=9x9”\.\nWrite it like 40x25/);
  await goOn(page, "This link does not work", /floor=0”\.\n.* from 1 to 999/);
  await runs(page);
  assert.match(page.url(), /seed=7/);
  await page.goto("crawler/?endless=cave&floor=2");
  await goOn(page, "This link does not work", /does not go with the rest/);
});

test("a stalled download, a missing script and a lack of WebGL2 are told", async (context) => {
  const page = await newPage(context);
  await page.clock.install();
  await page.route("**/*.wasm", () => {});
  await Promise.all([page.waitForRequest("**/*.wasm"), page.goto("crawler/")]);
  await page.clock.fastForward(20_000);
  await page.getByText("The download has stalled").waitFor();

  await page.addInitScript("HTMLCanvasElement.prototype.getContext = () => null");
  await page.getByRole("button", { name: "Try again" }).click();
  await page.getByText("It needs WebGL2").waitFor();

  await page.route("**/cover.js", (route) => route.abort());
  await page.reload();
  await page.getByText("The download failed").waitFor();
});
