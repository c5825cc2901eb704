// A failed build beside its baseline.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import {test} from 'node:test';
import {pathToFileURL} from 'node:url';
import {
  CAUSE, CAUSE_LINE, bugReport, buildfold, button, drop, fixture, lineNumbers, linkInReport, marks, outcome, row,
  setStage, settlesOn, sharedLink, shows,
} from './sharing.js';

const stage = setStage();
const BY_URL = '?log=/failed.log&baseline=/good.log';
const UPGRADE = /gcc.*12\.1\.0-3\s+12\.2\.0-14\s*upgraded/;
const comparison = page => page.getByRole('main', {name: 'Comparison'});
const leading = page => page.getByRole('list', {name: 'Leading changes'});
const sideBySide = page => page.getByRole('table', {name: 'Side by side'});

async function dropBoth(baseline = stage.goodFile) {
  const page = await stage.visitAndDrop(stage.failedFile);
  await drop(page, baseline, 'Drop a good build to compare');
  await comparison(page).waitFor();
  return page;
}

test('a baseline in the address shows the sections in order', async () => {
  const changes = comparison(await stage.visitSite(BY_URL));
  const headings = ['Most likely to matter', 'What was installed', 'What configure saw', 'Phases', 'New lines'];
  await settlesOn(() => changes.getByRole('heading', {level: 3}).allTextContents(), headings);
  const rows = changes.getByRole('row');
  await shows(rows, UPGRADE);
  await shows(rows, /frob_gpu\.h\s+found\s+not found/);
  await shows(rows.filter({hasText: '%build'}), /✓[^]*✕/);
  await shows(rows.filter({hasText: '%install'}), /not reached/);
  await shows(changes, /\d+ lines that the baseline never printed/);
  assert.equal(await changes.getByRole('note').count(), 0);
  assert.deepEqual(stage.originsAsked(), [stage.server.origin]);
});

test('a baseline comes by attribute, and goes with it', async () => {
  stage.server.routes.set('/host.html', `<!doctype html><script type="module" src="${stage.server.site}buildfold.js">
    </script><build-fold src="failed.log" baseline="good.log"></build-fold>`);
  const page = await stage.visit(`${stage.server.origin}/host.html`);
  await shows(comparison(page), UPGRADE);
  await page.locator('build-fold').evaluate(element => element.removeAttribute('baseline'));
  await comparison(page).waitFor({state: 'detached'});
  await shows(row(page, CAUSE_LINE), CAUSE);
});

test('an exported page holds its baseline', async () => {
  const file = path.join(stage.folder, 'compared.html');
  buildfold('html', stage.failedFile, '--baseline', stage.goodFile, '-o', file);
  const page = await stage.visit(pathToFileURL(file).href);
  await shows(comparison(page), UPGRADE);
  await shows(comparison(page).getByRole('heading', {level: 2}), /good\.log/);
});

test('a link from an exported page whose logs were swapped leads to the log that was shown', async () => {
  const file = path.join(stage.folder, 'swapped.html');
  buildfold('html', stage.goodFile, '--baseline', stage.failedFile, '--viewer', stage.server.site, '-o', file);
  stage.server.routes.set('/swapped.html', fs.readFileSync(file));
  const sender = await stage.visit(`${stage.server.origin}/swapped.html`);
  await button(sender, 'Swap them back').click();
  await shows(outcome(await stage.visit(linkInReport(await bugReport(sender)))), /Failed/);
});

test('an excerpt made under the filter for new lines shows its lines', async () => {
  const sender = await dropBoth();
  await button(sender, 'Show only these in the log').click();
  await comparison(sender).waitFor({state: 'detached'});
  await shows(row(await stage.visit(await sharedLink(sender)), CAUSE_LINE), CAUSE);
});

test('the filter for new lines keeps the cause, drops what both printed, and is in the link', async () => {
  const page = await stage.visitSite(BY_URL);
  await button(page, 'Show only these in the log').click();
  await comparison(page).waitFor({state: 'detached'});
  const isInBuildUpToCause = line => line >= 53 && line <= CAUSE_LINE;
  const earlyLines = async page => (await lineNumbers(page.locator('[data-line]'))).filter(isInBuildUpToCause);
  await settlesOn(() => earlyLines(page), [67, 245, CAUSE_LINE]);
  const recipient = await stage.visit(await sharedLink(page));
  await settlesOn(() => recipient.getByLabel('Filter').locator(':checked').textContent(), 'New lines');
  await settlesOn(() => earlyLines(recipient), [67, 245, CAUSE_LINE]);
});

