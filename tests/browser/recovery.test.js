// The weights of line recovery are fetched only for a log that has lost its line breaks.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import {test} from 'node:test';
import {pathToFileURL} from 'node:url';
import {DIST} from './harness.js';
import {CAUSE, FAILED, buildfold, cause, setStage, shows} from './sharing.js';

const stage = setStage();

test('page and export recover the lines that the command does, and an ordinary log needs no weights', async () => {
  let fetches = 0;
  const weights = fs.readFileSync(path.join(DIST, 'buildfold-weights.bin'));
  stage.server.routes.set('/some/path/buildfold-weights.bin', (_, response) => response.end(weights, () => fetches++));
  await shows(cause(await stage.visitSite('?log=/failed.log')), CAUSE);
  assert.equal(fetches, 0);

  const flattened = stage.write('flat.log', FAILED.split(/\s+/).join(' '));
  const expected = JSON.parse(buildfold('summary', '--json', flattened));
  const exported = path.join(stage.folder, 'flat.html');
  buildfold('html', flattened, '-o', exported);
  for (const page of [await stage.visitAndDrop(flattened), await stage.visit(pathToFileURL(exported).href)]) {
    await shows(page.locator('.facts'), new RegExp(`\\b${expected.lines} lines`));
    await shows(cause(page), new RegExp(`line ${expected.cause.line}\\b`));
  }
  assert.equal(fetches, 1);
});
