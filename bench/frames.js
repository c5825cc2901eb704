// How smooth the page stays under a reader's hands.
import {setTimeout as pause} from 'node:timers/promises';
import {measure, onStage} from './browser.js';
import {medians, table} from './report.js';

const WATCH_MS = 3000;
const [WHEEL_MS, KEY_MS] = [16, 200];

const toTop = page => page.locator('build-fold').evaluate(viewer => viewer.goto('#L1')).then(() => pause(KEY_MS));

/** @type {Record<string, (page: import('./browser.js').Page, step: number) => Promise<unknown>>} */
const MOVES = {
  'scrolling': page => Promise.all([page.mouse.wheel(0, 100), pause(WHEEL_MS)]),
  'folding': (page, step) => page.keyboard.press(step % 2 ? '+' : '-', {delay: KEY_MS}),
  // A log may have only one error, so every second step returns to the top.
  'next error': (page, step) => step % 2 ? toTop(page) : page.keyboard.press('e', {delay: KEY_MS}),
  'changing the filter': page => page.keyboard.press('o', {delay: KEY_MS}),
  'wrapping': page => page.keyboard.press('r', {delay: KEY_MS}),
};

const watch = (log, move) => onStage([log], async page => {
  await measure(page, 'open');
  await page.getByRole('button', {name: 'Unfold all'}).click();
  await toTop(page);
  await page.locator('.scroller').hover();
  await page.locator('.scroller').focus();
  const end = Date.now() + WATCH_MS;
  const act = async () => { for (let step = 0; Date.now() < end; step++) await move(page, step); };
  return (await Promise.all([measure(page, 'watchFrames', WATCH_MS), act()]))[0];
});

/** @param {import('./run.js').Setup} setup */
export async function frames({seeds: [seed], sizes, runs, grown}) {
  const trials = Object.entries(MOVES).map(([name, move]) => [name, () => watch(grown(seed, sizes.at(-1)), move)]);
  const results = await medians(runs, Object.fromEntries(trials));
  table(`Frames, ${sizes.at(-1)} MB, ${seed.name}`, ['While', '% on time, at 60 Hz', 'longest frame'],
    Object.entries(results).map(([name, {onTime, longest}]) => [name, onTime?.toFixed(1), longest]));
}
