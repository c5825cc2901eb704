// Every subcommand and the page on the logs of shapes.js, at a tenth of the large size and at all of it.
import fs from 'node:fs';
import {measure, memory, onStage, server} from './browser.js';
import {weigh} from './command.js';
import {grow} from './logs.js';
import {medians, ratio, table} from './report.js';
import {SHAPES, writeShape} from './shapes.js';

/** @param {import('./run.js').Setup} setup */
export async function wide({seeds: [seed], sizes, runs, scratch}) {
  const [log, good, output] = ['wide.log', 'good.log', 'export.html'].map(scratch);
  const [small, large] = [sizes.at(-1) / 10, sizes.at(-1)];
  const inPage = (name, argument) => () =>
    onStage([log], async page => ({...await measure(page, name, argument), memory: await memory(page)}));
  const trials = {
    '`summary`': () => weigh('summary', log),
    '`summary --json`': () => weigh('summary', '--json', log),
    '`summary --markdown`': () => weigh('summary', '--markdown', log),
    '`text`': () => weigh('text', log),
    '`html`': () => weigh('html', log, '--output', output),
    '`html --no-script`': () => weigh('html', '--no-script', log, '--output', output),
    '`compare`': () => weigh('compare', good, log),
    '`triage`': () => weigh('triage', log),
    'the page, from a file': inPage('open'),
    'the page, from an address': inPage('openAddress', '/wide.log'),
  };
  /** @type {Record<string, (file: string, megabytes: number, isBaseline: boolean) => string>} */
  const writers = {[seed.name]: (file, megabytes, isBaseline) => grow(file, seed.text, megabytes, {hasEnd: !isBaseline})};
  for (const [name, shape] of Object.entries(SHAPES)) {
    writers[name] = (file, megabytes, isBaseline) => writeShape(file, shape, megabytes, {isBaseline});
  }

  const speeds = [];
  for (const [name, write] of Object.entries(writers)) {
    const measureAt = megabytes => {
      write(log, megabytes, false);
      write(good, megabytes, true);
      server.routes.set('/wide.log', fs.readFileSync(log));
      return medians(runs, trials);
    };
    const [before, after] = [await measureAt(small), await measureAt(large)];
    const figures = (trial, key) => [before[trial][key], after[trial][key], ratio(after[trial][key], before[trial][key])];
    table(`Wide, ${name}`, ['Read by', `time, ${small} MB`, `${large} MB`, 'growth', `memory, ${small} MB`, `${large} MB`, 'growth'],
      Object.keys(trials).map(trial => [trial, ...figures(trial, 'time'), ...figures(trial, 'memory')]));
    speeds.push([name, large * 1000 / after['`summary`'].time]);
  }
  table(`\`summary\`, ${large} MB`, ['Log', 'MB/s', `÷ ${seed.name}`],
    speeds.map(([name, speed]) => [name, speed, ratio(speed, speeds[0][1])]));
}
