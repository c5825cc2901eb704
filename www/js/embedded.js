// Where the modules and the log are in an exported page: in script elements, gzipped and in base64.

/**
 * @param {string} id
 * @returns {Promise<Blob | undefined>}
 */
async function unpackEmbedded(id) {
  // Each piece is short enough to decode without freezing the page.
  const pieces = [...document.querySelectorAll(`script[data-holds="${id}"]`)];
  if (pieces.length === 0) return undefined;
  const packed = new ReadableStream({
    pull(controller) {
      const piece = pieces.shift();
      if (!piece) return controller.close();
      const text = atob(piece.textContent ?? '');
      const bytes = new Uint8Array(text.length);
      for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
      controller.enqueue(bytes);
    },
  });
  return new Response(packed.pipeThrough(new DecompressionStream('gzip'))).blob();
}

/** @type {Assets} */
export const embeddedAssets = {
  async load(name) {
    const module = await unpackEmbedded(name);
    if (!module) throw new Error('this page has lost a part of itself');
    return module.arrayBuffer();
  },
};

async function openEmbedded() {
  const [log, baseline] = await Promise.all([unpackEmbedded('log'), unpackEmbedded('baseline'), customElements.whenDefined('build-fold')]);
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
