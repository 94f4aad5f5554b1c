// Works the built studio in Chromium and compares its maps with the desktop command's.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { frames, onDesktop, open, showsLevel } from "./harness.js";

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
