// Where the modules are when the viewer is served as files. Bundlers look for exactly this form of `new URL`.

const MODULE_URLS = {
  page: new URL('buildfold-page.wasm', import.meta.url),
  worker: new URL('buildfold-worker.wasm', import.meta.url),
};

/** @type {Assets} */
export const servedAssets = {
  unpackerUrl: new URL('buildfold-unpacker.wasm', import.meta.url).href,
  weights: async () => new URL('buildfold-weights.bin', import.meta.url).href,
  // A bundler renames the script, and leaves the site's page behind.
  site: /^(https?:[^?#]*\/)buildfold\.js([?#]|$)/.exec(import.meta.url)?.[1].concat('index.html'),
  async load(name) {
    const response = await fetch(MODULE_URLS[name]).catch(() => undefined);
    if (!response?.ok) throw new Error(`${MODULE_URLS[name]} could not be loaded`);
    // Streaming compiles during the download, and lets the browser keep the result, but takes this type alone.
    const isTyped = response.headers.get('content-type') === 'application/wasm';
    return isTyped ? WebAssembly.compileStreaming(response) : WebAssembly.compile(await response.arrayBuffer());
  },
};
