// The Tests tab.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {button, marks, setStage, shows} from './sharing.js';

const stage = setStage();
const failure = (name, message) => `_____ ${name} _____\nsrc/config.py:88: in load\nE   ${message}\n`;
const pytest = failures => `===== test session starts =====
a.py::test_slow RERUN [ 1%]
===== FAILURES =====
${failures.join('')}===== ${failures.length} failed, 1190 passed, 4 skipped, 1 rerun in 2.1s =====
`;
const LOADS = Array.from({length: 25}, (_, index) => failure(`test_load_${index}`, 'TypeError: no <b>strict</b>'));
const FAILED = pytest([failure('test_sum', 'assert 3 == 4'), ...LOADS]);

async function openTab(address) {
  stage.server.routes.set('/tests.log', FAILED).set('/before.log', pytest(LOADS));
  const page = await stage.visitSite(address);
  await page.getByRole('tab', {name: 'Tests 26'}).click();
  return [page, page.getByRole('tabpanel')];
}

test('failures are grouped by message, and a click goes to the lines of a test', async () => {
  const [page, panel] = await openTab('?log=/tests.log');
  await shows(page.getByRole('region', {name: 'Cause'}), /26 of 1,220 tests failed/);
  await shows(panel, /26 failed · 1,190 passed · 4 skipped · 1 passed on a retry/);
  await shows(panel, /25\s*TypeError: no <b>strict<\/b>[^]*1\s*assert 3 == 4[^]*1\s*Flaky/);
  await button(panel, '5 more').click();
  await panel.getByText('test_load_24').waitFor();
  await panel.getByText('test_load_1', {exact: true}).click();
  await marks(page, 10, 11, 12);
});

test('with a baseline, the new failures are marked', async () => {
  const [page, panel] = await openTab('?log=/tests.log&baseline=/before.log');
  await shows(panel.locator('summary', {hasText: 'new'}), /assert 3 == 4\s*1 new/);
  await button(page.getByRole('main', {name: 'Comparison'}), 'test_sum').click();
  await marks(page, 4, 5, 6);
});

test('a log without tests has no such tab', async () => {
  const page = await stage.visitSite('?log=/failed.log');
  await page.getByRole('tab', {name: 'Time'}).waitFor();
  assert.equal(await page.getByRole('tab', {name: /Tests/}).count(), 0);
});
