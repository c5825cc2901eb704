// The main journey, in Firefox.
import assert from 'node:assert/strict';
import path from 'node:path';
import {test} from 'node:test';
import puppeteer from 'puppeteer-core';
import {ROOT, findBrowser, serve} from './harness.js';

test('Firefox opens a packed log at its cause, searches it and folds it', async context => {
  const server = await serve();
  const browser = await puppeteer.launch({browser: 'firefox', executablePath: findBrowser('FIREFOX', 'firefox-esr firefox')});
  context.after(() => Promise.all([browser.close(), server.close()]));
  const page = await browser.newPage();
  await page.setViewport({width: 1280, height: 720});
  await page.goto(server.site);
  const find = selector => page.waitForSelector(`build-fold >>> ${selector}`);
  const text = async selector => (await find(selector)).evaluate(element => element.textContent);

  await (await find('input[type=file]')).uploadFile(path.join(ROOT, 'tests/packed/obs.log.gz'));
  assert.equal(await text('.badge:not(.dim)'), '✕ Failed');
  assert.ok(await (await find('.is-cause')).isIntersectingViewport());

  await page.keyboard.press('/');
  await find('[role=searchbox]:focus');
  await page.keyboard.type('build_root');
  await page.waitForFunction(tally => / of \d+$/.test(tally.textContent), {}, await find('.tally'));
  await page.waitForFunction(rows => rows.querySelector('.current')?.textContent === 'BUILD_ROOT', {}, await find('.rows'));

  await (await find('[aria-label="Fold all"]')).click();
  await page.waitForFunction(rows => !rows.querySelector('[data-line]'), {}, await find('.rows'));
  await (await find('.rows .phase')).click();
  assert.match(await text('[data-line="1"]'), /BUILD_ROOT/);
});
