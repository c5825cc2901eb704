// Defines <build-fold>. The build puts `bindPage`, `WORKER_SOURCE`, `STYLES` and `assets` before this.

/** How much of a stream is read before the worker asks for it. */
const READ_AHEAD_BYTES = 4 << 20;
/** A browser checks each buffer that it transfers against all the others. */
const READ_AHEAD_CHUNKS = 256;

/**
 * Feeds a stream to the worker: all that has come, each time it asks. Safari cannot transfer a stream itself.
 * @param {ReadableStream<Uint8Array | string>} stream
 * @returns {MessagePort}
 */
function pump(stream) {
  const reader = stream.getReader();
  const {port1, port2} = new MessageChannel();
  /** @type {Uint8Array<ArrayBuffer>[]} */
  let chunks = [];
  let bytes = 0;
  /** @type {{error?: string} | undefined} */
  let end;
  let isAsked = false;
  let resume = () => {};

  function answer() {
    if (!isAsked || !(end || chunks.length > 0)) return;
    // The worker keeps the Blob for reopening and download. Making it here spares the worker's time.
    port1.postMessage(chunks.length > 0 ? {chunks, copy: new Blob(chunks)} : end, chunks.map(chunk => chunk.buffer));
    [chunks, bytes, isAsked] = [[], 0, false];
    resume();
  }

  async function readAhead() {
    for (let next; !(next = await reader.read()).done;) {
      // A view would take its whole buffer along.
      const chunk = typeof next.value === 'string' ? new TextEncoder().encode(next.value) : new Uint8Array(next.value);
      chunks.push(chunk);
      bytes += chunk.length;
      answer();
      if (bytes < READ_AHEAD_BYTES && chunks.length < READ_AHEAD_CHUNKS) continue;
      await new Promise(resolve => { resume = () => resolve(undefined); });
    }
  }

  port1.onmessage = ({data}) => {
    isAsked = data === 'more';
    if (isAsked) answer();
    else reader.cancel().catch(() => {});
  };
  void readAhead().then(() => ({}), error => ({
    error: `the connection or stream broke off (${error instanceof Error ? error.message : error})`,
  })).then(result => {
    end = result;
    answer();
  });
  return port2;
}

/**
 * The files in a dropped folder, each named by its path.
 * @param {FileSystemEntry} entry
 * @returns {Promise<File[]>}
 */
async function filesIn(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject));
    return [new File([file], entry.fullPath.slice(1))];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {Promise<File[]>[]} */
  const parts = [];
  for (;;) {
    /** @type {FileSystemEntry[]} A browser lists about a hundred at a time. */
    const entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (entries.length === 0) return (await Promise.all(parts)).flat();
    parts.push(...entries.filter(inner => !inner.name.startsWith('.')).map(filesIn));
  }
}

/** @type {string | undefined} */
let workerUrl;

/** Starts a worker, which compiles its rules while the page's module is still on its way. */
function launchWorker() {
  /** @type {Worker | undefined} */
  let worker;
  /** @type {(reason: string) => void} */
  let fail = () => {};
  /** @type {Promise<string>} */
  const fault = new Promise(resolve => { fail = resolve; });
  const start = async () => {
    worker = new Worker(workerUrl ??= URL.createObjectURL(new Blob([WORKER_SOURCE], {type: 'text/javascript'})));
    worker.addEventListener('message', ({data}) => data.fault && fail(data.fault));
    worker.onerror = event => {
      event.preventDefault();
      fail(event.message ?? '');
    };
    const [module, weights] = await Promise.all([loadModule('worker'), assets.weights()]);
    worker.postMessage({module, weights, unpackerUrl: assets.unpackerUrl});
  };
  const started = start().catch(error => fail(String(error)));
  return {worker, started, fault};
}

/** @type {ReturnType<typeof launchWorker> | undefined} For the first viewer to take. */
let earlyWorker;

