// The main journey, in WebKit. Its driver speaks plain WebDriver, and needs a display.
import assert from 'node:assert/strict';
import {spawn} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import {test} from 'node:test';
import {ROOT, serve} from './harness.js';
import {PATIENCE_MS, eventually as soon} from './sharing.js';

// WebKit takes some seconds to start, and at first interprets the modules.
const eventually = check => soon(check, 5 * PATIENCE_MS);

/** Starts WebKit, and returns what sends it a command. */
async function launch(context) {
  const spare = await serve();
  spare.close();
  const driver = spawn('xvfb-run', ['--auto-servernum', 'WebKitWebDriver', `--port=${new URL(spare.origin).port}`], {detached: true, stdio: 'ignore'});
  context.after(() => process.kill(-driver.pid));
  const send = async (route, body) => {
    const response = await fetch(spare.origin + route, body && {method: 'POST', body: JSON.stringify(body)});
    const {value} = await response.json();
    assert.ok(response.ok, value?.message);
    return value;
  };
  await eventually(() => send('/status'));
  const {sessionId} = await send('/session', {capabilities: {}});
  return (route, body) => send(`/session/${sessionId}/${route}`, body);
}

test('WebKit opens a packed log at its cause, searches it and shares it', async context => {
  const [server, command] = await Promise.all([serve(), launch(context)]);
  context.after(server.close);
  server.routes.set('/obs.log.gz', fs.readFileSync(path.join(ROOT, 'tests/packed/obs.log.gz')));
  const inViewer = (selector, then) => eventually(() => command('execute/sync', {
    script: `const found = document.querySelector('build-fold').shadowRoot.querySelector(arguments[0]); 
      if (!found) throw new Error('no ' + arguments[0]);
      return found${then}`,
    args: [selector],
  }));
  const shows = (selector, pattern) => eventually(async () => assert.match(await inViewer(selector, '.textContent'), pattern));
  const type = text => command('actions', {
    actions: [{type: 'key', id: 'keys', actions: [...text].flatMap(value => [{type: 'keyDown', value}, {type: 'keyUp', value}])}],
  });

  await command('url', {url: `${server.site}?log=/obs.log.gz`});
  await shows('.badge', /Failed/);
  await shows('.is-cause', /error: 'uint32_t'/);
  await type('/');
  await inViewer('[role=searchbox]:focus', '.id');
  await type('preinstalling');
  await shows('.hit.current', /^preinstalling$/);

  await inViewer('.tools > button:nth-last-of-type(2)', '.click()');
  const link = await inViewer('dialog textarea', '.value');
  await command('url', {url: 'about:blank'});
  await command('url', {url: link});
  await shows('.hit.current', /^preinstalling$/);
});
