// Makes logs that have very many of one thing, each with a name of its own.
import fs from 'node:fs';

/**
 * @typedef {object} Shape
 * @property {string} head
 * @property {(at: number, task: number, isFirst: boolean) => string} entry Tasks take turns with the entries.
 * @property {(count: number) => string} failure The end of a log with so many entries.
 */

const TASKS_PER_MEGABYTE = 50;

/** Letters only, since messages that differ in a figure count as the same. */
const word = at => [...(26 ** 4 + at).toString(26)].map(digit => String.fromCharCode(97 + parseInt(digit, 26))).join('');
const stamped = (at, ...lines) =>
  lines.map(line => `${new Date(1772532000000 + at * 10).toISOString().replace('Z', '0000Z')} ${line}\n`).join('');
const command = at => `gcc -O2 -Wall -Iinclude -DNDEBUG -c src/${word(at)}.c -o build/${word(at)}.o\n`;
const derivation = task => `/nix/store/${'0'.repeat(32)}-${word(task)}-1.2.drv`;
const ERROR = "frob.c:3:5: error: 'scale' undeclared (first use in this function)";

/** @type {Record<string, Shape>} */
export const SHAPES = {
  groups: {
    head: stamped(0, "Current runner version: '2.330.0'"),
    entry: at => stamped(at, `##[group]${word(at)}`, 'ok', '##[endgroup]'),
    failure: count => stamped(count, ERROR, '##[error]Process completed with exit code 1.'),
  },
  bitbake: {
    head: 'NOTE: Resolving any missing task queue dependencies\n',
    entry: at => ['Started', 'Succeeded'].map(state => `NOTE: recipe ${word(at)}-1-r0: task do_fetch: ${state}\n`).join(''),
    failure: count => 'ERROR: frob-1-r0 do_fetch: Fetcher failure: no such branch\nNOTE: recipe frob-1-r0: task do_fetch: Failed\n' +
      `NOTE: Tasks Summary: Attempted ${count} tasks of which 0 didn't need to be rerun and 1 failed.\n`,
  },
  nix: {
    head: 'these derivations will be built:\n',
    entry: (at, task, isFirst) => isFirst ? `building '${derivation(task)}'...\n` : `${word(task)}> ${command(at)}`,
    failure: () => `${word(0)}> ${ERROR}\nerror: builder for '${derivation(0)}' failed with exit code 2;\n`,
  },
  buildkit: {
    head: '#0 building with "default" instance using docker driver\n',
    entry: (at, task, isFirst) => `#${task + 1} ${isFirst ? `[${word(task)} 2/2] RUN make\n` : `0.412 ${command(at)}`}`,
    failure: () => `#1 0.413 ${ERROR}\n#1 ERROR: process "/bin/sh -c make" did not complete successfully: exit code: 2\n`,
  },
  tests: {
    head: '=== test session starts ===\n\n=== FAILURES ===\n',
    entry: at => `____ test_${word(at)} ____\n\n    def test_${word(at)}():\n` +
      '        frob.load("tests/data/scales.toml", strict=True)\n'.repeat(14) +
      `>       assert frob.${word(at)}() == 4\nE       AttributeError: module 'frob' has no attribute '${word(at)}'\n\n` +
      `tests/test_${word(at >> 6)}.py:${at % 64 + 1}: AttributeError\n`,
    failure: count => `=== ${count} failed in 812.21s ===\n`,
  },
  errors: {
    head: 'make -k\n',
    entry: at => `src/frob/${word(at >> 6)}.c:${at % 64 + 1}:5: error: 'frob_scale_of_${word(at)}' undeclared (first use in this function)\n`,
    failure: () => 'make: *** [Makefile:9: all] Error 1\n',
  },
};

/**
 * A baseline does not fail, and has half of its entries in common with the log.
 * @type {(file: string, shape: Shape, megabytes: number, options?: {isBaseline?: boolean}) => string}
 */
export function writeShape(file, {head, entry, failure}, megabytes, {isBaseline = false} = {}) {
  const tasks = Math.ceil(megabytes * TASKS_PER_MEGABYTE);
  const entries = [];
  for (let at = 0, bytes = 0; bytes < megabytes * 1e6; at++) {
    entries.push(entry(isBaseline ? 2 * at : at, at % tasks, at < tasks));
    bytes += entries[at].length;
  }
  fs.writeFileSync(file, head + entries.join('') + (isBaseline ? '' : failure(entries.length)));
  return file;
}
