// Takes medians, and prints them as Markdown.

/** @typedef {Record<string, number>} Figures Times are in ms, and memory in MB. */

/**
 * Runs the trials in turn, round after round, so that a busy moment falls on all of them alike.
 * A trial that fails is reported, and has no figures.
 * @param {number} runs
 * @param {Record<string, () => Promise<Figures> | Figures>} trials
 * @returns {Promise<Record<string, Figures>>}
 */
export async function medians(runs, trials) {
  const results = new Map(Object.keys(trials).map(name => [name, []]));
  for (let round = 0; round < runs; round++) {
    for (const [name, seen] of results) {
      if (!await attempt(name, async () => seen.push(await trials[name]()))) results.delete(name);
    }
  }
  const median = (seen, key) => seen.map(figures => figures[key]).sort((a, b) => a - b)[seen.length >> 1];
  const reduce = seen => Object.fromEntries(Object.keys(seen[0] ?? {}).map(key => [key, median(seen, key)]));
  return Object.fromEntries(Object.keys(trials).map(name => [name, reduce(results.get(name) ?? [])]));
}

/** @type {(name: string, work: () => unknown) => Promise<boolean>} Whether the work succeeded. */
export async function attempt(name, work) {
  try {
    await work();
    return true;
  } catch (error) {
    console.log(`\n**${name} failed:** ${error.message.split('\n')[0]}`);
    process.exitCode = 1;
    return false;
  }
}

/** @type {(part: number, whole: number) => string | undefined} */
export const ratio = (part, whole) => Number.isFinite(part / whole) ? (part / whole).toFixed(2) : undefined;

/** @type {(title: string, head: string[], rows: (string | number | undefined)[][]) => void} */
export function table(title, head, rows) {
  const cell = value => typeof value === 'number' ? Math.round(value).toLocaleString('en') : value ?? '–';
  const lines = [head, head.map(() => '---'), ...rows].map(row => `| ${row.map(cell).join(' | ')} |`);
  console.log(`\n## ${title}\n\n${lines.join('\n')}`);
}
