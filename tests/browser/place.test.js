// The address, the history, the bar, the tree and the keys agree on where the reader is.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {
  CAUSE, CAUSE_LINE, FAILED, button, cause, clickNumber, drop, eventually, header, isInSight, lineNumbers, marks, outcome, row, setStage,
  settlesOn, shows,
} from './sharing.js';

const stage = setStage();
const LINES = FAILED.trimEnd().split('\n').map(line => line.replace(/^\[ *\d+s\] ?/, ''));
const log = page => page.getByRole('region', {name: 'Log'});
const bar = page => page.locator('.crumbs [data-phase]');
const searchBox = page => page.getByRole('searchbox');
const clipboard = page => page.evaluate(() => navigator.clipboard.readText());
const topRow = page => log(page).evaluate(pane => [...pane.querySelectorAll('.row')]
  .find(row => row.getBoundingClientRect().bottom > pane.getBoundingClientRect().top + 1)?.textContent);

/** Waits until the page has stopped changing. */
async function atRest(page) {
  const look = async () => [page.url(), await topRow(page), await page.locator('.crumbs').textContent()].join();
  for (let before, now = await look(); now !== before; [before, now] = [now, await look()]) await page.waitForTimeout(150);
}

/** What an address must restore. */
const restorable = page => page.locator('.app').evaluate(app => ({
  search: app.querySelector('[role=searchbox]').value,
  filter: app.querySelector('[aria-label=Filter]').value,
  mark: app.querySelector('.marking span')?.textContent,
}));

test('after random moves, the address restores the view, Back undoes a jump, and all parts agree on the phase', async () => {
  let seed = 20;
  const random = count => (seed = seed * 48271 % 0x7fffffff) % count;
  const page = await stage.visitSite('?log=/failed.log');
  const press = key => log(page).press(key);
  const oneOf = async locator => locator.nth(random(await locator.count()));
  const moves = [
    ...['p', 'P', 'e', 'c', 'f', '+', 'n', 'Home', 'o'].map(key => () => press(key)),
    () => log(page).evaluate((pane, by) => pane.scrollBy(0, by), (random(5) - 2) * 400),
    async () => (await oneOf(page.getByRole('treeitem'))).locator('.name').click(),
    () => searchBox(page).fill(['', 'frob', 'Building'][random(3)]),
  ];
  for (let turn = 0; turn < 24; turn++) {
    await atRest(page);
    const [address, top, steps] = [page.url(), await topRow(page), await page.evaluate(() => history.length)];
    await moves[random(moves.length)]();
    await atRest(page);
    if (await page.evaluate(() => history.length) > steps) {
      await page.goBack();
      await settlesOn(async () => [page.url(), await topRow(page)], [address, top]);
      await page.goForward();
      await atRest(page);
    }
    if (await bar(page).count() > 0) {
      const path = (await bar(page).locator('.name').allTextContents()).join(' ');
      assert.ok(path.includes(await page.getByRole('treeitem', {selected: true}).locator('.name').textContent()), `turn ${turn}`);
      if (!(await restorable(page)).mark) {
        await press('y');
        const count = Number(/^[\d,]+/.exec(await bar(page).locator('.took').textContent())[0]);
        await settlesOn(async () => (await clipboard(page)).split('\n').length - 1, count);
      }
    }
    if (turn % 6 === 5) {
      const other = await stage.visit(page.url());
      await outcome(other).waitFor();
      await settlesOn(() => restorable(other), await restorable(page));
      await other.close();
    }
  }
});

