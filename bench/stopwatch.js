// Runs in the browser: times a viewer on the files in the page's <input>.

/** @typedef {import('./report.js').Figures} Figures */

/** Lets a new browser finish starting. */
const SETTLE_MS = 1500;
const FRAME_MS = 1000 / 60;

const painted = () => new Promise(done => requestAnimationFrame(() => setTimeout(done)));
const files = () => document.querySelector('input').files;
const showsText = host => host.textContent.length > 1000 || host.firstChild?.shadowRoot?.querySelector('[data-line]');
/** @type {import('./viewers.js').Viewer} */
let viewer;
/** @type {any} What the last opening gave. */
let summary;

/** @param {import('./viewers.js').Mount} mount */
export async function prepare(mount) {
  viewer = await mount(document.querySelector('main'));
  await new Promise(done => setTimeout(done, SETTLE_MS));
}

/** @type {(work: () => unknown) => Promise<Figures>} `stall` is the longest that the page froze. */
async function time(work) {
  const start = performance.now();
  let [beat, stall] = [start, 0];
  const pulse = () => { [beat, stall] = [performance.now(), Math.max(stall, performance.now() - beat)]; };
  const heart = setInterval(pulse, 4);
  const figures = await work();
  await painted();
  clearInterval(heart);
  pulse();
  return {time: beat - start, stall, ...figures};
}

export const open = () => time(async () => void await viewer.open(files()[0]));

/** @param {string} address */
export const openAddress = address => time(() => new Promise((done, fail) => {
  const element = document.querySelector('build-fold');
  element.addEventListener('loaded', () => done(undefined));
  element.addEventListener('error', ({detail}) => fail(new Error(detail.message)));
  element.setAttribute('src', address);
}));

/** @param {string} needle */
export const race = needle => time(async () => {
  const start = performance.now();
  const sincePaint = () => painted().then(() => performance.now() - start);
  let isOpen = false;
  const firstRows = (async () => {
    while (!isOpen && !showsText(document.querySelector('main'))) await new Promise(requestAnimationFrame);
    return sincePaint();
  })();
  summary = await viewer.open(files()[0]);
  isOpen = true;
  const open = await sincePaint();
  const first = Math.min(await firstRows, open);
  const before = performance.now();
  return {first, open, ...viewer.find && {matches: await viewer.find(needle), find: performance.now() - before}};
});

/** @param {string} pattern */
export const findRegex = pattern => time(() => document.querySelector('build-fold').find(pattern, {regex: true}));

/** Opens the first file, and compares it with the second. */
export const compare = () => time(async () => {
  const element = document.querySelector('build-fold');
  await element.open(files()[0]);
  await new Promise((done, fail) => {
    element.addEventListener('compared', done);
    element.addEventListener('error', ({detail}) => fail(new Error(detail.message)));
    element.setAttribute('baseline', URL.createObjectURL(files()[1]));
  });
});

/** Opens all the files. `first` is when the table shows a cause. */
export const triage = () => time(async () => {
  const [element, start] = [document.querySelector('build-fold'), performance.now()];
  const opened = element.open(files());
  const shown = async () => {
    while (!element.shadowRoot.querySelector('.table .headline, .cause')) await new Promise(requestAnimationFrame);
  };
  await Promise.race([shown(), opened]);
  const first = performance.now() - start;
  await opened;
  return {first};
});

/** After a race, goes to the last line and waits until it is drawn. */
export const reachEnd = () => time(async () => {
  const element = document.querySelector('build-fold');
  await element.goto(`#L${summary.lines}`);
  while (!element.shadowRoot.querySelector(`[data-line="${summary.lines}"]`)) await painted();
});

/** @type {(duration: number) => Promise<Figures>} A gap three frames long counts as two missed frames. */
export async function watchFrames(duration) {
  const gaps = [];
  for (let last = await new Promise(requestAnimationFrame), end = last + duration; last < end; last += gaps.at(-1)) {
    gaps.push(await new Promise(requestAnimationFrame) - last);
  }
  const due = gaps.reduce((sum, gap) => sum + Math.max(1, Math.round(gap / FRAME_MS)), 0);
  return {onTime: 100 * gaps.length / due, longest: Math.max(...gaps)};
}
