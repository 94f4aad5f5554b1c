// Plays the built crawler in Chromium and compares its maps with the desktop command's.

import assert from "node:assert/strict";
import { test } from "node:test";
import { frames, onDesktop, open, showsLevel } from "./harness.js";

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
