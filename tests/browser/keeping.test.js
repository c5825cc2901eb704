// Nothing that the reader has open, or has handed over, is lost without a word.
import assert from 'node:assert/strict';
import path from 'node:path';
import {test} from 'node:test';
import {pathToFileURL} from 'node:url';
import {gzipSync} from 'node:zlib';
import {ROOT} from './harness.js';
import {
  CAUSE, CAUSE_LINE, FAILED, GOOD, bugReport, buildfold, button, cause, clickNumber, drop, marks, outcome, row, setStage, shows,
} from './sharing.js';

const stage = setStage();
const notes = page => page.getByRole('note');
const title = page => page.getByRole('heading', {level: 1});

async function paste(page, text) {
  await page.evaluate(text => navigator.clipboard.writeText(text), text);
  await page.keyboard.press('Control+v');
}

async function pick(page, control, ...files) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, control).click()]);
  await chooser.setFiles(files);
}

/** Serves the start of the failed log, and returns the page and a function that sends the rest. */
async function visitStream(headers = {}) {
  let end;
  stage.server.routes.set('/live.log', (_, response) => {
    response.writeHead(200, headers).write(FAILED.slice(0, 4000));
    end = () => response.end(FAILED.slice(4000));
  });
  const page = await stage.visit(`${stage.server.site}?log=/live.log`);
  await row(page, 1).or(page.getByText('Following')).first().waitFor();
  return [page, () => end()];
}

