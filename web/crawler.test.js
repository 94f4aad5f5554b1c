// Plays the built crawler in Chromium and compares its maps with the desktop command's.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { PNG } from "pngjs";
import { frames, onDesktop, open, showsLevel } from "./harness.js";

/** @import { Page } from "playwright-core" */

const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, deviceScaleFactor: 2 };
/** The colours of the HUD's buttons, and of the minimap's frame. */
const [PLAIN, DRASTIC, FRAME] = [
  [36, 36, 59],
  [97, 31, 38],
  [89, 94, 128],
];

/**
 * The rectangles of one colour that are at least 20 CSS pixels each way, from the top left.
 * @param {Page} page
 * @param {number[]} color
 */
async function boxes(page, color) {
  const { data, width } = PNG.sync.read(await page.screenshot());
  const scale = width / (page.viewportSize()?.width ?? width);
  const left = new Set();
  for (let pixel = 0; pixel < data.length / 4; pixel++) {
    if (color.every((part, n) => Math.abs(data[pixel * 4 + n] - part) <= 1)) left.add(pixel);
  }
  const found = [];
  for (const first of left) {
    const patch = [first];
    left.delete(first);
    let [x0, x1, y1] = [width, 0, 0];
    for (const pixel of patch) {
      const [x, y] = [pixel % width, Math.floor(pixel / width)];
      [x0, x1, y1] = [Math.min(x0, x), Math.max(x1, x + 1), Math.max(y1, y + 1)];
      patch.push(...[1, -1, width, -width].map((by) => pixel + by).filter((it) => left.delete(it)));
    }
    const y0 = Math.floor(first / width);
    const [w, h] = [(x1 - x0) / scale, (y1 - y0) / scale];
    found.push({ x: (x0 + x1) / 2 / scale, y: (y0 + y1) / 2 / scale, width: w, height: h });
  }
  return found.filter((box) => Math.min(box.width, box.height) >= 20);
}

/**
 * The saved game, once there is one.
 * @param {Page} page
 */
async function saved(page) {
  const text = await page.waitForFunction(() => localStorage.getItem("dungeon_gen/crawler"));
  return JSON.parse((await text.jsonValue()) ?? "");
}

/**
 * Waits until whatever a click has begun would have been saved.
 * @param {Page} page
 */
