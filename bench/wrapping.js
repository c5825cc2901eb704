// What `buildfold run` adds to a build that prints 10 MB.
import fs from 'node:fs';
import path from 'node:path';
import {COMMAND, execute} from './command.js';
import {medians, ratio, table} from './report.js';

const MEGABYTES = 10;
const BUILD_SECONDS = 20;
const BUILD = path.join(import.meta.dirname, 'slow-build.js');

/** @param {import('./run.js').Setup} setup */
export async function wrapping({seeds, runs, grown, scratch}) {
  const page = scratch('run.html');
  const wrapped = async (...command) => {
    const figures = await execute(COMMAND, 'run', '--output', page, '--', ...command);
    // The status is the command's, so only this shows that the page was written.
    fs.rmSync(page);
    return figures;
  };
  const rows = [];
  for (const seed of seeds) {
    const log = grown(seed, MEGABYTES);
    const build = [process.execPath, BUILD, log, String(BUILD_SECONDS)];
    const [cat, catWrapped, alone, buildWrapped] = Object.values(await medians(runs, {
      cat: () => execute('cat', log),
      'run cat': () => wrapped('cat', log),
      build: () => execute(...build),
      'run build': () => wrapped(...build),
    })).map(({time}) => time);
    rows.push([`${seed.name}, ${MEGABYTES} MB`, cat, catWrapped, alone, buildWrapped, ratio(buildWrapped, alone)]);
  }
  table('Running a build', ['Log', '`cat`', 'under `run`', `A build of ${BUILD_SECONDS} s`, 'under `run`', '÷ alone'], rows);
}
