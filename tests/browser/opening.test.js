// Getting a log onto the page, in every way and form.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {gzipSync} from 'node:zlib';
import {SAMPLE, eventually, header, inSight, line, lineText, loaded, numbered, open, pick, read, says, server, visit} from './reader.js';

const FAILED = '✕ Failed';

test('the sample opens at its cause, with the other phases folded', async () => {
  const page = await visit();
  await page.getByRole('button', {name: 'Try a sample'}).click();
  await says(page.locator('.badge'), FAILED);
  assert.equal(await page.getByRole('heading', {level: 1}).textContent(), 'frob 1.2');
  assert.match(await page.getByRole('region', {name: 'Cause'}).textContent(), /'uint32_t' was not declared/);
  await inSight(line(page, 246));
  assert.equal(await line(page, 45).count(), 0);
});

test('a build that succeeded opens as an outline', async () => {
  const page = await open(read('tests/fixtures/make-ok-ignored.log'));
  assert.equal(await page.getByRole('region', {name: 'Cause'}).count(), 0);
  const other = await open(read('tests/fixtures/github-allowed-failure.log'));
  await eventually(() => other.locator('.rows .phase[aria-expanded=false]').count().then(Boolean), true);
});

test('a file is dropped anywhere', async () => {
  const page = await visit();
  const dataTransfer = await page.evaluateHandle(text => {
    const data = new DataTransfer();
    data.items.add(new File([text], 'dropped.log'));
    return data;
  }, SAMPLE);
  await page.dispatchEvent('.toolbar', 'dragover', {dataTransfer});
  await page.getByText('Drop to open').waitFor();
  await page.dispatchEvent('.drop-cover', 'drop', {dataTransfer});
  await says(page.locator('.badge'), FAILED);
});

test('text is pasted', async () => {
  const page = await visit();
  await page.evaluate(text => navigator.clipboard.writeText(text), SAMPLE);
  await page.keyboard.press('Control+v');
  await says(page.locator('.badge'), FAILED);
});

test('bad input gets a message, and what was open stays', async () => {
  const page = await open(SAMPLE);
  await pick(page, {'empty.log': ''});
  await says(page.getByRole('alert'), /empty\.log.*empty/);
  await pick(page, {'program': read('dist/buildfold-page.wasm')});
  await says(page.getByRole('alert'), /program.*(binary|not text)/);
  await inSight(line(page, 246));
  await says((await visit('?log=/missing.log')).getByRole('alert'), /404/);
});

test('loading shows progress and can be cancelled', async () => {
  server.routes.set('/slow.log', (_, response) => response.writeHead(200, {'content-length': 9e6}).write(numbered(20_000)));
  const page = await visit('?log=/slow.log');
  await inSight(line(page, 1));
  await page.getByRole('progressbar').waitFor();
  await page.getByRole('button', {name: 'Cancel'}).click();
  await eventually(() => page.getByRole('progressbar').count(), 0);
});

test('a second file takes over from one that is still loading', async () => {
  server.routes.set('/slow.log', (_, response) => response.writeHead(200, {'content-length': 9e6}).write(numbered(20_000)));
  const page = await visit('?log=/slow.log');
  await inSight(line(page, 1));
  await pick(page, {'second.log': SAMPLE});
  await inSight(line(page, 246));
  assert.equal(await page.getByRole('alert').count(), 0);
});

test('a connection that drops leaves what came, and says so', async () => {
  let connection;
  server.routes.set('/cut.log', (_, response) => (connection = response.writeHead(200, {'content-length': 9e6})).write(numbered(20_000)));
  const page = await visit('?log=/cut.log');
  await inSight(line(page, 1));
  connection.destroy();
  await says(page.getByRole('note'), /broke off/);
  assert.equal(await lineText(page, 1), 'line 1');
});

test('a flattened log is recovered, and can be shown as it came', async () => {
  const page = await open(SAMPLE.replace(/\s+/g, ' '));
  await says(page.getByRole('region', {name: 'Cause'}), /'uint32_t' was not declared/);
  await page.getByRole('button', {name: 'Show the text as it came'}).click();
  await says(page.locator('.facts'), /\b1 line\b/);
});

const text = read('tests/fixtures/obs.log').toString();
const forms = {
  ...Object.fromEntries(['gz', 'xz', 'zst', 'bz2'].map(ending => [ending, read(`tests/packed/obs.log.${ending}`)])),
  'concatenated gzip': Buffer.concat([gzipSync(text.slice(0, 500)), gzipSync(text.slice(500))]),
  'UTF-16': Buffer.from(`\ufeff${text}`, 'utf16le'),
  'CRLF': text.replaceAll('\n', '\r\n'),
  'CR': text.replaceAll('\n', '\r'),
  'HTML': `<!doctype html><html><body><pre>${text.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</pre></body></html>`,
};
test('each form of a file gives the same result, whatever its name', async () => {
  const result = async page => [await page.locator('.facts').textContent(), await page.locator('.cause .gist').textContent()];
  const clean = await result(await open(text));
  for (const [form, contents] of Object.entries(forms)) {
    assert.deepEqual(await result(await open(contents)), clean, form);
  }
});

test('a cut-off archive shows what could be read', async () => {
  const packed = gzipSync(numbered(50_000));
  const page = await open(packed.subarray(0, packed.length / 2));
  await says(page.getByRole('note'), /cut off|damaged/);
  assert.equal(await lineText(page, 1), 'line 1');
});

test('a zip gives a list of logs, failed first', async () => {
  const page = await open(read('tests/packed/run.zip'));
  const entries = page.getByRole('tabpanel').getByRole('button');
  assert.equal(await entries.first().getByRole('img').getAttribute('aria-label'), 'Failed');
  await entries.filter({hasText: '2_package.txt'}).click();
  await eventually(() => page.getByRole('heading', {level: 1}).getAttribute('title'), /2_package/);
});

test('several files give a list too', async () => {
  const page = await visit();
  await pick(page, {'a-good.log': read('tests/fixtures/python-ok-unittest.log'), 'b-bad.log': SAMPLE});
  await says(page.getByRole('tabpanel'), /b-bad\.log.*a-good\.log/);
  await inSight(line(page, 246));
});

test('the reader picks the encoding of a log that is not UTF-8', async () => {
  const page = await open(Buffer.from('Fehler in Übersetzung\nEnde\n', 'latin1'));
  assert.equal(await lineText(page, 1), 'Fehler in \ufffdbersetzung');
  await page.getByLabel('Encoding').selectOption('Western (Latin-1)');
  await eventually(() => lineText(page, 1), 'Fehler in Übersetzung');
});

test('the element opens each kind of source, finds and goes', async () => {
  server.routes.set('/sample.log', SAMPLE);
  const page = await visit();
  const results = await page.locator('build-fold').evaluate(async (viewer, text) => {
    const sources = [text, new Blob([text]), new File([text], 'a.log'), new URL('/sample.log', location), new Response(text), new Blob([text]).stream()];
    const causes = [];
    for (const source of sources) causes.push((await viewer.open(source)).cause.line);
    const found = [await viewer.find('UINT32_T'), await viewer.find('UINT32_T', {caseSensitive: true}), await viewer.find('uint\\d+', {regex: true})];
    await viewer.goto('#phase=rpmbuild/prep');
    return {causes, found: found.map(({matches}) => matches)};
  }, SAMPLE);
  const count = SAMPLE.split('uint32_t').length - 1;
  assert.deepEqual(results, {causes: Array(6).fill(246), found: [count, 0, count]});
  await loaded(page);
  await inSight(header(page, 'rpmbuild/prep'));
});
