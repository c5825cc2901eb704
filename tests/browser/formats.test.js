// A user's own format, in each way that it can be given.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import {beforeEach, test} from 'node:test';
import {pathToFileURL} from 'node:url';
import {buildfold, button, cause, drop, fixture, outcome, setStage, sharedLink, shows} from './sharing.js';

const stage = setStage();
const [FORMAT, LOG] = [fixture('own/frobci.toml'), fixture('own/frobci.log')];
/** As it was first stored. It must keep working, so never write it anew. */
const PINNED_STORAGE = '[{"name":"own","file":"own.toml","text":"name = \'own\'\\n[[rule]]\\nmatch = \'>> \\\\S+ broke\'\\nis = \'failed\'"}]';

beforeEach(() => stage.server.routes.set('/own.toml', FORMAT).set('/own.log', LOG));

async function hasEffect(page) {
  await shows(outcome(page), /Failed/);
  await shows(cause(page), /no type named Money[^]*generate\s+line 6/);
  await shows(page.locator('.advice'), /or javascript:alert\(1\) <b>now<\/b>/);
  assert.deepEqual(await page.locator('p.advice a').evaluateAll(links => links.map(link => link.href)), ['https://wiki.example.org/E41']);
}

async function formatsDialog(page) {
  await button(page, 'Menu').click();
  await button(page, 'Formats…').click();
  return page.getByRole('dialog', {name: 'Your formats'});
}

test('a format in the address gives phases, cause and advice, and a link names it', async () => {
  const page = await stage.visitSite('?log=/own.log&format=/own.toml');
  await hasEffect(page);
  await shows(page.getByRole('tree'), /fetch[^]*10s[^]*generate[^]*20s[^]*upload[^]*5s/);
  const link = await sharedLink(page);
  assert.equal(new URL(link).searchParams.getAll('format').length, 1);
  await hasEffect(await stage.visit(link));
});

test('the element takes a format, also once its log is open', async () => {
  stage.server.routes.set('/host.html', `<script type="module" src="${stage.server.site}buildfold.js"></script><build-fold src="/own.log"></build-fold>`);
  const page = await stage.visit(`${stage.server.origin}/host.html`);
  await shows(outcome(page), /Unknown/);
  await page.locator('build-fold').evaluate(element => element.setAttribute('format', '/own.toml'));
  await hasEffect(page);
});

test('a dropped format is remembered, travels in links, and can be removed', async () => {
  const page = await stage.visitSite('?log=/own.log');
  await drop(page, stage.write('own.toml', FORMAT));
  await hasEffect(page);
  await page.reload();
  await hasEffect(page);
  const recipient = await stage.visit(await sharedLink(page));
  await hasEffect(recipient);
  assert.equal(await recipient.evaluate(() => localStorage.getItem('buildfold.formats')), null);
  await page.keyboard.press('Escape');
  await button(await formatsDialog(page), 'Remove frobci').click();
  await shows(outcome(page), /Unknown/);
  await page.reload();
  await shows(outcome(page), /Unknown/);
});

test('a format that was stored by an earlier release still counts', async () => {
  const page = await stage.visitSite();
  await page.evaluate(stored => localStorage.setItem('buildfold.formats', stored), PINNED_STORAGE);
  await page.goto(`${stage.server.site}?log=/own.log`);
  await shows(outcome(page), /Failed/);
  await shows(await formatsDialog(page), /own own\.toml/);
});

test('a bad format is named with its line, and the log still opens', async () => {
  const bad = "name = 'bad'\n[[rule]]\nmatch = '('\nis = 'error'\n";
  stage.server.routes.set('/bad.toml', bad);
  const page = await stage.visitSite('?log=/failed.log&format=/bad.toml&format=/absent.toml');
  await shows(page.getByRole('note'), /bad\.toml is left out: line 3: bad pattern[^]*absent\.toml is left out: the server answered 404/);
  await drop(page, stage.write('worse.toml', bad));
  await shows(page.getByRole('alert'), /worse\.toml is left out: line 3/);
  await shows(outcome(page), /Failed/);
  assert.equal(await page.evaluate(() => localStorage.getItem('buildfold.formats')), null);
});

test('an export carries its format, and none of the secrets that it names', async () => {
  const file = path.join(stage.folder, 'own.html');
  buildfold('html', stage.write('own.log', LOG), '--format', stage.write('own.toml', FORMAT), '-o', file);
  assert.doesNotMatch(fs.readFileSync(file, 'utf8'), /fromtheexample/);
  const page = await stage.visit(pathToFileURL(file).href);
  await hasEffect(page);
  await page.keyboard.press('+');
  await shows(page.getByRole('region', {name: 'Log'}), /sent with \[masked\]/);
});
