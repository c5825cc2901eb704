// What the build puts around element.js and worker.js, and what they give the Rust modules.

type Init = (options: {module_or_path: ArrayBuffer | WebAssembly.Module}) => Promise<unknown>;

interface Assets {
  unpackerUrl?: string;
  /** The weights of line recovery, or their address. */
  weights(): Promise<Blob | string | undefined>;
  site?: string;
  load(name: 'page' | 'worker'): Promise<WebAssembly.Module>;
}

interface Viewer {
  open(source: unknown): Promise<unknown>;
  find(text: string, isRegex: boolean, isCaseSensitive: boolean): Promise<number>;
  goto(fragment: string): Promise<void>;
  attributeChanged(name: string): void;
  attached(): void;
  close(): void;
}

interface PageBindings extends Init {
  Viewer: new (host: HTMLElement, mount: HTMLElement) => Viewer;
  nestPhases(pieces: Uint8Array[]): string;
}

interface PageGlue {
  startWorker(
    onMessage: (message: Uint8Array, payload: unknown) => void,
    onFault: (reason: string) => void,
  ): {send(message: Uint8Array, bodies: (Blob | ReadableStream<Uint8Array | string>)[]): void; stop(): void};
  selectionEnds(root: ShadowRoot): (Node | number)[];
  droppedFiles(data: DataTransfer): Promise<File[]>;
  site(): string | undefined;
  summary(answer: [string, ...Uint8Array[]]): unknown;
  copy(text: Promise<string>): Promise<void>;
}

interface Chunks {
  next(): Promise<Uint8Array | undefined>;
  cancel(): void;
  blob(): Blob;
}

interface WorkerBindings extends Init {
  receive(message: Uint8Array, sources: (Blob | MessagePort | Uint8Array)[]): void;
}

interface Unpacker extends Init {
  Packed: new (blob: Blob) => unknown;
}

interface Expander extends Init {
  expand(packed: Uint8Array): Uint8Array<ArrayBuffer> | undefined;
}

interface Helper {
  ask(message: Uint8Array, text: Uint8Array<ArrayBuffer>): Promise<unknown>;
  stop(): void;
}

interface WorkerGlue {
  post(message: Uint8Array, payload: unknown): void;
  pause(milliseconds: number): Promise<void>;
  now(): number;
  chunks(source: Blob | MessagePort): Chunks;
  processors(): number;
  startHelper(): Helper;
  loadUnpacker(): Promise<void>;
  loadWeights(): Promise<Uint8Array>;
  packed(blob: Blob): unknown;
}

declare function bindPage(glue: PageGlue): PageBindings;
declare function bindWorker(glue: WorkerGlue): WorkerBindings;
declare function bindUnpacker(): Unpacker;
declare function bindExpander(): Expander;
declare const WORKER_SOURCE: string;
declare const STYLES: string;
declare const assets: Assets;
