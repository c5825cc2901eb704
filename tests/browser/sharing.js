// What the tests of links, embedding, exports and comparisons have in common: logs, a stage, and a reader's moves.
import assert from 'node:assert/strict';
import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {after, afterEach, before} from 'node:test';
import {setTimeout as pause} from 'node:timers/promises';
import {ROOT, launchChromium, serve} from './harness.js';

export const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 10_000);
const POLL_MS = 25;
const COMMAND = process.env.BUILDFOLD ?? path.join(ROOT, 'target/release/buildfold');

export const fixture = name => fs.readFileSync(path.join(ROOT, 'tests/fixtures', name), 'utf8');
export const buildfold = (...words) => execFileSync(COMMAND, words, {encoding: 'utf8'});

/** An OBS build of frob 1.2 that fails in rpmbuild › %build › make. */
export const FAILED = fixture('obs.log');
export const CAUSE_LINE = 246;
export const CAUSE = /'uint32_t' was not declared in this scope/;

/** The build before FAILED: an older compiler, a header that was still found, and no error. */
export const GOOD = [
  ...FAILED.split('\n').slice(0, CAUSE_LINE - 2),
  '[  145s] [100%] Built target frob',
  '[  145s] + exit 0',
  '[  146s] Executing(%install): /bin/sh -e /var/tmp/rpm-tmp.Qx81Lm',
  '[  147s] + exit 0',
  '[  148s] Wrote: /home/abuild/rpmbuild/RPMS/x86_64/frob-1.2-1.x86_64.rpm',
  '[  149s] worker7 finished "build frob.spec" at Tue Mar  3 10:02:29 UTC 2026.\n',
].join('\n').replace('gcc-12.2.0-14', 'gcc-12.1.0-3').replace('frob_gpu.h - not found', 'frob_gpu.h - found');

/**
 * Starts a browser and two servers for a test file. `server` has /failed.log and /good.log; `other` is another origin.
 * A test fails if one of its pages throws. With SCREENSHOTS set to a folder, its pages are pictured there as it ends.
 */
export function setStage() {
  const [contexts, thrown] = [[], []];
  const stage = {
    /** Every address that the pages of the running test asked for. */
    requests: [],

    /** Opens an address in a new browser context, which shares nothing with the others. */
    async visit(address) {
      const context = await stage.browser.newContext({permissions: ['clipboard-read', 'clipboard-write']});
      contexts.push(context);
      context.setDefaultTimeout(PATIENCE_MS);
      context.on('request', request => stage.requests.push(request.url()));
      context.on('weberror', error => thrown.push(error.error().message));
      const page = await context.newPage();
      await page.goto(address);
      return page;
    },

    /** Opens the site with `rest` after its address, and waits for the viewer. */
    async visitSite(rest = '') {
      const page = await stage.visit(stage.server.site + rest);
      await (rest ? outcome(page) : page.getByText('Drop a build log here')).waitFor();
      return page;
    },

    async visitAndDrop(file) {
      const page = await stage.visitSite();
      await drop(page, file);
      await outcome(page).waitFor();
      return page;
    },

    write(name, contents) {
      const file = path.join(stage.folder, name);
      fs.writeFileSync(file, contents);
      return file;
    },

    originsAsked() {
      const addresses = stage.requests.filter(address => !/^(blob|data|file):/.test(address));
      return [...new Set(addresses.map(address => new URL(address).origin))];
    },
  };
  before(async () => {
    [stage.browser, stage.server, stage.other] =
      await Promise.all([launchChromium(), serve(), serve({'access-control-allow-origin': '*'})]);
    stage.server.routes.set('/failed.log', FAILED).set('/good.log', GOOD);
    stage.folder = fs.mkdtempSync(path.join(os.tmpdir(), 'buildfold-test-'));
    [stage.failedFile, stage.goodFile] = [stage.write('failed.log', FAILED), stage.write('good.log', GOOD)];
  });
  afterEach(async ({name}) => {
    for (const [index, context] of contexts.splice(0).entries()) {
      const file = `${process.env.SCREENSHOTS}/${name.replace(/\W+/g, '-')}-${index}.png`;
      if (process.env.SCREENSHOTS) await context.pages()[0]?.screenshot({path: file});
      await context.close();
    }
    stage.requests.length = 0;
    assert.deepEqual(thrown.splice(0), []);
  });
  after(async () => {
    stage.server.close();
    stage.other.close();
    await stage.browser.close();
    fs.rmSync(stage.folder, {recursive: true});
  });
  return stage;
}

