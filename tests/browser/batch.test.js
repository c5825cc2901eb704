// Many logs at once: their table, and the ways from it to a log and back.
import assert from 'node:assert/strict';
import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import {before, test} from 'node:test';
import {pathToFileURL} from 'node:url';
import {CAUSE, FAILED, GOOD, buildfold, button, cause, copiedBy, drop, eventually, isInSight, outcome, setStage, settlesOn, shows} from './sharing.js';

const stage = setStage();
const SECRET = 'Zq81xLm3Pw0Rt5Yv7Bn2';
const table = page => page.getByRole('main', {name: 'Logs by cause'});
const headlines = page => table(page).locator('.headline').allTextContents();
const failing = reason => `${FAILED.split('\n').slice(0, 39).join('\n')}\n${reason}\n[   30s] worker7 failed "build frob.spec" at Tue Mar  3 10:00:30 UTC 2026.\n`;
const LOGS = {
  alpha: FAILED,
  beta: FAILED,
  gamma: failing('[   30s] error: Failed build dependencies:\n[   30s] \talpha-devel is needed by frob-1.2-1.x86_64'),
  delta: failing(`[   30s] + export NPM_TOKEN=${SECRET}\n[   30s] a.c:1:1: error: =cmd() rejects ${SECRET}`),
  ...Object.fromEntries([...'abcdefghijklmnopqrst'].map(letter => [`good${letter}`, GOOD])),
};
let folder;

function writeLogs(name, logs) {
  const root = path.join(stage.folder, name);
  fs.mkdirSync(path.join(root, 'x86_64'), {recursive: true});
  for (const [name, text] of Object.entries(logs)) fs.writeFileSync(path.join(root, 'x86_64', `${name}.log`), text.replaceAll('frob', name));
  stage.server.routes.set(`/${name}.tar.gz`, execFileSync('tar', ['czf', '-', '-C', stage.folder, name]));
  return root;
}

async function readsAsTheRebuild(page) {
  await shows(outcome(page), /4 of 24 failed/);
  await shows(table(page), /2\s+.*'uint32_t' was not declared[^]*alpha \(blocks 1\), beta\s+blocks 1 more\s+1\s+.*rejects \[masked\][^]*20\s+succeeded/);
}

before(async () => {
  await eventually(() => assert.ok(stage.folder));
  folder = writeLogs('rebuild', LOGS);
});

test('a dropped folder, dropped files, a picked folder, an archive and an export give the same table', async () => {
  const files = Object.keys(LOGS).map(name => path.join(folder, 'x86_64', `${name}.log`));
  for (const dropped of [folder, files]) await readsAsTheRebuild(await stage.visitAndDrop(dropped));
  await readsAsTheRebuild(await stage.visitSite('?log=/rebuild.tar.gz'));

  const page = await stage.visitSite();
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, 'Pick a folder…').click()]);
  await chooser.setFiles(folder);
  await readsAsTheRebuild(page);

  const file = path.join(stage.folder, 'rebuild.html');
  buildfold('html', folder, '-o', file);
  const exported = await stage.visit(pathToFileURL(file).href);
  await readsAsTheRebuild(exported);
  await button(table(exported), 'beta').click();
  await shows(cause(exported), CAUSE);
});

test('a click opens a log at its cause, and Back returns to the same row', async () => {
  const page = await stage.visitSite('?log=/rebuild.tar.gz');
  await button(table(page), 'blocks 1 more').click();
  await button(table(page), 'gamma').click();
  await shows(page.getByRole('navigation', {name: 'Batch'}), /only waits for alpha/);
  await button(page.getByRole('navigation', {name: 'Batch'}), 'alpha').click();
  await shows(cause(page), CAUSE);
  assert.match(page.url(), /#file=rebuild\/x86_64\/alpha\.log$/);
  await page.goBack();
  await shows(cause(page), /alpha-devel/);
  await page.goBack();
  await settlesOn(() => button(table(page), 'gamma').evaluate(own => own.matches(':focus')), true);
});

test('the table is filtered, and searched across all logs with counts', async () => {
  const page = await stage.visitSite('?log=/rebuild.tar.gz');
  await page.getByLabel('Filter by cause or name').fill('DELTA');
  await settlesOn(async () => (await headlines(page)).length, 1);
  await page.getByLabel('Filter by cause or name').fill('');
  await page.getByRole('searchbox', {name: 'Search all 24 logs'}).fill('uint32_t');
  await shows(table(page), /Found in 2 logs\n[^]*alpha.* 3, beta 3/);
  await shows(page.locator('.tally'), /6 hits/);
  await page.reload();
  await button(table(page), 'beta').and(page.locator(':has(+ .hit)')).click();
  await shows(page.locator('.tally'), /1 of 3/);
});

test('the report and the CSV are masked, and a link leads to its group', async () => {
  const page = await stage.visitSite('?log=/rebuild.tar.gz');
  await readsAsTheRebuild(page);
  const report = await copiedBy(button(page.getByRole('banner'), 'Copy report'));
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Save CSV').click()]);
  const csv = Buffer.concat(await (await download.createReadStream()).toArray()).toString();
  assert.match(report, /4 of 24 failed[^]*Blocks 1 more: `gamma`/);
  assert.equal(csv.trimEnd().split('\n').length, 25);
  assert.ok(!(report + csv).includes(SECRET));

  const link = await copiedBy(button(page, 'Copy link to this cause').last());
  assert.match(link, /#group=[0-9a-f]+$/);
  const linked = (await stage.visit(link)).locator('.linked-group');
  await shows(linked, /delta/);
  assert.ok(await isInSight(linked));
});

test('another log of the batch becomes the baseline, and the address keeps it', async () => {
  const page = await stage.visitSite('?log=/rebuild.tar.gz#file=rebuild/x86_64/alpha.log');
  await button(page, 'Make gooda the baseline').click();
  const comparison = page.getByRole('main', {name: 'Comparison'});
  await shows(comparison, /gooda[^]*gcc/);
  await page.reload();
  await shows(comparison, /gooda[^]*gcc/);
  await page.goBack();
  await button(page, 'Compare…').waitFor();
});

test('with another run as the baseline, each job is compared with its namesake', async () => {
  const before = writeLogs('before', {beta: GOOD, alpha: GOOD});
  const page = await stage.visitSite('?log=/rebuild.tar.gz#file=rebuild/x86_64/alpha.log');
  await drop(page, before, 'Drop a good build to compare');
  await shows(page.getByRole('main', {name: 'Comparison'}), /before\/x86_64\/alpha\.log/);
  await page.getByRole('tabpanel').getByText('beta.log').click();
  await shows(page.getByRole('heading', {level: 1}), /beta/);
  await button(page, 'Changes').click();
  await shows(page.getByRole('main', {name: 'Comparison'}), /before\/x86_64\/beta\.log/);
});

test('the empty page offers a comparison and a rebuild', async () => {
  const [one, other] = [await stage.visitSite(), await stage.visitSite()];
  await button(one, 'Try a comparison').click();
  await shows(one.getByRole('main', {name: 'Comparison'}), /gcc/);
  const promised = await other.locator('.sample code').last().textContent();
  await button(other, 'Try a whole rebuild').click();
  await settlesOn(async () => (await other.locator('.subject :is(.badge, .facts)').allTextContents()).join(' · ').includes(promised), true);
});