test('the bar, the fold key and the filter take the phase that is being read', async () => {
  const page = await stage.visitSite('?log=/failed.log');
  await page.getByRole('treeitem', {name: /Install dependencies/}).click();
  await shows(bar(page), /Install dependencies/);
  await log(page).press('+');
  await header(page, 'rpmbuild/prep').and(page.locator('[aria-expanded=true]')).waitFor();
  await atRest(page);
  await log(page).press('End');
  await shows(bar(page), /build \(make\)/);
  await page.getByLabel('Filter', {exact: true}).selectOption('This phase only');
  await eventually(() => assert.match(page.url(), /only=rpmbuild\/build\//));
  await page.getByLabel('Filter', {exact: true}).press('o');
  await eventually(() => assert.match(page.url(), /filter=problems/));
});

test('a reload returns to the current hit', async () => {
  const page = await stage.visitSite('?log=/failed.log');
  await searchBox(page).fill('preinstalling');
  await shows(page.locator('.tally'), /^1 of/);
  for (const number of [2, 3]) {
    await searchBox(page).press('Enter');
    await shows(page.locator('.tally'), new RegExp(`^${number} of`));
  }
  await page.reload();
  await shows(page.locator('.tally'), /^3 of/);
  assert.ok(await isInSight(page.locator('.hit.current')));
});

test('after a reload, the place is kept for the same dropped log and for no other', async () => {
  const page = await stage.visitAndDrop(stage.failedFile);
  await clickNumber(page, CAUSE_LINE - 1);
  await marks(page, CAUSE_LINE - 1);
  for (const [file, marked] of [[stage.failedFile, [CAUSE_LINE - 1]], [stage.write('other.log', `${FAILED}\n`), []]]) {
    await page.reload();
    await page.getByText('Drop a build log here').waitFor();
    await drop(page, file);
    await shows(cause(page), CAUSE);
    await settlesOn(() => lineNumbers(page.locator('.marked[data-line]')), marked);
  }
});

test('a typed address goes into the address bar, unless it is signed', async () => {
  stage.server.routes.set('/g++_12.log', FAILED);
  for (const [path, search] of [['/g++_12.log', `?log=${stage.server.origin}/g%2B%2B_12.log`], ['/failed.log?token=Zq81xLm3', '']]) {
    const page = await stage.visitSite();
    await page.getByLabel('Address of a log').fill(stage.server.origin + path);
    await page.keyboard.press('Enter');
    await shows(cause(page), CAUSE);
    assert.equal(new URL(page.url()).search, search);
  }
  await shows(cause(await stage.visitSite('?log=/g++_12.log')), CAUSE);
});

test('a link to a log that is not here marks nothing', async () => {
  const page = await stage.visitSite('?log=/failed.log#L20&file=absent.txt');
  await shows(page.getByRole('note'), /no log "absent.txt"/);
  assert.equal(await page.locator('.marked').count(), 0);
});

test('Back undoes Swap, and returns from a changed line to the comparison', async () => {
  const page = await stage.visitSite('?log=/failed.log&baseline=/good.log');
  const comparison = page.getByRole('main', {name: 'Comparison'});
  await button(comparison, 'Swap').click();
  await shows(outcome(page), /Succeeded/);
  assert.match(page.url(), /\?log=\/good\.log&baseline=\/failed\.log/);
  await page.goBack();
  await shows(outcome(page), /Failed/);
  await comparison.getByRole('button', {name: /^gcc/}).first().click();
  await comparison.waitFor({state: 'hidden'});
  await page.goBack();
  await comparison.waitFor();
});

test('a slow regex leaves the rows in place, and gives way to the next search', async () => {
  stage.server.routes.set('/long.log', FAILED.repeat(200));
  const page = await stage.visitSite('?log=/long.log#L5&q=(.{1,50}){1,50}zzz&regex');
  await marks(page, 5);
  await searchBox(page).fill('^$');
  await shows(page.locator('.tally'), /of [\d,]+$/);
});

test('y copies the selection, and Ctrl-A replaces it', async () => {
  const page = await stage.visitSite('?log=/failed.log');
  await row(page, CAUSE_LINE + 1).getByText('volume').dblclick({position: {x: 90, y: 8}});
  await page.keyboard.press('y');
  await settlesOn(() => clipboard(page), 'volume');
  await page.keyboard.press('Control+a');
  await page.locator('.marking').waitFor();
  await page.keyboard.press('Control+c');
  await settlesOn(() => clipboard(page), LINES.join('\n'));
});

test('Tab from the log stays among the rows in sight', async () => {
  const page = await stage.visitSite('?log=/failed.log');
  await log(page).press('+');
  await atRest(page);
  const top = await topRow(page);
  await log(page).press('Tab');
  await atRest(page);
  assert.equal(await topRow(page), top);
});

test("one tab's setting leaves another's alone", async () => {
  const one = await stage.visitSite('?log=/failed.log');
  const other = await one.context().newPage();
  await other.goto(one.url());
  await button(other, 'Menu').click();
  await button(one, 'Wrap').click();
  await other.getByRole('combobox', {name: 'Theme'}).selectOption('Dark');
  const stored = async () => JSON.parse(await other.evaluate(() => localStorage.getItem('buildfold.settings')));
  await settlesOn(stored, {theme: 'dark', wrap: true, time: 'elapsed'});
});

test('a build with no failure opens with an overview, whose bars lead to phases', async () => {
  const page = await stage.visitSite('?log=/good.log');
  const overview = page.getByRole('region', {name: 'Overview'});
  await shows(overview, /Where the time went[^]*Longest waits/);
  await overview.getByRole('button', {name: /^Install dependencies/}).click();
  await shows(page.locator('.head.marked'), /Install dependencies/);
  await page.goBack();
  await settlesOn(() => log(page).evaluate(pane => pane.scrollTop), 0);
  assert.equal(await header(page, 'rpmbuild').getAttribute('aria-expanded'), 'false');
});

test('a log without a verdict says why, and shows its last lines', async () => {
  stage.server.routes.set('/cut.log', `${FAILED.split('\n').slice(0, 200).join('\n')}\n`);
  const page = await stage.visitSite('?log=/cut.log');
  await shows(page.getByRole('region', {name: 'Why there is no verdict'}), /No errors\. The log stops in /);
  await settlesOn(() => isInSight(row(page, 200)), true);
});

test('the cause is read without scrolling sideways, with its long folder as a chip', async () => {
  const page = await stage.visitSite('?log=/failed.log');
  await page.setViewportSize({width: 390, height: 700});
  const text = row(page, CAUSE_LINE).locator('.text');
  await eventually(async () => assert.ok(await text.evaluate(own => own.getBoundingClientRect().right <= 390)));
  assert.equal(await text.textContent(), LINES[CAUSE_LINE - 1]);
  await text.locator('[data-chip]').click();
  await settlesOn(() => page.locator('[data-chip]').count(), 0);
});

test('the cause links to its source, and offers the command that runs it again', async () => {
  const commit = '4f2a91c'.padEnd(40, '0');
  stage.server.routes.set('/job.log', [
    'Syncing repository: example/frob', "Working directory is '/home/runner/work/frob/frob'",
    '[command]/usr/bin/git remote add origin https://github.com/example/frob', '[command]/usr/bin/git log -1 --format=%H', commit,
    '##[group]Run pytest', 'pytest', 'shell: /usr/bin/bash -e {0}', '##[endgroup]', '===== test session starts =====',
    'rootdir: /home/runner/work/frob/frob', '===== FAILURES =====', '_____ test_load _____',
    '/home/runner/work/frob/frob/src/config.py:88: in load', 'E   TypeError: no strict', '===== short test summary info =====',
    'FAILED tests/test_config.py::test_load - TypeError: no strict', '===== 1 failed, 9 passed in 2.1s =====',
    '##[error]Process completed with exit code 1.',
  ].map(line => `2026-03-03T10:00:00.0000000Z ${line}\n`).join(''));
  const page = await stage.visitSite('?log=/job.log');
  await shows(cause(page), /1 of 10 tests failed/);
  const source = cause(page).getByRole('link', {name: 'config.py:88'});
  assert.equal(await source.getAttribute('href'), `https://github.com/example/frob/blob/${commit}/src/config.py#L88`);
  await button(cause(page), 'Copy the command to run it again').click();
  await settlesOn(() => clipboard(page), 'pytest tests/test_config.py::test_load');
});

test('a stream shows its unfinished line, and is not followed after a jump', async () => {
  let sending;
  stage.server.routes.set('/live.log', (_, response) => (sending = response).write(`${FAILED}Downloading 10%\r\x1b[1mDownloading 20%`));
  const page = await stage.visit(`${stage.server.site}?log=/live.log`);
  await shows(page.locator('.unfinished'), /^\s*Downloading 20%$/);
  await page.getByRole('treeitem', {name: /Set up build root/}).click();
  await page.locator('.head.marked').waitFor();
  sending.write(`\n${'more\n'.repeat(300)}last`);
  await shows(page.locator('.unfinished'), /last/);
  assert.ok(await isInSight(row(page, 1)));
  sending.end();
});

/** A page at the first of 400 steps, of which the last fails at line 1601. */
async function visitManySteps() {
  const step = at => `##[group]Run step ${at}\nshell: /usr/bin/bash -e {0}\n##[endgroup]\noutput ${at}\n`;
  const text = `${Array.from({length: 400}, (_, at) => step(at)).join('')}##[error]Process completed with exit code 1.`;
  stage.server.routes.set('/steps.log', text.replace(/^/gm, '2026-03-03T10:00:00.0000000Z '));
  const page = await stage.visitSite('?log=/steps.log#L4');
  await atRest(page);
  return page;
}

test('a jump that scrolls the tree does not bring back the rows that it left', async () => {
  const page = await visitManySteps();
  await log(page).evaluate(pane => {
    window.drawn = [];
    new MutationObserver(() => window.drawn.push(Boolean(pane.querySelector('[data-line="1601"]')))).observe(pane, {childList: true, subtree: true});
  });
  await log(page).press('c');
  await row(page, 1601).waitFor();
  await atRest(page);
  assert.deepEqual(await page.evaluate(() => [...new Set(window.drawn)]), [true]);
  assert.ok(await isInSight(row(page, 1601)));
  assert.ok(await page.locator('.tree').evaluate(tree => tree.scrollTop > 0));
});

test('the tree has its items when its tab is chosen again', async () => {
  const page = await visitManySteps();
  await page.locator('.tree').evaluate(tree => tree.scrollTo(0, tree.scrollHeight));
  await page.getByRole('treeitem', {name: /step 399/}).waitFor();
  await page.getByRole('tab', {name: /Problems/}).click();
  await page.getByRole('tab', {name: 'Phases'}).click();
  await page.getByRole('treeitem', {name: /step 0/}).waitFor();
});
