// Selecting, copying and downloading.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import {test} from 'node:test';
import {SAMPLE, copied, eventually, inSight, line, marked, numbered, open, topLine} from './reader.js';

const linesOf = (first, last) => SAMPLE.split('\n').slice(first - 1, last).map(text => text.replace(/^\[ *\d+s\] /, '')).join('\n');

async function moveTo(page, number, side) {
  const box = await line(page, number).locator('.text').boundingBox();
  await page.mouse.move(side === 'start' ? box.x + 1 : box.x + 300, box.y + box.height / 2, {steps: 3});
}

test('a mouse selection is copied without numbers', async () => {
  const page = await open(numbered(100));
  await moveTo(page, 3, 'start');
  await page.mouse.down();
  await moveTo(page, 5, 'end');
  await page.mouse.up();
  await page.keyboard.press('Control+c');
  await copied(page, 'line 3\nline 4\nline 5');
});

test('a selection dragged over thousands of rows is copied whole', async () => {
  const page = await open(numbered(20_000));
  await moveTo(page, 3, 'start');
  await page.mouse.down();
  await moveTo(page, 8, 'end');
  await page.mouse.wheel(0, 100_000);
  await eventually(async () => await topLine(page) > 4000, true);
  const last = await topLine(page) + 10;
  await inSight(line(page, last));
  await moveTo(page, last, 'end');
  await page.mouse.up();
  await page.keyboard.press('Control+c');
  await copied(page, numbered(last).split('\n').slice(2, -1).join('\n'));
});

test('click and shift-click on numbers mark a range', async () => {
  const page = await open(SAMPLE);
  await line(page, 246).locator('.gutter').click();
  await eventually(() => marked(page), [246]);
  await line(page, 248).locator('.gutter').click({modifiers: ['Shift']});
  await eventually(() => marked(page), [246, 247, 248]);
  assert.match(page.url(), /#L246-L248/);
  await page.keyboard.press('Control+c');
  await eventually(() => page.evaluate(async () => (await navigator.clipboard.readText()).trimEnd()), linesOf(246, 248));
});

test('a phase is copied or downloaded, and so is the original', async () => {
  const page = await open(SAMPLE);
  const saved = async name => {
    const [download] = await Promise.all([page.waitForEvent('download'), page.getByRole('button', {name}).click()]);
    return fs.readFileSync(await download.path(), 'utf8');
  };
  await page.getByRole('button', {name: 'Copy this phase'}).click();
  await copied(page, `${linesOf(75, 264)}\n`);
  assert.equal(await saved('Download this phase'), `${linesOf(75, 264)}\n`);
  await page.getByRole('button', {name: 'Menu'}).click();
  assert.equal(await saved('Download the original'), SAMPLE);
});
