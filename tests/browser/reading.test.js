// Folding, scrolling, colours, long lines and time.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {SAMPLE, eventually, header, inSight, line, lineText, marked, numbered, open, says, shownLines, topLine} from './reader.js';

const colour = (page, text) => page.locator('.rows').getByText(text, {exact: true}).evaluate(element => getComputedStyle(element).color);

test('phases fold one by one or all at once, and the current one stays on top', async () => {
  const page = await open(SAMPLE);
  await says(page.locator('.crumbs .title'), 'build (make)');
  await page.getByRole('button', {name: 'Fold all', exact: true}).click();
  await eventually(() => shownLines(page), []);
  await header(page, 'rpmbuild').click();
  await header(page, 'rpmbuild/prep').click();
  await inSight(line(page, 41));
  assert.equal(await header(page, 'rpmbuild/prep').getAttribute('aria-expanded'), 'true');
  await page.getByRole('button', {name: 'Unfold all'}).click();
  await page.locator('.scroller').press('Home');
  await inSight(line(page, 1));
});

test('a fragment unfolds and marks a line, a range or a phase', async () => {
  const page = await open(SAMPLE, {fragment: '#L42'});
  await eventually(() => marked(page), [42]);
  await inSight(line(page, 42));
  await page.evaluate(() => { location.hash = '#L20-L23'; });
  await eventually(() => marked(page), [20, 21, 22, 23]);
  await page.evaluate(() => { location.hash = '#phase=rpmbuild/prep'; });
  await inSight(header(page, 'rpmbuild/prep'));
});

test('the last of five million lines is reachable, with few rows in the page', async () => {
  const page = await open(`${'a line\n'.repeat(4_999_999)}the end\n`);
  await page.locator('.scroller').press('End');
  await inSight(line(page, 5_000_000));
  assert.equal(await lineText(page, 5_000_000), 'the end');
  assert.ok((await shownLines(page)).length < 500);
  await page.locator('.scroller').evaluate(pane => { pane.scrollTop = pane.scrollHeight / 2; });
  await eventually(async () => Math.round(await topLine(page) / 100_000), 25);
});

test('the wheel moves a long log by rows, without skipping any', async () => {
  const page = await open(numbered(2_000_000), {fragment: '#L1000000'});
  await inSight(line(page, 1_000_000));
  const [start, {height}] = [await topLine(page), await line(page, 1_000_000).boundingBox()];
  await page.mouse.move(800, 400);
  for (let turn = 1; turn <= 20; turn++) {
    await page.mouse.wheel(0, height * 10);
    await eventually(() => topLine(page), start + turn * 10);
  }
});

test('colours carry across lines, and lines without any get ours', async () => {
  const page = await open('\x1b[31mred\nstill red\x1b[0m\nplain\n\x1b[38;5;27mindexed\x1b[0m\n\x1b[38;2;0;100;0mtrue\x1b[0m\na.c:1:2: warning: odd\n');
  const colours = await Promise.all(['red', 'plain', 'indexed', 'true'].map(text => colour(page, text)));
  assert.equal(new Set(colours).size, 4);
  assert.equal(await colour(page, 'still red'), colours[0]);
  assert.notEqual(await colour(page, 'warning:'), colours[1]);
});

test('the text is what a terminal showed', async () => {
  const page = await open('10%\r50%\r100%\nab\bc\none 1\ntwo 1\n\x1b[2A\x1b[2Kone 2\n\x1b[2Ktwo 2\n\x1b]8;;https://example.org/a\x07docs\x1b]8;;\x07\n');
  assert.deepEqual(await page.locator('.line .text').allTextContents(), ['100%', 'ac', 'one 2', 'two 2', 'docs']);
  assert.equal(await page.getByRole('link', {name: 'docs'}).getAttribute('href'), 'https://example.org/a');
});

test('only http and https addresses are links', async () => {
  const page = await open('see https://example.org/x, ftp://example.org/y\n\x1b]8;;javascript:alert(1)\x07click\x1b]8;;\x07\n');
  assert.deepEqual(await page.locator('.rows a').evaluateAll(links => links.map(link => link.href)), ['https://example.org/x']);
});

