// buildfold beside the two quickest other viewers, neither of which looks for phases or errors.
import {measure, memory, onStage} from './browser.js';
import {medians, ratio, table} from './report.js';

const PEERS = ['CodeMirror', 'PatternFly'];
const COLUMNS = ['first', 'open', 'find', 'stall', 'memory'];

/** @type {import('./browser.js').Trial} */
export const lap = async page => ({...await measure(page, 'race', 'error'), memory: await memory(page)});

/** @param {import('./run.js').Setup} setup */
export async function race({seeds, sizes, runs, grown}) {
  for (const megabytes of sizes) {
    const [rows, results] = [[], []];
    for (const seed of seeds) {
      const trials = ['buildfold', ...PEERS].map(name => [name, () => onStage([grown(seed, megabytes)], lap, name)]);
      results.push(await medians(runs, Object.fromEntries(trials)));
      for (const [name, figures] of Object.entries(results.at(-1))) {
        rows.push([seed.name, name, ...COLUMNS.map(key => figures[key]), figures.matches]);
      }
    }
    const total = pick => results.reduce((sum, result) => sum + pick(result), 0);
    const rivals = key => key === 'find' ? ['CodeMirror'] : PEERS;
    const better = key => total(result => Math.min(...rivals(key).map(peer => result[peer][key])));
    const ratios = COLUMNS.map(key => ratio(total(result => result.buildfold[key]), better(key)));
    rows.push(['in total', 'buildfold ÷ better peer', ...ratios, undefined]);
    table(`Race, ${megabytes} MB`, ['Log', 'Viewer', ...COLUMNS, 'matches'], rows);
  }
}
