// The viewer leaves its host alone and survives what the host does to it, in Chromium and in Firefox.
import assert from 'node:assert/strict';
import {after, before, describe, test} from 'node:test';
import puppeteer from 'puppeteer-core';
import {CHROMIUM, findBrowser, serve} from './harness.js';
import {CAUSE_LINE, FAILED, GOOD, eventually, settlesOn} from './sharing.js';

const BROWSERS = {
  Chromium: {executablePath: CHROMIUM, args: ['--no-sandbox']},
  Firefox: {browser: 'firefox', executablePath: findBrowser('FIREFOX', 'firefox-esr firefox')},
};

// A `viewer` is a page or a frame.
// `waitForSelector` does not notice changes in a shadow root.
const find = (viewer, selector) => eventually(async () => await viewer.$(`build-fold >>> ${selector}`) ?? assert.fail(`no ${selector}`));
const shows = (viewer, selector, pattern) =>
  eventually(async () => assert.match(await (await find(viewer, selector)).evaluate(own => own.textContent), pattern));
const showsLine = (viewer, line) => eventually(async () => assert.ok(await viewer.$eval('build-fold', ({shadowRoot}, line) => {
  const [row, pane] = [`[data-line="${line}"]`, '.scroller'].map(selector => shadowRoot.querySelector(selector).getBoundingClientRect());
  return row.top >= pane.top && row.top < pane.bottom;
}, line)));
const press = async (viewer, label) => (await find(viewer, `button::-p-text(${label})`)).click();

for (const [name, options] of Object.entries(BROWSERS)) {
  describe(name, () => {
    let browser, server, site;
    before(async () => {
      [browser, server, site] = await Promise.all([puppeteer.launch(options), serve(), serve({'access-control-allow-origin': '*'})]);
      for (const own of [server, site]) own.routes.set('/failed.log', FAILED).set('/good.log', GOOD);
    });
    after(() => Promise.all([browser.close(), server.close(), site.close()]));

    async function visit(context, address) {
      const page = await browser.newPage();
      context.after(() => page.close());
      await page.setViewport({width: 1280, height: 720});
      await page.goto(address);
      return page;
    }

    /** A page that has `body`, with the viewer's script from another origin. */
    function host(context, body) {
      server.routes.set('/host.html', `<!doctype html><meta charset="utf-8"><script type="module" src="${site.site}buildfold.js"></script>${body}`);
      return visit(context, `${server.origin}/host.html`);
    }

    test('a frame below the fold takes neither scrolling, focus nor history', async context => {
      const page = await host(context, `<div style="height: 2000px"></div><iframe width="1000" height="600" src="${server.site}?log=/failed.log"></iframe>`);
      const frame = await (await page.$('iframe')).contentFrame();
      const state = () => page.evaluate(() => [scrollY, document.activeElement.tagName, history.length]);
      const [, , steps] = await state();
      await find(frame, '.is-cause');
      await (await find(frame, '[role=treeitem]')).evaluate(item => item.click());
      await find(frame, '.head.marked');
      assert.deepEqual(await state(), [0, 'BODY', steps]);
    });

    test('an element that was loaded while hidden, and is then moved, shows its cause', async context => {
      const page = await host(context, '<div hidden><build-fold src="failed.log" style="height: 400px"></build-fold></div><section></section>');
      await find(page, '.is-cause');
      await page.$eval('div', hider => { hider.hidden = false; });
      await showsLine(page, CAUSE_LINE);
      await page.$eval('build-fold', viewer => viewer.goto('#L150'));
      await showsLine(page, 150);
      await page.$eval('build-fold', viewer => document.querySelector('section').append(viewer));
      await showsLine(page, 150);
    });

    test('attributes that change together all count, and without a source the log goes', async context => {
      const page = await host(context, '<build-fold src="good.log"></build-fold>');
      await shows(page, '.badge', /Succeeded/);
      await page.$eval('build-fold', viewer => {
        viewer.setAttribute('src', 'failed.log');
        viewer.setAttribute('goto', '#L260');
      });
      await find(page, '.marked[data-line="260"]');
      assert.equal(await page.$('build-fold >>> .notice.failure'), null);
      await page.$eval('build-fold', viewer => viewer.removeAttribute('src'));
      await find(page, '.welcome');
      assert.match(await page.$eval('build-fold', viewer => viewer.open([]).catch(String)), /no files/);
    });

    test("typing in the viewer fires none of the host's shortcuts, and the host's spacing stays out", async context => {
      const page = await host(context, `<build-fold src="failed.log" style="word-spacing: 9px"></build-fold>
        <script>heard = []; addEventListener('keydown', event => heard.push(event.key))</script>`);
      await (await find(page, '[role=searchbox]')).type('/usr');
      await find(page, '.hit.current');
      assert.deepEqual(await page.evaluate(() => window.heard), []);
      assert.equal(await (await find(page, '.text')).evaluate(text => getComputedStyle(text).wordSpacing), '0px');
    });

    test('a link to a log that its viewer may not load carries the excerpt, the verdict and a note', async context => {
      const page = await host(context, '<build-fold src="good.log" exit-code="1" title="Nightly" goto="#L30"></build-fold>');
      await find(page, '.marked');
      await press(page, 'Share');
      await (await find(page, '[aria-label=Note]')).type('since <b>gcc</b> 15');
      const link = await eventually(async () => {
        const link = await (await find(page, 'dialog textarea')).evaluate(field => field.value);
        assert.match(link, /15&x=/);
        return link;
      });
      // The second time, the log's server lets the viewer's site read it.
      const open = (_, response) => response.writeHead(200, {'access-control-allow-origin': '*'}).end(GOOD);
      for (const [route, notes] of [[GOOD, 1], [open, 0]]) {
        server.routes.set('/good.log', route);
        const recipient = await visit(context, link);
        await shows(recipient, '.marked[data-line="30"] .senders-note', /sender.*since <b>gcc<\/b> 15/);
        await shows(recipient, '.subject', /Failed.*Nightly/);
        assert.equal((await recipient.$$('build-fold >>> .notice::-p-text(This excerpt)')).length > 0, notes > 0);
      }
      server.routes.set('/good.log', GOOD);
    });

    test('Go to line works in a sandbox that allows only scripts', async context => {
      const page = await host(context, `<iframe sandbox="allow-scripts" width="1000" height="600" src="${site.site}?log=/failed.log"></iframe>`);
      const frame = await (await page.$('iframe')).contentFrame();
      await (await find(frame, '.is-cause .text')).click();
      await page.keyboard.press('g');
      await (await find(frame, 'dialog input')).type('20-21\n');
      await settlesOn(() => frame.$$eval('build-fold >>> .line.marked', rows => rows.map(row => row.dataset.line)), ['20', '21']);
    });
  });
}
