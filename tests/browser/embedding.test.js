// The viewer inside somebody else's page: as an element, and in a frame.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {serve} from './harness.js';
import {
  CAUSE, CAUSE_LINE, FAILED, GOOD, button, cause, clickNumber, isInSight, marks, outcome, row, setStage,
  settlesOn, sharedLink, shows,
} from './sharing.js';

const stage = setStage();
const POLICY = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src blob:; connect-src 'self'";
const RECORDER = `window.heard = {loaded: [], error: [], selection: [], securitypolicyviolation: []};
  for (const name in heard) addEventListener(name, event => heard[name].push(event.detail ?? event.blockedURI), true);`;

/** Opens a page that has `body`, and that records the element's events for `heard`. */
function host(body, {site = stage.server.site, headers = {}} = {}) {
  const html = `<!doctype html><meta charset="utf-8"><title>Host</title><script src="/recorder.js"></script>
    <script type="module" src="${site}buildfold.js"></script>${body}`;
  stage.server.routes.set('/recorder.js', RECORDER);
  stage.server.routes.set('/host.html', (_, response) => {
    response.writeHead(200, {'content-type': 'text/html', ...headers}).end(html);
  });
  return stage.visit(`${stage.server.origin}/host.html`);
}

const heard = (page, name) => page.evaluate(name => window.heard[name], name);
const set = (element, name, value) => element.evaluate((element, pair) => element.setAttribute(...pair), [name, value]);
const styleOf = (locator, name) => locator.evaluate((element, name) => getComputedStyle(element)[name], name);

test('attributes give the source, the starting place and the theme, and can change', async () => {
  const page = await host('<build-fold src="failed.log" goto="#L21-L22" theme="dark" title="Nightly"></build-fold>');
  const element = page.locator('build-fold');
  await marks(element, 21, 22);
  await shows(element.getByRole('heading', {level: 1}), /Nightly/);
  assert.equal(await styleOf(element.locator('.app'), 'colorScheme'), 'dark');
  await set(element, 'theme', 'light');
  await settlesOn(() => styleOf(element.locator('.app'), 'colorScheme'), 'light');
  await set(element, 'goto', '#L100');
  await marks(element, 100);
  await set(element, 'src', 'good.log');
  await shows(outcome(element), /Succeeded/);
  assert.deepEqual(stage.originsAsked(), [stage.server.origin]);
});

test('events tell of a loaded log, a selection and an error', async () => {
  const page = await host('<build-fold src="failed.log"></build-fold>');
  const loaded = async () => (await heard(page, 'loaded')).map(summary => [summary.outcome, summary.cause.line]);
  await settlesOn(loaded, [['failed', CAUSE_LINE]]);
  await clickNumber(page, 247);
  await marks(page, 247);
  await clickNumber(page, 249, ['Shift']);
  await settlesOn(() => heard(page, 'selection'), [
    {fragment: '#L247', first_line: 247, last_line: 247},
    {fragment: '#L247-L249', first_line: 247, last_line: 249},
  ]);
  await set(page.locator('build-fold'), 'src', 'missing.log');
  const message = 'cannot open missing.log: the server answered 404 Not Found';
  await settlesOn(() => heard(page, 'error'), [{message}]);
  await shows(page.getByRole('alert'), /404/);
});

test('CSS variables reach the viewer, and no other style crosses either way', async () => {
  const page = await host(`<style>
      build-fold { --buildfold-background: rgb(250 240 230); --buildfold-error: rgb(99 0 0) }
      body { text-transform: uppercase; text-align: center; letter-spacing: 3px }
      button { display: none }
    </style><build-fold src="failed.log"></build-fold><p class="badge">The host</p>`);
  await button(page, 'Share').waitFor();
  assert.equal(await styleOf(page.locator('.app'), 'backgroundColor'), 'rgb(250, 240, 230)');
  assert.equal(await styleOf(cause(page).locator('.error'), 'color'), 'rgb(99, 0, 0)');
  assert.equal(await styleOf(page.getByText('The host'), 'fontWeight'), '400');
  assert.equal(await page.evaluate(() => document.styleSheets.length + document.adoptedStyleSheets.length), 1);
  const inherited = ['textTransform', 'textAlign', 'letterSpacing'];
  const text = row(page, CAUSE_LINE).locator('.text');
  assert.deepEqual(await Promise.all(inherited.map(name => styleOf(text, name))), ['none', 'start', 'normal']);
});

test('two viewers keep to themselves, and a removed one frees its worker', async () => {
  const page = await host('<build-fold src="failed.log"></build-fold><build-fold src="good.log"></build-fold>');
  const [first, second] = await page.locator('build-fold').all();
  await shows(outcome(first), /Failed/);
  await shows(outcome(second), /Succeeded/);
  await first.getByRole('searchbox').fill('uint32_t');
  await shows(first.getByRole('search'), /3/);
  assert.equal(await second.getByRole('searchbox').inputValue(), '');
  assert.equal(page.workers().length, 2);
  await second.evaluate(element => element.remove());
  await settlesOn(() => page.workers().length, 1);
  await first.evaluate(element => element.goto('#L100'));
  await marks(first, 100);
});