/** Repeats a check until it holds, and fails as its last try did if it never does. */
export async function eventually(check, patience = PATIENCE_MS) {
  for (const deadline = Date.now() + patience; ; await pause(POLL_MS)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export const settlesOn = (read, expected) => eventually(async () => assert.deepEqual(await read(), expected));
export const shows = (locator, pattern) =>
  eventually(async () => assert.match((await locator.allInnerTexts()).join('\n'), pattern));

// A `viewer` is a page, a frame or a locator.
export const button = (viewer, name) => viewer.getByRole('button', {name, exact: true});
export const outcome = viewer => viewer.locator('.badge', {hasNotText: 'Reading'});
export const cause = viewer => viewer.getByRole('region', {name: 'Cause'});
export const row = (viewer, line) => viewer.locator(`[data-line="${line}"]`);
export const header = (viewer, id) => viewer.getByRole('region', {name: 'Log'}).locator(`[data-phase="${id}"]`);
export const lineNumbers = rows => rows.evaluateAll(rows => rows.map(row => Number(row.dataset.line)));

/** Whether a row is in the part of the log that shows, or another element in the window. */
export const isInSight = locator => locator.evaluate(element => {
  const {top, bottom} = element.getBoundingClientRect();
  const around = element.closest('.scroller')?.getBoundingClientRect() ?? {top: 0, bottom: innerHeight};
  return bottom > around.top && top < around.bottom;
});

/** Asserts that exactly these lines are marked, and that the first is in sight. */
export async function marks(viewer, ...lines) {
  await settlesOn(() => lineNumbers(viewer.locator('.marked[data-line]')), lines);
  await settlesOn(() => isInSight(row(viewer, lines[0])), true);
}

export async function clickNumber(viewer, line, modifiers = []) {
  await settlesOn(() => isInSight(row(viewer, line)), true);
  await row(viewer, line).locator('.gutter').click({position: {x: 24, y: 8}, modifiers});
}

/** Drags a file, a folder or a list of them from the desktop over the page, and lets go on the part of the cover that says `label`. */
export async function drop(page, file, label = 'Drop to open') {
  const session = await page.context().newCDPSession(page);
  const data = {items: [], files: [file].flat(), dragOperationsMask: 1};
  const drag = async (locator, types) => {
    const {x, y, width, height} = await locator.boundingBox();
    const centre = {x: x + width / 2, y: y + height / 2};
    for (const type of types) await session.send('Input.dispatchDragEvent', {type, data, ...centre});
  };
  await drag(page.locator('build-fold'), ['dragEnter', 'dragOver']);
  await drag(page.getByText(label), ['dragOver', 'dragOver', 'drop']);
  await session.detach();
}

/** Clicks a control, and returns what that puts on the clipboard. */
export async function copiedBy(control) {
  const page = control.page();
  await page.evaluate(() => navigator.clipboard.writeText(''));
  await control.click();
  return eventually(async () => {
    const text = await page.evaluate(() => navigator.clipboard.readText());
    assert.notEqual(text, '', 'nothing was copied');
    return text;
  });
}

export const shareDialog = viewer => viewer.getByRole('dialog', {name: 'Share'});

export async function sharedLink(viewer) {
  await button(viewer, 'Share').click();
  return copiedBy(button(shareDialog(viewer), 'Copy link'));
}

export async function bugReport(viewer) {
  return copiedBy(button(cause(viewer), 'Copy report'));
}

export const linkInReport = report => /\[Open in buildfold\]\(<(.+)>\)/.exec(report)?.[1];