for (const [name, undo] of Object.entries({
  'the Undo button': page => button(page, 'Undo').click(),
  'Ctrl-Z': page => page.keyboard.press('Control+z'),
  'Back': page => page.goBack(),
})) {
  test(`after a stray paste, ${name} returns to the log and its marked line`, async () => {
    const page = await stage.visitSite('?log=/failed.log');
    await clickNumber(page, CAUSE_LINE);
    await paste(page, 'a stray word');
    await shows(page.getByText('This took the place of'), /failed\.log/);
    await undo(page);
    await shows(cause(page), CAUSE);
    await marks(page, CAUSE_LINE);
    assert.match(page.url(), /\?log=\/failed\.log#L246$/);
  });
}

test('Undo goes back through several pastes', async () => {
  const page = await stage.visitSite('?log=/failed.log');
  for (const word of ['one', 'two']) {
    await paste(page, word);
    await shows(row(page, 1), new RegExp(word));
  }
  await button(page, 'Undo').click();
  await shows(row(page, 1), /one/);
  await button(page, 'Undo').click();
  await shows(cause(page), CAUSE);
});

test('Back and Forward go between two dropped logs', async () => {
  const page = await stage.visitAndDrop(stage.failedFile);
  await drop(page, stage.goodFile);
  await shows(outcome(page), /Succeeded/);
  await page.goBack();
  await shows(outcome(page), /Failed/);
  await page.goForward();
  await shows(outcome(page), /Succeeded/);
});

test('a paste leaves a stream running', async () => {
  const [page, end] = await visitStream();
  await paste(page, 'a stray word');
  await page.getByText('nothing was pasted').waitFor();
  end();
  await shows(cause(page), CAUSE);
});

test('a comparison that is asked for during a load waits for it', async () => {
  const [page, end] = await visitStream();
  await pick(page, 'Compare…', stage.goodFile);
  await page.getByText('The comparison starts when').waitFor();
  end();
  await shows(page.getByRole('main', {name: 'Comparison'}), /gcc/);
  await shows(cause(page), CAUSE);
  assert.equal(await notes(page).count(), 0);
});

test('a load that a drop interrupts starts again on Undo, or if the drop is no log', async () => {
  for (const file of [stage.goodFile, stage.write('empty.log', '')]) {
    const [page] = await visitStream({'content-length': Buffer.byteLength(FAILED)});
    stage.server.routes.set('/live.log', FAILED);
    await drop(page, file);
    if (file === stage.goodFile) await button(page, 'Undo').click();
    else await shows(page.getByRole('alert'), /empty/);
    await shows(cause(page), CAUSE);
  }
});

test('a linked log shows its first lines until the worker has come, and a drop meanwhile can be undone', async () => {
  const page = await stage.visit('about:blank');
  let release;
  const isReleased = new Promise(resolve => { release = resolve; });
  await page.route('**/buildfold-worker.wasm', route => isReleased.then(() => route.continue()));
  await page.goto(`${stage.server.site}?log=/failed.log`);
  await shows(row(page, 2), /\S/);
  assert.equal(await row(page, 2).textContent(), FAILED.split('\n')[1]);
  await drop(page, stage.goodFile);
  release();
  await shows(outcome(page), /Succeeded/);
  await button(page, 'Undo').click();
  await shows(cause(page), CAUSE);
});

test('a link to a baseline that is not there opens the log, and says so', async () => {
  const page = await stage.visitSite('?log=/failed.log#against=gone.log');
  await shows(cause(page), CAUSE);
  await shows(notes(page), /comparison is left out: there is no log "gone.log" here/);
});

test('a part of a log is never a success, and says so in the report', async () => {
  const answers = {
    'only a part': response => response.writeHead(206, {'content-range': `bytes 0-${GOOD.length - 1}/999999`}).end(GOOD),
    'cut off': response => response.end(gzipSync(GOOD).subarray(0, -6)),
  };
  for (const [words, answer] of Object.entries(answers)) {
    stage.server.routes.set('/part.log', (_, response) => answer(response));
    const page = await stage.visitSite('?log=/part.log');
    await shows(notes(page), new RegExp(words));
    await shows(outcome(page), /Unknown/);
    await button(page, 'Share').click();
    await page.getByRole('tab', {name: 'Bug report'}).click();
    assert.match(await page.getByRole('textbox', {name: 'Bug report'}).inputValue(), new RegExp(words));
  }
});

test('a connection that drops leaves what came, with a notice', async () => {
  let sending;
  stage.server.routes.set('/dropped.log', (_, response) => (sending = response.writeHead(200, {'content-length': 999999})).write(GOOD));
  const page = await stage.visit(`${stage.server.site}?log=/dropped.log`);
  await row(page, 1).waitFor();
  sending.destroy();
  await shows(notes(page), /broke off/);
  await shows(outcome(page), /Unknown/);
});

test('each picked file and each member of an archive is listed, with the reason if it was not read', async () => {
  const page = await stage.visitSite();
  await pick(page, 'Pick a file…', stage.goodFile, stage.write('empty.log', ''));
  await shows(notes(page), /Could not read empty\.log: the file is empty/);
  await shows(outcome(page), /Unknown/);
  await drop(page, path.join(ROOT, 'tests/packed/methods.zip'));
  await shows(page.getByRole('main', {name: 'Logs by cause'}), /bzip2[^]*zstd[^]*not read\s+encrypted\.log\s+The file is encrypted/);
});

test('an export has its notices, and no secret in its log, baseline or download', async () => {
  const secret = 'Zq81xLm3Pw0Rt5Yv7Bn2';
  const log = stage.write('secret.log.gz', gzipSync(`deploying with ${secret}\n${FAILED}`).subarray(0, -6));
  const file = path.join(stage.folder, 'masked.html');
  buildfold('html', log, '-o', file, '--baseline', stage.write('before.log', `NPM_TOKEN=${secret}\n${GOOD}`));
  const page = await stage.visit(pathToFileURL(file).href);
  await shows(notes(page), /cut off[^]*1 value that looks like a secret is masked/);
  await page.getByRole('main', {name: 'Comparison'}).waitFor();
  assert.match(await bugReport(page), /cut off/);
  for (const start of ['deploying with [masked]', 'NPM_TOKEN=[masked]']) {
    await button(page, 'Menu').click();
    const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Download the original').click()]);
    const text = Buffer.concat(await (await download.createReadStream()).toArray()).toString();
    assert.ok(text.startsWith(start) && !text.includes(secret), text.slice(0, 80));
    await button(page, 'Swap').click();
  }
});

test('what an export says of its own log is not said of one that is dropped on it', async () => {
  const file = path.join(stage.folder, 'titled.html');
  buildfold('html', stage.write('proxy.log', '<html>502</html>\nstd::vector<int>\n'), '-o', file, '--exit-code', '1', '--title', 'nightly');
  const page = await stage.visit(pathToFileURL(file).href);
  await shows(row(page, 2), /vector<int>/);
  await drop(page, stage.goodFile);
  await shows(outcome(page), /Succeeded/);
  await shows(title(page), /frob 1\.2/);
});
