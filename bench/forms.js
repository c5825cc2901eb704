// Every other way to open a log, beside opening it plain.
import {spawnSync} from 'node:child_process';
import fs from 'node:fs';
import {pathToFileURL} from 'node:url';
import {inBrowser, measure, memory, onStage, server} from './browser.js';
import {COMMAND, execute} from './command.js';
import {generate, grow} from './logs.js';
import {medians, ratio, table} from './report.js';

const PACKERS = {gzip: '-6', xz: '-1', zstd: '-3', bzip2: '-9'};
const REGEX = String.raw`(error|warning): .*\d+`;

const warning = at => `src/unit${at % 997}.c:${at + 1}:5: warning: unused variable 'v${at}' [-Wunused-variable]\n`;
const phase = at => ['##[group]Step ' + at, 'working', '##[endgroup]']
  .map(text => `${new Date(1772532000000 + at * 10).toISOString().replace('Z', '0000Z')} ${text}\n`).join('');

const open = file => () => onStage([file], page => measure(page, 'open'));

/** Times a new browser from asking for `address` to the first rows, or to the end of the analysis. */
const visit = (address, until) => () => inBrowser(async page => {
  await page.addInitScript(until => {
    const shown = async () => {
      const hasRows = () => document.querySelector('build-fold')?.shadowRoot?.querySelector('[data-line]');
      if (until === 'loaded') await new Promise(done => addEventListener('loaded', done, true));
      else while (!hasRows()) await new Promise(requestAnimationFrame);
      await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
      return {time: performance.now()};
    };
    window.shown = shown();
  }, until);
  await page.goto(address);
  return page.evaluate(() => window.shown);
});

/** @param {import('./run.js').Setup} setup */
export async function forms({seeds: [seed], sizes, runs, grown, scratch}) {
  const packers = Object.keys(PACKERS).filter(packer => !spawnSync(packer, ['--help']).error);
  for (const megabytes of sizes) {
    const log = grown(seed, megabytes);
    const good = grow(scratch('good.log'), seed.text, megabytes, {hasEnd: false});
    const flat = grow(scratch('flat.log'), seed.text.replace(/[ \t\r\n]+/g, ' '), megabytes);
    const [warnings, phases] = [Math.round(megabytes * 10_000), Math.round(megabytes * 1000)];
    const pack = packer => {
      fs.writeFileSync(scratch(packer), spawnSync(packer, [PACKERS[packer], '-c', log], {maxBuffer: Infinity}).stdout);
      return scratch(packer);
    };
    server.routes.set('/build.log', fs.readFileSync(log));
    const results = await medians(runs, {
      'plain': open(log),
      'cold start to first rows': visit(`${server.site}?log=/build.log`, 'rows'),
      'cold start to the cause': visit(`${server.site}?log=/build.log`, 'loaded'),
      ...Object.fromEntries(packers.map(packer => [packer, open(pack(packer))])),
      'flattened': open(flat),
      'regex search': () => onStage([log], page => measure(page, 'open').then(() => measure(page, 'findRegex', REGEX))),
      [`${warnings.toLocaleString('en')} warnings`]: open(generate(scratch('warnings.log'), warnings, warning)),
      [`${phases.toLocaleString('en')} phases`]: open(generate(scratch('phases.log'), phases, phase)),
      'an export, from a cold start': async () => {
        await execute(COMMAND, 'html', log, '--output', scratch('export.html'));
        return visit(pathToFileURL(scratch('export.html')).href, 'loaded')();
      },
      'the baseline alone': open(good),
      'opening both and comparing': () => onStage([log, good], page => measure(page, 'compare')),
    });
    const plain = results.plain.time;
    const both = plain + results['the baseline alone'].time;
    table(`Forms, ${megabytes} MB, ${seed.name}`, ['Form', 'time', '÷ plain', 'stall'], [
      ...Object.entries(results).map(([name, {time, stall}]) => [name, time, ratio(time, plain), stall]),
      ['comparing ÷ opening both', undefined, ratio(results['opening both and comparing'].time, both), undefined],
    ]);
  }
  const {repeated} = await medians(1, {repeated: () => onStage([grown(seed, sizes.at(-1))], async page => {
    const after = {};
    for (let count = 1; count <= 50; count++) {
      await measure(page, 'open');
      if (count === 5 || count === 50) after[count] = await memory(page, 'VmRSS');
    }
    return after;
  })});
  table(`Memory after logs of ${sizes.at(-1)} MB in a row, one run`, ['5 logs', '50 logs', 'ratio'],
    [[repeated[5], repeated[50], ratio(repeated[50], repeated[5])]]);
}