async function settle(page) {
  for (let wait = 0; wait < 8; wait++) await frames(page);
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

test("the address opens the level on screen, after Tab, below and in the endless world", async (context) => {
  const { page, log, until } = await open(context, "crawler/?seed=7&size=16x16&from=a+friend");
  const levels = () => log.flatMap((line) => line.match(/floor \d+: .* to \[.*?\]/) ?? []);
  /** @param {() => Promise<unknown>} act */
  async function levelAfter(act) {
    log.length = 0;
    await act();
    await until("a level", () => levels().length > 0);
    await frames(page);
    return levels()[0];
  }
  await until("a level", () => levels().length > 0);
  const descend = async () => {
    for (const key of keysToGoal(onDesktop("labyrinth", "--size=16x16", "--seed=7"))) {
      await page.keyboard.press(key);
      await frames(page);
    }
  };
  const press = (/** @type {string} */ key) => () => page.keyboard.press(key);
  const seen = new Set();
  for (const act of [descend, press("Tab"), press("o")]) {
    const level = await levelAfter(act);
    const address = page.url();
    assert.equal(await levelAfter(() => page.goto(address)), level);
    seen.add(level);
  }
  assert.equal(seen.size, 3);
  assert.equal(new URL(page.url()).search, "?seed=7&from=a+friend&endless=cave");
});

test("a reload continues the run, and a link leaves it alone but offers it", async (context) => {
  const { page, until, logged, log } = await open(context, "crawler/");
  const { seed } = (await saved(page)).dungeon;
  for (const key of keysToGoal(onDesktop("labyrinth", "--size=26x13", `--seed=${seed}`))) {
    await page.keyboard.press(key);
    await frames(page);
  }
  await logged("floor 2: cave");
  await frames(page);
  const before = await saved(page);
  assert(before.run.score > 0);

  log.length = 0;
  await page.reload();
  await logged("floor 2: cave");
  await page.keyboard.press("e");
  await until("a save above", async () => (await saved(page)).dungeon.floor === 0);
  const after = await saved(page);
  assert.equal(after.run.score, before.run.score);

  await page.goto("crawler/?seed=3");
  await logged("floor 1: labyrinth, seed 3,");
  await page.keyboard.press("r");
  await logged("floor 1: labyrinth, seed 4,");
  await settle(page);
  assert.deepEqual(await saved(page), after);

  for (const back of [() => page.keyboard.press("l"), () => page.goto("crawler/")]) {
    log.length = 0;
    await back();
    await logged(`floor 1: labyrinth, seed ${seed},`);
  }
});

test("clicks on the HUD move nobody, Esc leaves a replay, and clicks leave a death notice", async (context) => {
  const sample = readFileSync(new URL("../tests/samples/crawler-1.json", import.meta.url), "utf8");
  const { page, until, logged, log } = await open(context, "crawler/?seed=1");
  /** @param {string} save */
  async function play(save) {
    await page.goto("");
    await page.evaluate((save) => localStorage.setItem("dungeon_gen/crawler", save), save);
    log.length = 0;
    await page.goto("crawler/");
    await logged("floor 3: cave, seed 7");
    await until("the HUD", async () => (await boxes(page, FRAME)).length === 1);
  }
  await play(sample);
  const [[wait], [minimap]] = [await boxes(page, PLAIN), await boxes(page, FRAME)];
  const place = async () => (await saved(page)).dungeon.arrival;
  for (const { x, y } of [wait, minimap, { x: 10, y: 10 }, { x: 10, y: 490 }]) {
    await page.mouse.click(x, y);
    await settle(page);
    assert.deepEqual(await place(), [13, 3]);
  }

  await page.keyboard.press("v");
  await until("the replay", async () => (await boxes(page, FRAME)).length === 0);
  await page.keyboard.press("Escape");
  await frames(page);
  assert.equal((await boxes(page, FRAME)).length, 1);

  // The hero stands three tiles from the bottom, so this is off the map.
  await page.mouse.click(400, 430);
  await until("a walk", async () => (await place())[1] < 3);

  await play(sample.replace('"health":6,"plan"', '"health":0,"plan"'));
  for (let click = 0; click < 8; click++) {
    await page.mouse.click(400, 300);
    await frames(page);
  }
  await until("a button", async () => (await boxes(page, PLAIN)).length === 7);
  assert.equal((await saved(page)).run.health, 0);
  const [retry] = await boxes(page, PLAIN);
  await page.mouse.click(retry.x, retry.y);
  await logged("floor 1: catacombs, seed 8");
});

test("a phone's buttons fit a finger, and those that discard the floor are in a menu", async (context) => {
  const { page, until, logged } = await open(context, "crawler/?seed=7&save=crawler", PHONE);
  await until("the buttons", async () => (await boxes(page, PLAIN)).length === 6);
  const bar = await boxes(page, PLAIN);
  assert.deepEqual(await boxes(page, DRASTIC), []);
  const { arrival } = (await saved(page)).dungeon;

  await page.touchscreen.tap(bar[5].x, bar[5].y);
  await until("the menu", async () => (await boxes(page, DRASTIC)).length === 2);
  const drastic = await boxes(page, DRASTIC);
  for (const { x, width, height } of [...bar, ...drastic]) {
    assert(Math.min(width, height) >= 44, `a button of ${width}x${height}`);
    assert(x - width / 2 > 0 && x + width / 2 < PHONE.viewport.width);
  }
  assert(drastic.every(({ y }) => bar[0].y - y > 150));

  await page.touchscreen.tap(180, 480);
  await settle(page);
  assert.deepEqual(
    [await boxes(page, DRASTIC), (await saved(page)).dungeon.arrival],
    [[], arrival],
  );
  await page.touchscreen.tap(180, 480);
  await until("a walk", async () => (await saved(page)).run.left[0].hero.steps > 0);

  await page.touchscreen.tap(bar[5].x, bar[5].y);
  await frames(page);
  await page.touchscreen.tap(drastic[0].x, drastic[0].y);
  await logged("labyrinth, seed 8");
});