/** @type {PageGlue} */
const pageGlue = {
  startWorker(onMessage, onFault) {
    const {worker, started, fault} = earlyWorker ?? launchWorker();
    earlyWorker = undefined;
    let isStopped = false;
    worker?.addEventListener('message', ({data}) => data.message && onMessage(data.message, data.payload));
    void fault.then(reason => isStopped || onFault(reason));
    return {
      send(message, bodies) {
        const sources = bodies.map(body => body instanceof Blob ? body : pump(body));
        const ports = sources.filter(source => source instanceof MessagePort);
        void started.then(() => worker?.postMessage({message, sources}, ports));
      },
      stop() {
        isStopped = true;
        worker?.terminate();
      },
    };
  },

  selectionEnds(root) {
    const selection = document.getSelection();
    // Browsers before 2025 have no composed ranges: Chromium has a selection on the root, and Firefox's sees inside.
    const own = /** @type {ShadowRoot & {getSelection?(): Selection}} */ (root).getSelection?.() ?? selection;
    const range = selection?.getComposedRanges?.({shadowRoots: [root]})[0] ?? (own?.rangeCount ? own.getRangeAt(0) : undefined);
    return range ? [range.startContainer, range.startOffset, range.endContainer, range.endOffset] : [];
  },

  // The lists empty when the event ends, so they are read before anything is awaited.
  async droppedFiles(data) {
    const items = [...data.items].filter(item => item.kind === 'file');
    const parts = items.map(item => {
      const entry = item.webkitGetAsEntry();
      return entry?.isDirectory ? filesIn(entry) : item.getAsFile() ?? [];
    });
    return (await Promise.all(parts)).flat();
  },

  site: () => assets.site,

  // A hundred thousand phases take long to make, and most callers never look at them.
  summary([head, ...phases]) {
    /** @type {unknown} */
    let parsed;
    return Object.defineProperty(JSON.parse(head), 'phases', {
      get: () => parsed ??= JSON.parse(pageBindings.nestPhases(phases)),
      set: value => { parsed = value; },
    });
  },

  async copy(text) {
    try {
      // Safari wants the write to start at once, with the text to follow.
      await navigator.clipboard.write([new ClipboardItem({'text/plain': text.then(text => new Blob([text], {type: 'text/plain'}))})]);
    } catch {
      // Pages served over plain HTTP, and most frames, have only this.
      const resolved = await text;
      /** @param {ClipboardEvent} event */
      const supply = event => {
        event.clipboardData?.setData('text/plain', resolved);
        event.preventDefault();
        event.stopImmediatePropagation();
      };
      window.addEventListener('copy', supply, true);
      const isCopied = document.execCommand('copy');
      window.removeEventListener('copy', supply, true);
      if (!isCopied) throw new Error('the browser does not allow it here');
    }
  },
};

/** @type {Map<string, Promise<WebAssembly.Module>>} */
const modules = new Map();

/** @param {'page' | 'worker'} name */
function loadModule(name) {
  const module = modules.get(name) ?? assets.load(name);
  modules.set(name, module);
  module.catch(() => modules.delete(name));
  return module;
}

const pageBindings = bindPage(pageGlue);
/** @type {Promise<unknown> | undefined} */
let page;

function loadPage() {
  if (page) return page;
  page = loadModule('page').then(module => pageBindings({module_or_path: module}));
  earlyWorker = launchWorker();
  return page;
}

/** @type {CSSStyleSheet | undefined} */
let sheet;

class BuildFold extends HTMLElement {
  static observedAttributes = ['src', 'theme', 'goto', 'baseline', 'format'];

  /** @type {Promise<Viewer> | undefined} */
  #viewer;
  #root = this.attachShadow({mode: 'open'});

  constructor() {
    super();
    if (!sheet) (sheet = new CSSStyleSheet()).replaceSync(STYLES);
    this.#root.adoptedStyleSheets = [sheet];
    // Until the viewer runs, and if it cannot, the element's own children show.
    this.#root.append(document.createElement('slot'));
  }

  connectedCallback() {
    this.#start().then(viewer => viewer.attached(), () => {});
  }

  disconnectedCallback() {
    // An element that is only moved keeps its log.
    queueMicrotask(() => {
      if (this.isConnected) return;
      this.#viewer?.then(viewer => viewer.close(), () => {});
      this.#viewer = undefined;
    });
  }

  /**
   * @param {string} name
   * @param {string | null} before
   * @param {string | null} value
   */
  attributeChangedCallback(name, before, value) {
    // The viewer reads the attributes itself when it starts.
    if (before !== value) this.#viewer?.then(viewer => viewer.attributeChanged(name), () => {});
  }

  /** @param {unknown} source */
  async open(source) {
    return (await this.#start()).open(source);
  }

  /**
   * @param {string} text
   * @param {{regex?: boolean, caseSensitive?: boolean}} [options]
   */
  async find(text, {regex = false, caseSensitive = false} = {}) {
    return {matches: await (await this.#start()).find(String(text), regex, caseSensitive)};
  }

  /** @param {string} fragment */
  async goto(fragment) {
    await (await this.#start()).goto(String(fragment));
  }

  #start() {
    return this.#viewer ??= loadPage().then(() => {
      const mount = Object.assign(document.createElement('div'), {className: 'mount'});
      this.#root.replaceChildren(mount);
      return new pageBindings.Viewer(this, mount);
    }, error => {
      const reason = typeof WebAssembly === 'undefined' || error instanceof WebAssembly.CompileError
        ? 'WebAssembly is blocked here, or this browser lacks WebAssembly SIMD. A content security policy needs \'wasm-unsafe-eval\''
        : error.message;
      const message = `The log viewer cannot start: ${reason}.`;
      const notice = Object.assign(document.createElement('p'), {className: 'dead', role: 'alert', textContent: message});
      this.#root.replaceChildren(notice, document.createElement('slot'));
      this.dispatchEvent(new CustomEvent('error', {detail: {message}}));
      throw new Error(message, {cause: error});
    });
  }
}

if (!customElements.get('build-fold')) customElements.define('build-fold', BuildFold);
