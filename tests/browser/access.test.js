// The keyboard, screen readers, contrast, small screens and settings.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import axe from 'axe-core';
import {SAMPLE, eventually, header, inSight, line, loaded, marked, numbered, open, says, shownLines, visit} from './reader.js';

async function violations(page) {
  await page.evaluate(axe.source);
  const {violations} = await page.evaluate(() => window.axe.run());
  return violations.flatMap(({id, nodes}) => nodes.map(node => `${id}: ${node.html.slice(0, 120)} ${node.any[0]?.message ?? ''}`));
}

test('keys step through problems and phases, fold, and go to a line', async () => {
  const page = await open(SAMPLE);
  const markedText = () => page.locator('.marked').first().textContent();
  await page.keyboard.press('W');
  await eventually(markedText, /warning/);
  await page.keyboard.press('e');
  await eventually(markedText, /error: 'uint32_t'/);
  await page.keyboard.press('g');
  await page.getByRole('dialog').getByRole('textbox').fill('3-4');
  await page.keyboard.press('Enter');
  await eventually(() => marked(page), [3, 4]);
  await page.keyboard.press('p');
  await eventually(markedText, /Install dependencies/);
  const isOpen = () => page.locator('.marked .phase').getAttribute('aria-expanded');
  const before = await isOpen();
  await page.keyboard.press('f');
  await eventually(isOpen, String(before !== 'true'));
  await page.keyboard.press('-');
  await eventually(() => shownLines(page), []);
  await page.keyboard.press('c');
  await inSight(line(page, 246));
  await page.keyboard.press('?');
  await says(page.getByRole('dialog'), /Next error/);
});

test('the phases are a tree that arrow keys walk', async () => {
  const page = await open(SAMPLE);
  await page.getByRole('tree').getByRole('treeitem', {name: /rpmbuild/, level: 1}).focus();
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await inSight(header(page, 'rpmbuild/prep'));
  await page.keyboard.press('ArrowLeft');
  await page.keyboard.press('ArrowLeft');
  await eventually(() => page.getByRole('treeitem').count(), 3);
  assert.equal(await page.getByRole('treeitem').last().getByRole('img').first().getAttribute('aria-label'), 'Failed');
});

for (const colorScheme of ['light', 'dark']) {
  test(`axe finds nothing in the ${colorScheme} theme`, async () => {
    assert.deepEqual(await violations(await visit('', {colorScheme})), []);
    const page = await open(SAMPLE, {colorScheme});
    await page.getByRole('button', {name: 'Why?'}).click();
    await page.getByRole('searchbox').fill('uint32');
    await line(page, 246).locator('.gutter').click();
    for (const name of ['Phases', 'Problems', 'Time']) {
      await page.getByRole('tab', {name}).click();
      await page.locator('.panel .entry').first().waitFor();
      assert.deepEqual(await violations(page), [], name);
    }
    await page.getByRole('button', {name: 'Share'}).click();
    await page.getByRole('dialog').waitFor();
    assert.deepEqual(await violations(page), []);
  });

  test(`every ANSI colour is legible in the ${colorScheme} theme`, async () => {
    const row = code => numbered(16, number => `\x1b[${code(number - 1)}mab\x1b[0m`).replaceAll('\n', ' ');
    const rows = [
      ...Array.from({length: 16}, (_, high) => row(low => `38;5;${high * 16 + low}`)),
      row(low => `38;2;${low * 17};${low * 17};${low * 17}`), row(low => `48;5;${low}`), row(low => `48;5;${low};38;5;${low}`),
      row(low => `2;38;5;${low}`), row(low => `7;38;5;${low}`),
    ];
    assert.deepEqual(await violations(await open(`${rows.join('\n')}\n`, {colorScheme})), []);
  });
}

// A window of 1280 px at 200% zoom is 640 px wide.
for (const viewport of [{width: 380, height: 700}, {width: 640, height: 360}]) {
  test(`the page is usable at ${viewport.width} by ${viewport.height}`, async () => {
    const page = await open(SAMPLE, {viewport});
    await inSight(line(page, 246));
    const overflowing = await page.locator('.toolbar :is(button, input, select):visible, .gist button:visible').evaluateAll(
      controls => controls.filter(control => control.getBoundingClientRect().right > innerWidth).map(control => control.outerHTML));
    assert.deepEqual(overflowing, []);
    await page.getByRole('button', {name: 'Phases'}).click();
    await page.getByRole('treeitem', {name: /%prep/}).click();
    await inSight(line(page, 41));
  });
}

test('theme, wrap and time are remembered', async () => {
  const page = await open(SAMPLE);
  await page.getByRole('button', {name: 'Wrap'}).click();
  await page.getByRole('button', {name: 'Menu'}).click();
  await page.getByRole('combobox', {name: 'Theme'}).selectOption('Dark');
  await page.getByRole('combobox', {name: 'Time'}).selectOption('Off');
  // Later releases must still read exactly this.
  await eventually(() => page.evaluate(() => localStorage['buildfold.settings']), '{"theme":"dark","wrap":true,"time":"off"}');
  await page.reload();
  await loaded(page);
  assert.equal(await page.locator('.app.dark .scroller.wrap').count(), 1);
  assert.equal(await line(page, 246).locator('.gutter').getAttribute('data-time'), null);
});
