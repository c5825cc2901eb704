// The types of <build-fold>. Importing the module defines the element.

export type Outcome = 'succeeded' | 'failed' | 'unknown';

export interface Quote {
  line: number;
  text: string;
}

/** What was built. Addresses are http(s), and are given only for known forges. */
export interface Checkout {
  /** Such as `example/frob`. */
  repository: string;
  /** It may be abbreviated. */
  commit: string | null;
  url: string | null;
  commit_url: string | null;
}

export interface Cause {
  line: number;
  first_line: number;
  last_line: number;
  kind: string;
  phase: string | null;
  text: string;
  /** What went wrong and to what, on one line. */
  headline: string;
  /** The source file that the message is about, as the log spells it. */
  file: string | null;
  file_line: number | null;
  confidence: 'high' | 'low';
  reason: string;
  command: Quote | null;
  chain: Quote[];
  /** From a user's format. */
  advice: string | null;
  /** The address of `file` and `file_line` on the forge, if the file is known to be in the checkout. */
  file_url: string | null;
  /** All that the failing step ran. */
  script: {line: number; last_line: number; text: string} | null;
  /** A command for a POSIX shell that runs just the test or task that failed. */
  rerun: string | null;
  /** What gave out, if the failure is probably the machine's and not the code's. */
  machine_fault: 'network' | 'disk' | 'memory' | 'runner' | null;
  /** The configure check behind it, if the log has `config.log`. */
  probe: {check: Quote; complaint: Quote} | null;
}

export interface Phase {
  id: string;
  title: string;
  first_line: number;
  last_line: number;
  /** Only if other work came between its lines. */
  ranges?: [number, number][];
  status: Outcome;
  seconds: number | null;
  errors: number;
  warnings: number;
  phases: Phase[];
}

/** Errors or warnings with the same code, or else the same wording. The other fields tell of the first of them. */
export interface ProblemGroup {
  severity: 'error' | 'warning';
  /** The tool's own name for them, such as `-Wunused` or `C4996`. */
  code: string | null;
  message: string;
  count: number;
  line: number;
  file: string | null;
  file_line: number | null;
}

export interface FailedTest {
  name: string;
  /** The line with its message, or else with its name. */
  line: number;
  first_line: number;
  last_line: number;
  /** Empty if the log does not say. */
  message: string;
  file: string | null;
  file_line: number | null;
  file_url: string | null;
  rerun: string | null;
}

export interface Tests {
  passed: number;
  /** With errors. It may be more than `failures` names. */
  failed: number;
  skipped: number;
  /** Those of `passed` that needed a retry. */
  flaky: number;
  failures: FailedTest[];
  flakes: FailedTest[];
}

export interface Summary {
  title: string | null;
  arch: string | null;
  distribution: string | null;
  checkout: Checkout | null;
  formats: string[];
  lines: number;
  line_breaks: 'feeds' | 'returns' | 'recovered';
  seconds: number | null;
  outcome: Outcome;
  /** Why the outcome is unknown, in a sentence or two. */
  explanation: string | null;
  errors: number;
  warnings: number;
  cause: Cause | null;
  others: Cause[];
  /** Null if no test ran. */
  tests: Tests | null;
  /** Errors in order, then warnings with the most frequent first. */
  problems: ProblemGroup[];
  /** What of the input could not be read, and why. */
  notices: string[];
  phases: Phase[];
}

export interface BuildFoldEventMap extends Omit<HTMLElementEventMap, 'error'> {
  loaded: CustomEvent<Summary>;
  error: CustomEvent<{message: string}>;
  selection: CustomEvent<{fragment: string; first_line: number | null; last_line: number | null}>;
  compared: CustomEvent<Record<string, never>>;
}

export type BuildFoldElement = {
  /** Resolves once the whole log is analysed and on screen. A string is the text itself. */
  open(source: Blob | Blob[] | FileList | URL | Response | ReadableStream<Uint8Array | string> | string): Promise<Summary>;
  /** By default literal, and ignoring case. */
  find(text: string, options?: {regex?: boolean; caseSensitive?: boolean}): Promise<{matches: number}>;
  /** Unfolds, scrolls to and marks what a link's fragment names. */
  goto(fragment: string): Promise<void>;
  addEventListener<Name extends keyof BuildFoldEventMap>(
    name: Name,
    listener: (event: BuildFoldEventMap[Name]) => void,
    options?: boolean | AddEventListenerOptions,
  ): void;
} & HTMLElement;

declare global {
  interface HTMLElementTagNameMap {
    'build-fold': BuildFoldElement;
  }
}
