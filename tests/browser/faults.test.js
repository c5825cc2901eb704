// What the page says when the browser lets it down.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {test} from 'node:test';
import {gzipSync} from 'node:zlib';
import {launchChromium, serve} from './harness.js';
import {SAMPLE, inSight, line, lineText, loaded, newPage, numbered, open, pick, read, says, server, visit} from './reader.js';

/** Opens a file from disk, then changes it there. */
async function openAndChange(context, contents) {
  const file = path.join(fs.mkdtempSync(path.join(os.tmpdir(), 'buildfold-')), 'build.log');
  context.after(() => fs.rmSync(path.dirname(file), {recursive: true}));
  fs.writeFileSync(file, contents);
  fs.utimesSync(file, 0, 60);
  const page = await visit();
  await page.locator('input[type=file]').setInputFiles(file);
  await loaded(page);
  fs.appendFileSync(file, 'more\n');
  return page;
}

/** A page in a browser that grants each WebAssembly module 128 MiB. */
async function crampedPage(context) {
  const browser = await launchChromium(['--js-flags=--wasm-max-mem-pages=2048']);
  context.after(() => browser.close());
  return browser.newPage();
}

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

test('a file that changes on disk stays readable, and what needs it again names the change', async context => {
  const page = await openAndChange(context, SAMPLE);
  await page.getByRole('button', {name: 'Menu'}).click();
  await page.getByRole('button', {name: /Download/}).first().click();
  await says(page.getByRole('alert'), /Cannot download.*changed on disk/);
  await inSight(line(page, 246));
});

test('an archive that changes on disk is named too', async context => {
  const page = await openAndChange(context, read('tests/packed/run.zip'));
  await page.getByRole('tabpanel').getByRole('button').filter({hasText: '2_package.txt'}).click();
  await says(page.getByRole('alert'), /changed on disk/);
});

test('when memory runs out, reading stops and what was read stays', async context => {
  const page = await crampedPage(context);
  const megabyte = gzipSync(numbered(20_000, number => `a.c:${number}:1: warning: something is unused here`));
  server.routes.set('/large.log.gz', Buffer.concat(Array(300).fill(megabyte)));
  await page.goto(`${server.site}?log=/large.log.gz#L2`);
  await says(page.getByRole('note'), /reading stopped after line [\d,]+: there is no more memory/i);
  assert.match(await lineText(page, 2), /^a\.c:2:1/);
});

test('fifty logs in a row need no more memory than two', async context => {
  const page = await crampedPage(context);
  await page.goto(server.site);
  const lines = await page.locator('build-fold').evaluate(async (viewer, text) => {
    const counts = new Set();
    for (let round = 0; round < 50; round++) counts.add((await viewer.open(text)).lines);
    return [...counts];
  }, numbered(200_000, number => `line ${number} of a log that takes some room`));
  assert.deepEqual(lines, [200_000]);
});
