// Logs of 10 and 50 times the large size: by default, 1 GB and 5 GB.
import fs from 'node:fs';
import {measure, onStage} from './browser.js';
import {grow} from './logs.js';
import {lap} from './race.js';
import {medians, ratio, table} from './report.js';

/** @param {import('./run.js').Setup} setup */
export async function scale({seeds: [seed], sizes, runs, scratch}) {
  const trial = async page => ({...await lap(page), end: (await measure(page, 'reachEnd')).time});
  const rows = [];
  let base;
  for (const megabytes of [1, 10, 50].map(factor => factor * sizes.at(-1))) {
    const [name, log] = [`${megabytes} MB`, grow(scratch('huge.log'), seed.text, megabytes)];
    const {open, memory, end, find, matches} = (await medians(runs, {[name]: () => onStage([log], trial)}))[name];
    fs.rmSync(log);
    base ??= {open, memory};
    rows.push([name, open, ratio(open, base.open), memory, ratio(memory, base.memory), ratio(memory, megabytes),
      end, find, matches]);
  }
  const head = ['Size', 'open', '÷ smallest', 'memory', '÷ smallest', '÷ size', 'last line', 'find', 'matches'];
  table(`Scale, ${seed.name}`, head, rows);
}