test("the host's address, title, focus, scrolling and keys are left alone", async () => {
  const page = await host('<h1>Artifacts</h1><p style="height: 900px"></p><build-fold src="failed.log"></build-fold>');
  const state = () => page.evaluate(() => [location.href, history.length, document.title]);
  const before = await state();
  await row(page, CAUSE_LINE).waitFor();
  assert.deepEqual(await page.evaluate(() => [scrollY, document.activeElement.localName]), [0, 'body']);
  await page.evaluate(() => {
    window.taken = [];
    addEventListener('keydown', event => event.defaultPrevented && window.taken.push(event.key));
  });
  for (const key of ['/', '?', 'g', 'Control+f']) await page.keyboard.press(key);
  assert.deepEqual(await page.evaluate(() => window.taken), []);
  await clickNumber(page, 247);
  await marks(page, 247);
  await page.keyboard.press('?');
  await page.getByRole('dialog', {name: 'Keyboard'}).waitFor();
  assert.deepEqual(await state(), before);
});

test('the script can come from another origin, whose viewer the links then use', async () => {
  const page = await host('<build-fold src="failed.log"></build-fold>', {site: stage.other.site});
  await shows(cause(page), CAUSE);
  assert.ok((await sharedLink(page)).startsWith(`${stage.other.site}index.html?log=`));
});

test('it works under a strict content security policy', async () => {
  const page = await host('<build-fold src="failed.log"></build-fold>', {headers: {'content-security-policy': POLICY}});
  await shows(row(page, CAUSE_LINE), CAUSE);
  await settlesOn(() => isInSight(row(page, CAUSE_LINE)), true);
  await page.getByRole('tab', {name: 'Time'}).click();
  await page.getByRole('tabpanel', {name: 'Time'}).getByRole('button').first().waitFor();
  assert.deepEqual(await heard(page, 'securitypolicyviolation'), []);
});

for (const [lacking, advice] of [[" 'wasm-unsafe-eval'", /wasm-unsafe-eval/], [' worker-src blob:;', /worker-src/]]) {
  test(`a policy without${lacking} is named as the reason`, async () => {
    const headers = {'content-security-policy': POLICY.replace(lacking, '')};
    await shows((await host('<build-fold src="failed.log"></build-fold>', {headers})).getByRole('alert'), advice);
  });
}

test('a growing log is followed, and stays put while the reader has scrolled up', async () => {
  let [stream, written] = [undefined, 0];
  const grow = () => stream.write(Array.from({length: 200}, () => `step ${++written} of the build\n`).join(''));
  stage.server.routes.set('/live.log', (_, response) => {
    stream = response.writeHead(200, {'content-type': 'text/plain', 'x-content-type-options': 'nosniff'});
    grow();
  });
  const page = await host('<build-fold src="live.log"></build-fold>');
  const log = page.getByRole('region', {name: 'Log'});
  const showsEnd = () => settlesOn(() => isInSight(row(page, written)), true);
  await shows(page.getByRole('status'), /Following live\.log/);
  await showsEnd();
  grow();
  await showsEnd();

  await log.hover();
  await page.mouse.wheel(0, -2000);
  await settlesOn(() => isInSight(row(page, 290)), true);
  const place = await row(page, 290).boundingBox();
  grow();
  await shows(page.locator('.facts'), /600 lines/);
  assert.deepEqual(await row(page, 290).boundingBox(), place);

  await log.press('End');
  await showsEnd();
  grow();
  await showsEnd();
  stream.end('make: *** [Makefile:2: all] Error 1\n');
  await shows(outcome(page), /Failed/);
});

test('a frame takes a log from its address', async () => {
  stage.other.routes.set('/failed.log', FAILED);
  const page = await host(`<iframe width="1200" height="600" src="${stage.other.site}?log=/failed.log#L100"></iframe>`);
  await marks(page.frameLocator('iframe'), 100);
  assert.equal(page.url(), `${stage.server.origin}/host.html`);
});

test('a frame takes logs by message from its parent', async () => {
  const page = await host(`<script>onmessage = ({data}) => window.greeting = data</script>
    <iframe width="1200" height="600" src="${stage.other.site}"></iframe>`);
  const frame = page.frameLocator('iframe');
  await settlesOn(() => page.evaluate(() => window.greeting), {type: 'buildfold:ready'});
  await page.evaluate(log => frames[0].postMessage({type: 'buildfold:open', log, goto: '#L100'}, '*'), FAILED);
  await marks(frame, 100);
  await page.evaluate(text => frames[0].postMessage({type: 'buildfold:open', log: new Blob([text])}, '*'), GOOD);
  await shows(outcome(frame), /Succeeded/);
});

test('an address that fails says why, and offers the download', async t => {
  const closed = await serve();
  t.after(closed.close);
  closed.routes.set('/failed.log', FAILED);
  stage.server.routes.set('/private.log', (_, response) => response.writeHead(403).end());
  const page = await host('<build-fold></build-fold>');
  const failures = [[`${closed.origin}/failed.log`, /CORS/], [`${stage.server.origin}/private.log`, /403 Forbidden/]];
  for (const [address, reason] of failures) {
    await set(page.locator('build-fold'), 'src', address);
    await shows(page.getByRole('alert'), reason);
    assert.equal(await page.getByRole('link', {name: 'Download the log'}).getAttribute('href'), address);
  }
});

test("cookies go to the page's own origin, and to no other", async () => {
  const seen = {};
  for (const name of ['server', 'other']) {
    stage[name].routes.set('/watched.log', ({headers}, response) => {
      seen[name] = [headers.cookie, headers.referer];
      response.writeHead(200, {'access-control-allow-origin': '*'}).end(FAILED);
    });
  }
  // A cookie ignores the port, so the browser would send this one to either server.
  const page = await host(
    `<build-fold src="watched.log"></build-fold><build-fold src="${stage.other.origin}/watched.log"></build-fold>`,
    {headers: {'set-cookie': 'login=reader'}},
  );
  await settlesOn(() => outcome(page).count(), 2);
  assert.deepEqual(seen, {server: ['login=reader', undefined], other: [undefined, undefined]});
});
