// Where the modules are when the viewer is served as files. Bundlers look for exactly this form of `new URL`.

const MODULE_URLS = {
  page: new URL('buildfold-page.wasm', import.meta.url),
  worker: new URL('buildfold-worker.wasm', import.meta.url),
};

/** @type {Assets} */
export const servedAssets = {
  unpackerUrl: new URL('buildfold-unpacker.wasm', import.meta.url).href,
  async load(name) {
    const response = await fetch(MODULE_URLS[name]).catch(() => undefined);
    if (!response?.ok) throw new Error(`${MODULE_URLS[name]} could not be loaded`);
    return response.arrayBuffer();
  },
};
