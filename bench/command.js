// The command beside grep.
import {spawn} from 'node:child_process';
import {once} from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import {ROOT} from '../tests/browser/harness.js';
import {grow} from './logs.js';
import {medians, ratio, table} from './report.js';

export const COMMAND = process.env.BUILDFOLD ?? path.join(ROOT, 'target/release/buildfold');
const GNU_TIME = '/usr/bin/time';

/**
 * Times a program that writes to a pipe: writing to /dev/null, grep would stop at its first match.
 * @type {(program: string, ...words: string[]) => Promise<import('./report.js').Figures>}
 */
export async function execute(program, ...words) {
  const start = performance.now();
  const child = spawn(program, words, {stdio: ['ignore', 'pipe', 'pipe']});
  let complaint = '';
  child.stdout.resume();
  child.stderr.on('data', text => { complaint += text; });
  const [status, signal] = await once(child, 'close');
  const foundNothing = program === 'grep' && status === 1;
  if (status !== 0 && !foundNothing) throw new Error(`it ended with ${status ?? signal}: ${complaint}`);
  const [, kibibytes] = complaint.match(/^peak (\d+)$/m) ?? [];
  return {time: performance.now() - start, ...kibibytes && {memory: Number(kibibytes) * 1024 / 1e6}};
}

/** @type {(...words: string[]) => ReturnType<typeof execute>} Times the command. Only GNU time tells its peak memory. */
export const weigh = (...words) => process.platform === 'linux' && fs.existsSync(GNU_TIME)
  ? execute(GNU_TIME, '--format=peak %M', COMMAND, ...words)
  : execute(COMMAND, ...words);

/** @param {import('./run.js').Setup} setup */
export async function command({seeds, sizes, runs, grown, scratch}) {
  const rows = [];
  for (const megabytes of sizes) {
    for (const seed of seeds) {
      const log = grown(seed, megabytes);
      const good = grow(scratch('good.log'), seed.text, megabytes, {hasEnd: false});
      const [grep, summary, ...rest] = Object.values(await medians(runs, {
        grep: () => execute('grep', '-c', 'error', log),
        summary: () => execute(COMMAND, 'summary', log),
        text: () => execute(COMMAND, 'text', log),
        html: () => execute(COMMAND, 'html', log, '--output', scratch('export.html')),
        compare: () => execute(COMMAND, 'compare', good, log),
      })).map(({time}) => time);
      rows.push([`${seed.name}, ${megabytes} MB`, grep, summary, ratio(summary, grep), ...rest]);
    }
  }
  table('Command', ['Log', '`grep -c error`', '`summary`', '÷ grep', '`text`', '`html`', '`compare`'], rows);
}
