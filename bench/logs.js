// Makes large logs from small ones.
import fs from 'node:fs';
import path from 'node:path';
import {ROOT} from '../tests/browser/harness.js';

/** @typedef {{name: string, text: string}} Seed `text` has one character for each byte. */

/** @type {(file: string) => Seed} */
export const readSeed = file => ({name: path.basename(file), text: fs.readFileSync(file, 'latin1')});

/** @returns {Seed[]} */
export function defaultSeeds() {
  const read = file => readSeed(path.join(ROOT, file)).text;
  const stampAndColour = (line, at) => `\x1b_bk;t=${1772532000000 + at}\x07\x1b[${31 + at % 6}m${line}\x1b[0m\n`;
  const escaped = read('tests/fixtures/dpkg-gensymbols.log').split('\n').map(stampAndColour).join('');
  return [
    {name: 'long commands', text: read('www/sample.log')},
    {name: 'short lines', text: read('tests/fixtures/dpkg-autoconf-pkgconfig.log')},
    {name: 'escapes on every line', text: escaped},
  ];
}

/**
 * Writes `text` with its middle repeated. The repeats are exact, so they pack far better than a real log.
 * @type {(file: string, text: string, megabytes: number, options?: {hasEnd?: boolean}) => string}
 */
export function grow(file, text, megabytes, {hasEnd = true} = {}) {
  const lines = text.split(/(?<=\n)/);
  const pieces = lines.length > 10 ? lines : text.split(/(?<= )/);
  const [head, middle, tail] = [[0, 0.3], [0.3, 0.9], [0.9, 1]]
    .map(shares => Buffer.from(pieces.slice(...shares.map(share => share * pieces.length)).join(''), 'latin1'));
  if (middle.length === 0) throw new Error('the log is too short to grow');
  const repeats = Math.max(1, Math.round((megabytes * 1e6 - head.length - tail.length) / middle.length));
  fs.writeFileSync(file, head);
  for (let count = 0; count < repeats; count++) fs.appendFileSync(file, middle);
  if (hasEnd) fs.appendFileSync(file, tail);
  return file;
}

/** @type {(file: string, count: number, entry: (at: number) => string) => string} */
export function generate(file, count, entry) {
  fs.writeFileSync(file, Array.from({length: count}, (_, at) => entry(at)).join(''));
  return file;
}
