// The worker's glue. The build puts `bindWorker` and `bindUnpacker` before this, and the page starts it all from a blob.

const BLOB_CHUNK_BYTES = 1 << 20;
/** A stream that comes a line at a time would leave a Blob for each, so this many are joined. */
const JOINED_BLOBS = 256;

/** @type {ArrayBuffer | undefined} Left by the last Blob that was read to its end. */
let spareBuffer;

/**
 * Reads a Blob through one buffer, so that memory stays flat.
 * @param {Blob} blob
 * @returns {Chunks}
 */
function blobChunks(blob) {
  /** @type {ArrayBuffer | undefined} */
  let buffer;
  /** @type {ReadableStreamBYOBReader | ReadableStreamDefaultReader<Uint8Array> | undefined} */
  let reader;
  // A folder has thousands of files, and each stream that is open holds on to memory.
  const open = () => {
    const stream = blob.stream();
    try {
      return stream.getReader({mode: 'byob'});
    } catch {
      return stream.getReader(); // Safari has no byte streams.
    }
  };
  return {
    async next() {
      if (!buffer) [buffer, spareBuffer] = [spareBuffer ?? new ArrayBuffer(BLOB_CHUNK_BYTES), undefined];
      const {value, done} = await (reader ??= open()).read(new Uint8Array(buffer));
      if (value) buffer = /** @type {ArrayBuffer} */ (value.buffer);
      if (done) [buffer, spareBuffer] = [undefined, buffer.byteLength > 0 ? buffer : undefined];
      return done ? undefined : value;
    },
    cancel: () => void reader?.cancel().catch(() => {}),
    blob: () => blob,
  };
}

/**
 * Reads a stream that the page hands over, and keeps it for reopening and download.
 * @param {MessagePort} port
 * @returns {Chunks}
 */
function portChunks(port) {
  /** @type {Blob[]} */
  const kept = [];
  /** @type {Blob[]} */
  const recent = [];
  /** @type {Uint8Array[]} */
  let chunks = [];
  /** @type {{error?: string} | undefined} */
  let end;
  let wake = () => {};
  let isAsked = false;
  const ask = () => {
    if (!isAsked && !end) port.postMessage('more');
    isAsked = true;
  };
  port.onmessage = ({data}) => {
    isAsked = false;
    if (end) return;
    if (data.chunks) {
      chunks = chunks.concat(data.chunks);
      recent.push(data.copy);
      if (recent.length === JOINED_BLOBS) kept.push(new Blob(recent.splice(0)));
    } else {
      end = data;
    }
    wake();
  };
  return {
    async next() {
      // The page answers while the last chunks are read.
      if (chunks.length <= 1) ask();
      if (chunks.length === 0 && !end) await new Promise(resolve => { wake = () => resolve(undefined); });
      if (chunks.length === 0 && end?.error) throw end.error;
      return chunks.shift();
    },
    cancel() {
      [end, chunks] = [{}, []];
      port.postMessage('cancel');
      wake();
    },
    blob: () => new Blob([...kept, ...recent]),
  };
}

/** @type {{unpackerUrl?: string, weights?: Blob | string}} The page's first message, which starts a worker. */
let start;
/** @type {Unpacker | undefined} */
let unpacker;

async function loadUnpacker() {
  if (unpacker) return;
  if (!start.unpackerUrl) throw new Error('an exported page reads plain text only; unpack the file first');
  const response = await fetch(start.unpackerUrl).catch(() => undefined);
  if (!response?.ok) throw new Error('the module that unpacks files could not be loaded');
  const bindings = bindUnpacker();
  await bindings({module_or_path: await response.arrayBuffer()});
  unpacker = bindings;
}

/** @type {Uint8Array | undefined} */
let weights;

async function loadWeights() {
  if (weights) return weights;
  const file = typeof start.weights === 'string' ? await fetch(start.weights) : start.weights;
  if (!file || (file instanceof Response && !file.ok)) throw new Error('the weights could not be loaded');
  return weights = new Uint8Array(await file.arrayBuffer());
}

/** @returns {Helper} */
function startHelper() {
  const worker = new Worker(location.href);
  /** @type {((payload?: unknown) => void)[]} It answers in order. */
  const waiting = [];
  let isDead = false;
  const giveUp = () => {
    isDead = true;
    for (const resolve of waiting.splice(0)) resolve();
  };
  worker.onerror = event => {
    event.preventDefault();
    giveUp();
  };
  worker.onmessage = ({data}) => data.fault ? giveUp() : data.payload && waiting.shift()?.(data.payload);
  worker.postMessage(start);
  return {
    ask: (message, text) => new Promise(resolve => {
      if (isDead) return resolve(undefined);
      waiting.push(resolve);
      worker.postMessage({message, sources: [text]}, [text.buffer]);
    }),
    stop: () => worker.terminate(),
  };
}

/** @type {(() => void)[]} */
const paused = [];
const turns = new MessageChannel();
turns.port1.onmessage = () => paused.shift()?.();

/** @type {WorkerGlue} */
const workerGlue = {
  post(message, payload) {
    const pieces = Array.isArray(payload) ? payload.filter(piece => piece instanceof Uint8Array) : [];
    postMessage({message, payload}, {transfer: pieces.map(piece => piece.buffer)});
  },
  // A timer of 0 is slowed to 4 ms after a few rounds; a message is not.
  pause: milliseconds => new Promise(resolve => {
    if (milliseconds > 0) return void setTimeout(resolve, milliseconds);
    paused.push(resolve);
    turns.port2.postMessage(0);
  }),
  now: () => performance.now(),
  chunks: source => source instanceof Blob ? blobChunks(source) : portChunks(source),
  processors: () => navigator.hardwareConcurrency,
  startHelper,
  loadUnpacker,
  loadWeights,
  packed: blob => new (/** @type {Unpacker} */ (unpacker).Packed)(blob),
};

/** @param {unknown} error */
const die = error => postMessage({fault: String(error)});
self.onunhandledrejection = event => die(event.reason);

/** @type {Promise<WorkerBindings> | undefined} */
let started;
self.onmessage = ({data}) => {
  if (started) return void started.then(bindings => bindings.receive(data.message, data.sources)).catch(die);
  const bindings = bindWorker(workerGlue);
  start = data;
  started = bindings({module_or_path: data.module}).then(() => bindings);
};
