// `buildfold triage` and the page beside grep, on a folder of 50 logs of 200 KB for each megabyte of the large size: by default 5,000.
import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import {measure, memory, onStage} from './browser.js';
import {execute, weigh} from './command.js';
import {grow} from './logs.js';
import {medians, ratio, table} from './report.js';

const LOG_MEGABYTES = 0.2;
const LOGS_PER_MEGABYTE = 50;

/** @param {import('./run.js').Setup} setup */
export async function triage({seeds, sizes, runs, scratch}) {
  const [folder, archive] = ['rebuild', 'rebuild.tar.gz'].map(scratch);
  const count = Math.ceil(sizes.at(-1) * LOGS_PER_MEGABYTE);
  const logs = seeds.map((seed, at) => grow(scratch(`seed-${at}.log`), seed.text, LOG_MEGABYTES));
  fs.mkdirSync(folder);
  for (let at = 0; at < count; at++) fs.copyFileSync(logs[at % logs.length], path.join(folder, `package-${at}.log`));
  execFileSync('tar', ['-czf', archive, '-C', folder, '.']);

  const sort = (...words) => weigh('triage', ...words);
  const results = await medians(runs, {
    '`grep -rc error`': () => execute('grep', '-rc', 'error', folder),
    '`triage`': () => sort(folder),
    '`triage --json`': () => sort('--json', folder),
    '`triage --markdown`': () => sort('--markdown', folder),
    '`triage` of a `.tar.gz`': () => sort(archive),
    'the page': () => onStage(fs.readdirSync(folder).map(name => path.join(folder, name)),
      async page => ({...await measure(page, 'triage'), memory: await memory(page)})),
  });
  fs.rmSync(folder, {recursive: true});
  const [grep] = Object.values(results);
  const rows = Object.entries(results).map(([name, {time, first, stall, memory}]) => [name, time, ratio(time, grep.time), first, stall, memory]);
  table(`Triage of ${count.toLocaleString('en')} logs`, ['Sorted by', 'time', '÷ grep', 'first group', 'stall', 'memory'], rows);
}
