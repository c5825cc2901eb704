// What the page downloads.
import fs from 'node:fs';
import path from 'node:path';
import {gzipSync} from 'node:zlib';
import {DIST} from '../tests/browser/harness.js';
import {table} from './report.js';

export function sizes() {
  const files = fs.readdirSync(DIST).map(name => [name, gzipSync(fs.readFileSync(path.join(DIST, name))).length / 1e3]);
  const total = files => files.reduce((sum, [, size]) => sum + size, 0);
  table('Sizes', ['File', 'KB, gzipped'], [
    ...files,
    ['up front (all but the unpacker and the weights)', total(files.filter(([name]) => !/unpacker|weights/.test(name)))],
    ['all', total(files)],
  ]);
}
