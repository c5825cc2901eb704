// What the page says when the browser lets it down.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {serve} from './harness.js';
import {SAMPLE, inSight, line, newPage, open, pick, says, server} from './reader.js';

for (const [blocked, policy, message] of [
  ['WebAssembly', "script-src 'self'", /WebAssembly is blocked/],
  ['worker', "worker-src 'none'", /worker/],
]) {
  test(`a blocked ${blocked} is named`, async context => {
    const strict = await serve({'content-security-policy': policy});
    context.after(strict.close);
    const page = await newPage();
    await page.goto(strict.site);
    await says(page.getByRole('alert'), message);
  });
}

test('a worker that dies is named, and the next log opens', async () => {
  const page = await open(SAMPLE);
  await page.workers()[0].evaluate(() => void setTimeout(() => { throw new RangeError('out of memory'); }));
  await says(page.getByRole('alert'), /memory/);
  await pick(page, {'again.log': SAMPLE});
  await inSight(line(page, 246));
});

test('without storage a setting still applies, and the page says that it will not last', async () => {
  const page = await newPage();
  await page.addInitScript(() => Object.defineProperty(window, 'localStorage', {get() { throw new Error('denied'); }}));
  await page.goto(server.site);
  await page.getByRole('button', {name: 'Try a sample'}).click();
  await page.getByRole('button', {name: 'Wrap'}).click();
  await says(page.locator('.toast'), /no storage/);
  assert.equal(await page.locator('.scroller.wrap').count(), 1);
});
