// Gives each measurement a new browser, and reads its memory.
import fs from 'node:fs';
import {build} from 'esbuild';
import {launchChromium, serve} from '../tests/browser/harness.js';

/** @typedef {import('playwright-core').Page} Page */
/** @typedef {(page: Page) => Promise<import('./report.js').Figures>} Trial */

const PATIENCE_MS = 300_000;
const {outputFiles} = await build({
  absWorkingDir: import.meta.dirname, entryPoints: ['stopwatch.js', 'viewers.js'], outdir: '/', write: false,
  bundle: true, splitting: true, minify: true, format: 'esm', external: ['/some/path/*'], loader: {'.css': 'empty'},
  define: {'process.env.NODE_ENV': '"production"'},
});
export const server = await serve();
for (const {path, text} of outputFiles) server.routes.set(path, text);
server.routes.set('/stage.html', '<!doctype html><input type=file multiple hidden><main style="height:850px"></main>');

/** @param {Trial} trial */
export async function inBrowser(trial) {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({viewport: {width: 1400, height: 900}});
    const tooSlow = new Promise((_, fail) =>
      setTimeout(fail, PATIENCE_MS, new Error(`it took over ${PATIENCE_MS / 1000} s`)).unref());
    return await Promise.race([trial(page), tooSlow]);
  } finally {
    await browser.close();
  }
}

/**
 * Runs a trial on a page with the files picked, one of viewers.js mounted, and stopwatch.js as `window.stopwatch`.
 * @param {string[]} files
 * @param {Trial} trial
 */
export const onStage = (files, trial, viewer = 'buildfold') => inBrowser(async page => {
  await page.goto(`${server.origin}/stage.html`);
  await page.setInputFiles('input', files);
  await page.evaluate(async viewer => {
    window.stopwatch = await import('/stopwatch.js');
    await window.stopwatch.prepare((await import('/viewers.js'))[viewer]);
  }, viewer);
  return trial(page);
});

/** @type {(page: Page, name: string, argument?: unknown) => ReturnType<Trial>} Calls a function of stopwatch.js. */
export const measure = (page, name, argument) =>
  page.evaluate(([name, argument]) => window.stopwatch[name](argument), [name, argument]);

/**
 * Resident memory of the largest renderer, workers included, in MB. Only Linux tells it.
 * @type {(page: Page, field?: 'VmHWM' | 'VmRSS') => Promise<number | undefined>} The peak, or the present size.
 */
export async function memory(page, field = 'VmHWM') {
  if (process.platform !== 'linux') return undefined;
  const {processInfo} = await (await page.context().browser().newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
  const size = ({id}) => fs.readFileSync(`/proc/${id}/status`, 'utf8').match(`${field}:\\s*(\\d+)`)[1] / 1000;
  return Math.max(...processInfo.filter(({type}) => type === 'renderer').map(size));
}
