// Where the modules and the log are in an exported page: in script elements, packed and in base64.
// The build puts `bindExpander` before this.

const LOST = 'this page has lost a part of itself';

/** @param {string} id */
const piecesOf = id => [...document.querySelectorAll(`script[data-holds="${id}"]`)];

/**
 * Each piece is short enough to decode without freezing the page.
 * @param {Element[]} pieces
 */
const decoded = pieces => new ReadableStream({
  pull(controller) {
    const piece = pieces.shift();
    if (!piece) return controller.close();
    const text = atob(piece.textContent ?? '');
    const bytes = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
    controller.enqueue(bytes);
  },
});

/**
 * @param {string} id
 * @returns {Promise<Blob | undefined>}
 */
async function gunzipped(id) {
  const pieces = piecesOf(id);
  return pieces.length === 0 ? undefined : new Response(decoded(pieces).pipeThrough(new DecompressionStream('gzip'))).blob();
}

const expander = gunzipped('expander').then(async module => {
  if (!module) throw new Error(LOST);
  const bindings = bindExpander();
  await bindings({module_or_path: await module.arrayBuffer()});
  return bindings;
});

/** @type {Assets} */
export const embeddedAssets = {
  weights: () => gunzipped('weights'),
  async load(name) {
    const packed = await new Response(decoded(piecesOf(name))).arrayBuffer();
    const module = (await expander).expand(new Uint8Array(packed));
    if (!module) throw new Error(LOST);
    return WebAssembly.compile(module);
  },
};

async function openEmbedded() {
  const [log, baseline] = await Promise.all([gunzipped('log'), gunzipped('baseline'), customElements.whenDefined('build-fold')]);
  const viewer = /** @type {HTMLElement & {open(source: unknown): Promise<unknown>}} */ (document.querySelector('build-fold'));
  if (baseline) viewer.setAttribute('baseline', `${URL.createObjectURL(baseline)}#${encodeURIComponent(viewer.dataset.baseline ?? '')}`);
  const text = log ?? new Blob();
  // The logs of a batch follow each other.
  const lengths = /** @type {[string, number][]} */ (JSON.parse(viewer.dataset.files ?? 'null') ?? [[viewer.dataset.name ?? '', text.size]]);
  let end = 0;
  await viewer.open(lengths.map(([name, length]) => new File([text.slice(end, end += length)], name)));
}

// The viewer shows what went wrong.
openEmbedded().catch(() => {});