for (const [opener, difference] of [
  ['Install dependencies', /−26\s.*gcc-12\.1\.0-3\s+\+26\s.*gcc-12\.2\.0-14/],
  ['configure (cmake)', /−67\s.*frob_gpu\.h - found\s+\+67\s.*frob_gpu\.h - not found/],
  ['Show the whole logs side by side', CAUSE],
]) {
  test(`"${opener}" puts the differing lines side by side`, async () => {
    const page = await stage.visitSite(BY_URL);
    await button(comparison(page), opener).click();
    const table = sideBySide(page);
    await shows(table, difference);
    assert.doesNotMatch(await table.innerText(), /Wrote:/, 'what was never reached is not removed');
  });
}

test('the leading changes are in order, with their changed words picked out', async () => {
  const list = leading(await stage.visitSite(BY_URL));
  await shows(list, /^gcc 12\.1\.0-3 → 12\.2\.0-14 concerns the failing tool[^]*frob_gpu\.h found → not found/);
  assert.deepEqual(await list.locator('del').allTextContents(), ['1.0-3']);
  assert.deepEqual(await list.locator('ins').allTextContents(), ['2.0-14', 'not']);
});

test('side by side closes by its button, and by what opened it', async () => {
  const page = await stage.visitSite(BY_URL);
  for (const closer of ['Close side by side', 'configure (cmake)']) {
    await button(comparison(page), 'configure (cmake)').click();
    await sideBySide(page).waitFor();
    await button(comparison(page), closer).click();
    await sideBySide(page).waitFor({state: 'detached'});
  }
});

for (const [number, text] of [['+67', /frob_gpu\.h - not found/], ['−67', /frob_gpu\.h - found/]]) {
  test(`the number ${number} in side by side leads to that line of its own log`, async () => {
    const page = await stage.visitSite(BY_URL);
    await button(comparison(page), 'configure (cmake)').click();
    await button(sideBySide(page), number).click();
    await comparison(page).waitFor({state: 'detached'});
    await marks(page, 67);
    await shows(row(page, 67), text);
  });
}

test('swapped logs are swapped back with one click, and the address follows', async () => {
  const page = await stage.visitSite('?log=/good.log&baseline=/failed.log');
  await shows(comparison(page).getByRole('note'), /may be swapped/);
  await button(page, 'Swap them back').click();
  await shows(outcome(page), /Failed/);
  await shows(comparison(page), UPGRADE);
  assert.equal(await comparison(page).getByRole('note').count(), 0);
  await page.reload();
  await shows(comparison(page), UPGRADE);
});

test('a comparison that is stopped leaves the address', async () => {
  const page = await stage.visitSite(BY_URL);
  await button(page, 'Stop comparing').click();
  await shows(row(page, CAUSE_LINE), CAUSE);
  await settlesOn(() => new URL(page.url()).searchParams.get('baseline'), null);
});

test('unrelated logs get a note', async () => {
  const page = await dropBoth(stage.write('unrelated.log', fixture('sbuild.log')));
  await shows(comparison(page).getByRole('note'), /unrelated/);
});

test('a baseline that is missing says so, and leaves the log open', async () => {
  const page = await stage.visitSite('?log=/failed.log&baseline=/missing.log');
  await shows(page.getByRole('alert'), /missing\.log.*404/);
  await shows(row(page, CAUSE_LINE), CAUSE);
});

test('a link opens at the comparison, and a change leads to its line', async () => {
  const sender = await stage.visitSite(BY_URL);
  await comparison(sender).waitFor();
  const recipient = await stage.visit(await sharedLink(sender));
  await shows(comparison(recipient), UPGRADE);
  await button(leading(recipient), 'gcc').click();
  await marks(recipient, 26);
  await recipient.goBack();
  await shows(comparison(recipient), UPGRADE);
});

test('the changes between dropped logs go into the bug report and its link', async () => {
  const sender = await dropBoth();
  await shows(comparison(sender), UPGRADE);
  const report = await bugReport(sender);
  assert.match(report, /Changed since [^]*gcc.*12\.1\.0-3.*12\.2\.0-14[^]*frob_gpu\.h/);
  const recipient = await stage.visit(linkInReport(report));
  await shows(recipient.getByRole('note'), /gcc.*12\.1\.0-3.*12\.2\.0-14/);
  await shows(row(recipient, CAUSE_LINE), CAUSE);
});
