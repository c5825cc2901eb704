// Prints the benchmarks as Markdown. BUILDFOLD names the command, and CHROMIUM the browser.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {parseArgs} from 'node:util';
import {server} from './browser.js';
import {command} from './command.js';
import {forms} from './forms.js';
import {frames} from './frames.js';
import {defaultSeeds, grow, readSeed} from './logs.js';
import {race} from './race.js';
import {attempt} from './report.js';
import {scale} from './scale.js';
import {sizes} from './sizes.js';
import {triage} from './triage.js';
import {wide} from './wide.js';
import {wrapping} from './wrapping.js';

/**
 * @typedef {object} Setup
 * @property {import('./logs.js').Seed[]} seeds
 * @property {number[]} sizes In MB; the large one is last.
 * @property {number} runs
 * @property {(seed: import('./logs.js').Seed, megabytes: number) => string} grown The path of a grown log.
 * @property {(name: string) => string} scratch A path in a folder that is removed at the end.
 */

const PARTS = {race, forms, command, wide, wrapping, triage, frames, scale, sizes};
const {values, positionals} = parseArgs({allowPositionals: true, options: {
  megabytes: {type: 'string', default: '100'},
  runs: {type: 'string', default: '3'},
  only: {type: 'string', default: 'race,forms,command,wide,wrapping,triage,frames,sizes'},
}});
const [megabytes, runs, parts] = [Number(values.megabytes), Number(values.runs), values.only.split(',')];
if (!(megabytes > 0 && runs >= 1 && parts.every(part => Object.hasOwn(PARTS, part)))) {
  console.error(`Usage: node bench/run.js [--megabytes 100] [--runs 3] [--only ${Object.keys(PARTS)}] [LOG...]`);
  process.exit(2);
}

const seeds = positionals.length ? positionals.map(readSeed) : defaultSeeds();
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'buildfold-bench-'));
process.on('exit', () => fs.rmSync(folder, {recursive: true}));
process.on('SIGINT', () => process.exit(130));
const scratch = name => path.join(folder, name);
const grown = (seed, megabytes) => {
  const file = scratch(`${seeds.indexOf(seed)}-${megabytes}.log`);
  return fs.existsSync(file) ? file : grow(file, seed.text, megabytes);
};
/** @type {Setup} */
const setup = {seeds, sizes: megabytes > 1 ? [1, megabytes] : [megabytes], runs, grown, scratch};

console.log(`Times are in ms and memory in MB: medians of ${runs} run${runs > 1 ? 's' : ''}, ` +
  `on ${os.availableParallelism()} cores of ${os.cpus()[0]?.model}.`);
for (const part of parts) await attempt(part, () => PARTS[part](setup));
server.close();
