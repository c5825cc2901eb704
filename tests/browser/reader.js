// What a reader does on the page. Importing this starts a browser and a server for the test file.
import fs from 'node:fs';
import path from 'node:path';
import {after, afterEach} from 'node:test';
import assert from 'node:assert/strict';
import {ROOT, launchChromium, serve} from './harness.js';

export const [browser, server] = await Promise.all([launchChromium(), serve()]);
const thrown = [];

afterEach(async () => {
  await Promise.all(browser.contexts().map(context => context.close()));
  assert.deepEqual(thrown.splice(0), []);
});
after(async () => {
  server.close();
  await browser.close();
});

export const read = file => fs.readFileSync(path.join(ROOT, file));
export const SAMPLE = read('www/sample.log').toString();
export const numbered = (count, line = number => `line ${number}`) => Array.from({length: count}, (_, at) => `${line(at + 1)}\n`).join('');

/** A page in a new context, not yet at any address. */
export async function newPage(options = {}) {
  const context = await browser.newContext({viewport: {width: 1280, height: 720}, permissions: ['clipboard-read', 'clipboard-write'], ...options});
  const page = await context.newPage();
  page.setDefaultTimeout(Number(process.env.PATIENCE_MS ?? 20_000));
  page.on('pageerror', error => thrown.push(error.message));
  return page;
}

export async function visit(rest = '', options = {}) {
  const page = await newPage(options);
  await page.goto(server.site + rest);
  await page.getByRole('button', {name: 'Menu'}).waitFor();
  return page;
}

/** Picks files, given as names and contents, through the file dialog. */
export async function pick(page, files) {
  await page.getByRole('button', {name: 'Menu'}).click();
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), page.getByRole('button', {name: 'Open a log…'}).click()]);
  await chooser.setFiles(Object.entries(files).map(([name, contents]) => ({name, mimeType: 'text/plain', buffer: Buffer.from(contents)})));
}

/** A page with the log open, loaded by address. */
export async function open(contents, {fragment = '', ...options} = {}) {
  server.routes.set('/build.log', contents);
  const page = await visit(`?log=/build.log${fragment}`, options);
  await loaded(page);
  return page;
}

export const loaded = page => page.locator('.badge:not(:has-text("Reading"))').waitFor();
export const line = (page, number) => page.locator(`[data-line="${number}"]`);
export const lineText = (page, number) => line(page, number).locator('.text').textContent();
export const header = (page, id) => page.locator(`.rows [data-phase="${id}"]`);
export const shownLines = page => page.locator('[data-line]').evaluateAll(rows => rows.map(row => Number(row.dataset.line)));

/** Waits until `look` gives `expected`, and fails with the last thing that it gave. */
export async function eventually(look, expected) {
  for (const deadline = Date.now() + Number(process.env.PATIENCE_MS ?? 20_000); ;) {
    try {
      const seen = await look();
      return expected instanceof RegExp ? assert.match(seen, expected) : assert.deepEqual(seen, expected);
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await new Promise(resolve => setTimeout(resolve, 30));
    }
  }
}

/** Asserts that the start of an element comes into the visible part of the log pane. */
export const inSight = locator => eventually(() => locator.evaluate(element => {
  const [own, pane] = [element.getClientRects()[0], element.closest('.scroller').getBoundingClientRect()];
  return own.top >= pane.top - 1 && own.top + 10 < pane.bottom && own.left < pane.right && own.right > pane.left;
}), true);

export const topLine = page => page.locator('.scroller').evaluate(pane => {
  const rows = [...pane.querySelectorAll('[data-line]:not(.pinned)')];
  return Number(rows.find(row => row.getBoundingClientRect().bottom > pane.getBoundingClientRect().top + 2)?.dataset.line);
});
export const marked = page => page.locator('.line.marked').evaluateAll(rows => rows.map(row => Number(row.dataset.line)));
export const copied = (page, expected) => eventually(() => page.evaluate(() => navigator.clipboard.readText()), expected);
export const says = (locator, expected) => eventually(() => locator.textContent(), expected);