test('wrapping keeps the place', async () => {
  const page = await open(numbered(3000, number => `${number} ${'word '.repeat(80)}`), {fragment: '#L1500'});
  await inSight(line(page, 1500));
  const [top, {height}] = [await topLine(page), await line(page, 1499).boundingBox()];
  for (const isWrapped of [true, false]) {
    await page.getByRole('button', {name: 'Wrap'}).click();
    await eventually(async () => (await line(page, top).boundingBox()).height > height, isWrapped);
    await eventually(() => topLine(page), top);
  }
});

test('a long command opens as one argument to a row', async () => {
  const page = await open(SAMPLE);
  const {height} = await line(page, 244).boundingBox();
  await line(page, 244).hover();
  await line(page, 244).getByRole('button', {name: 'Show one argument to a row'}).click();
  await eventually(async () => (await line(page, 244).boundingBox()).height > 8 * height, true);
});

test('a run of noise folds, and opens in place', async () => {
  const page = await open(`start\n${numbered(60, number => `Unpacking libfrob${number} (1.0-1) ...`)}end\n`);
  await says(page.locator('.gap'), /lines of routine output/);
  await page.getByRole('button', {name: 'show all'}).click();
  await inSight(line(page, 20));
});

test('the gutter shows the time in each form', async () => {
  const page = await open('2026-03-03T10:00:00.0000000Z one\n2026-03-03T10:00:05.0000000Z two\n2026-03-03T10:01:07.0000000Z three\n');
  assert.equal(await lineText(page, 3), 'three');
  await page.getByRole('button', {name: 'Menu'}).click();
  const shown = async () => await line(page, 3).locator('.gutter').getAttribute('data-time') ?? 'none';
  for (const [choice, expected] of [['Clock', /10:01:07/], ['Since previous line', /1:02|1m 2s/], ['Off', /none/], ['Elapsed', /1:07/]]) {
    await page.getByRole('combobox', {name: 'Time'}).selectOption(choice);
    await eventually(shown, expected);
  }
});

test('the timeline leads to a phase, beside the slowest steps and longest silences', async () => {
  const page = await open(SAMPLE);
  await page.getByRole('tab', {name: 'Time'}).click();
  await eventually(() => page.getByRole('tabpanel').getByRole('heading').allTextContents(), ['Slowest steps', 'Longest silences', 'Timeline']);
  await page.locator('.lane', {hasText: 'Install dependencies'}).click();
  await says(page.locator('.head.marked'), /Install dependencies/);
});

test('the cause explains itself, and other failures are a click away', async () => {
  const page = await open(['a', 'b'].map(name =>
    `cc -c ${name}.c\n${name}.c:1:1: error: unknown type name '${name}_t'\nmake: *** [Makefile:2: ${name}.o] Error 1\n`).join(''));
  await page.getByRole('button', {name: 'Why?'}).click();
  await says(page.locator('.explanation'), /Compile error.*It led to/s);
  await page.getByRole('button', {name: /other suspect/}).click();
  const other = page.locator('dt:text("Other failures") + dd button').first();
  const number = Number(await other.locator('.dim').textContent());
  await other.click();
  await eventually(() => marked(page), [number]);
});

test('thousands of warnings read as a few rows', async () => {
  const page = await open(numbered(6000, number => `f${number}.c:1:1: warning: odd 'v${number}' [-W${number % 3 ? 'shadow' : 'unused'}]`));
  await page.getByRole('tab', {name: /Problems/}).click();
  await eventually(() => page.locator('.problem .times').allTextContents(), ['×4,000', '×2,000']);
});

test('one of several interleaved tasks is read alone', async () => {
  const page = await open(`#0 building with "default" instance using docker driver\n#5 [a 1/2] RUN make a\n#6 [b 1/2] RUN make b\n${
    numbered(6, number => `#${5 + number % 2} 0.${number}00 from ${'ab'[number % 2]}`)}#5 DONE 1.0s\n#6 DONE 1.0s\n`);
  await page.getByRole('treeitem', {name: /make b/}).click();
  await page.getByLabel('Filter').selectOption('This phase only');
  await eventually(async () => (await page.locator('.line .text').allTextContents()).filter(text => text.includes('from')), [1, 3, 5].map(tenth => `#6 0.${tenth}00 from b`));
});
