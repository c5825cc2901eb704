// Searching and filtering.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {SAMPLE, copied, eventually, inSight, line, numbered, open, says, shownLines} from './reader.js';

const tally = page => page.locator('.tally');

test('/ and Ctrl-F search folded phases too, and step through the hits', async () => {
  const page = await open(SAMPLE);
  await page.keyboard.press('/');
  await page.keyboard.type('build_arch');
  await says(tally(page), '1 of 1');
  await inSight(line(page, 2).locator('.current'));
  await page.keyboard.press('Escape');
  await page.keyboard.press('Control+f');
  await page.keyboard.type('Using BUILD');
  await says(tally(page), /^[12] of 2$/);
  const before = await tally(page).textContent();
  await page.keyboard.press('Enter');
  await says(tally(page), before === '1 of 2' ? '2 of 2' : '1 of 2');
  await page.keyboard.press('Shift+Enter');
  await says(tally(page), before);
  await page.getByRole('treeitem', {name: /Set up build root/}).getByRole('img', {name: '2 hits'}).waitFor();
  assert.match(await page.locator('.mark-hit').getAttribute('d'), /^M/);
});

test('case and regex are options, a colour change hides nothing, and a bad regex says why', async () => {
  const page = await open('Wi\x1b[31mdg\x1b[0met 1\nwidget 22\n');
  await page.getByRole('searchbox').fill('widget');
  await says(tally(page), /of 2$/);
  await page.getByRole('button', {name: 'Aa'}).click();
  await says(tally(page), /of 1$/);
  await page.getByRole('button', {name: '.*'}).click();
  await page.getByRole('searchbox').fill('\\d');
  await says(tally(page), /of 3$/);
  await page.getByRole('searchbox').fill('(');
  await says(page.getByRole('alert'), /Bad regex: .*unclosed/);
});

test('a new query replaces one that is still counting', async () => {
  const page = await open(numbered(1_000_000));
  await page.getByRole('searchbox').pressSequentially('line 999999');
  await says(tally(page), '1 of 1');
  await inSight(line(page, 999_999));
});

test('filters leave gaps that count their lines and open in place', async () => {
  const page = await open(numbered(30, number => number === 20 ? 'a.c:1:1: warning: odd' : number === 10 ? 'needle' : 'hay'));
  await page.getByRole('searchbox').fill('needle');
  await page.getByLabel('Filter').selectOption('Matching lines');
  await eventually(() => shownLines(page), [10]);
  await says(page.locator('.gap').first(), /9 lines hidden/);
  await page.locator('.gap').first().getByRole('button', {name: 'show all'}).click();
  await eventually(() => shownLines(page), [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]);
  await page.getByRole('searchbox').fill('hay');
  await page.getByLabel('Filter').selectOption('Hide matching lines');
  await eventually(() => shownLines(page), [10, 20]);
  await page.getByRole('searchbox').fill('');
  await page.getByLabel('Filter').selectOption('Problems only');
  await eventually(() => shownLines(page), [20]);
});

test('a hit deep in a 10 MB line comes into view, and the line is copied whole', async () => {
  const long = `${'x'.repeat(9_000_000)}needle${'y'.repeat(1_000_000)}`;
  const page = await open(`first\nsecond\n${long}\nlast\n`);
  await page.getByRole('searchbox').fill('needle');
  await inSight(page.locator('.rows .current'));
  await page.keyboard.press('Escape');
  await line(page, 3).locator('.gutter').click();
  await page.getByRole('button', {name: 'Copy', exact: true}).click();
  await eventually(() => page.evaluate(async () => (await navigator.clipboard.readText()).trimEnd().length), long.length);
  await line(page, 4).locator('.gutter').click();
  await eventually(() => page.locator('.marking .dim').textContent(), 'Line 4');
  await page.keyboard.press('y');
  await copied(page, /^last\n?$/);
});
